import assert from "node:assert/strict";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Desktop } from "./support/desktop.mjs";
import { shop } from "./support/scenes.mjs";
import { until } from "./support/until.mjs";

const desktop = await Desktop.start();
after(() => desktop.stop());
const project = shop(desktop);
project.sprag("init");
const window = await desktop.launch(project.root);
const tab = (name) => window.click(name, "[role=tab]");

test("a note is added, superseded, struck through and found", async () => {
  await tab("Ledger");
  await window.click("Add a note");
  await window.type("Note", "Prices are <b>floats</b>");
  await window.click("Save the note");
  await window.click("Prices are <b>floats</b>");
  await window.click("Supersede");
  await window.type("Note", "Prices are cents");
  await window.click("Save the note");
  await window.click("Superseded by");
  await window.sees("Prices are cents", "[role=dialog]");
  await window.click("Close");
  await window.sees("floats", ".notes del");

  project.sprag("note", "finding", "Shipping is free");
  await window.sees("Shipping is free");
  await window.type("Search the notes", "ship");
  await window.losesSightOf("Prices");
});

test("a hypothesis is excluded only with a run", async () => {
  project.sprag("note", "hypothesis", "The discount is wrong");
  const { evidence } = project.sprag("verify", "--", "python3", "-m", "unittest");
  await window.click("Hypotheses");
  await window.click("Judge");
  await window.sees("Only something that ran");
  assert.equal(await window.canClick("Record the verdict"), false);
  await window.click("python3 -m unittest", "option");
  await window.click("Record the verdict");
  await window.sees("Settled");
  assert.equal(project.sprag("ledger", "discount").notes[0].evidence, evidence.id);
});

test("a captured screenshot is drawn", async () => {
  project.sprag("capture", fileURLToPath(new URL("../../icons/32x32.png", import.meta.url)), "The icon");
  await window.click("Captures");
  const alpha = () => document.querySelector("canvas")?.getContext("2d").getImageData(16, 16, 1, 1).data[3];
  await until("the picture is there", () => window.run(alpha));
});

test("one click makes a suggestion a rule", async () => {
  project.sprag("note", "correction", "Ask before adding a dependency");
  project.sprag("note", "correction", "Ask before you add dependencies");
  await window.click("Suggestions (1)");
  await window.click("Accept");
  await window.sees("Nothing to suggest");
  assert.match(JSON.stringify(project.sprag("rule", "list")), /Ask before you add dependencies/);
});

test("a loop is opened, snoozed and closed", async () => {
  await tab("Loops");
  await window.click("Open a loop");
  await window.type("What is being waited for", "A logo");
  await window.type("Due", "someday");
  await window.click("Open the loop");
  await window.sees("not a date");
  await window.type("Due", "yesterday");
  await window.click("Open the loop");
  await window.sees("A logo", "[aria-label=Overdue]");
  await window.click("More for A logo");
  await window.click("Snooze until tomorrow");
  await window.sees("Snoozed 1 time", "[aria-label=Waiting]");
  await window.click("Close");
  await window.type("What came of it", "It is green\uE007");
  await window.sees("It is green", "[aria-label='Closed lately']");
});

test("the app answers the mailbox, and runs a letter only when allowed", async () => {
  const state = (name) => JSON.parse(project.read(`.sprag/mailbox/replies/${name}`)).state;
  project.write({ ".sprag/mailbox/1.json": '{"do": "open-loop", "text": "From a file"}' });
  await window.sees("From a file");
  await tab("Now");
  project.write({ ".sprag/mailbox/2.json": '{"do": "run", "focus": "Mailed work"}' });
  await window.sees("An agent asks to run commands");
  assert.deepEqual([state("1.json"), state("2.json")], ["answered", "held"]);
  await window.click("Allow");
  await until("it is answered", () => state("2.json") === "answered");
});
