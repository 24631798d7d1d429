import assert from "node:assert/strict";
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Desktop } from "./support/desktop.mjs";
import { createKey } from "./support/scenes.mjs";
import { until } from "./support/until.mjs";

const desktop = await Desktop.start();
after(() => desktop.stop());
const project = desktop.project("summer-fair");
const window = await desktop.launch();
const ready = () => project.sprag("packet", "list", "--ready").packets.map(({ title }) => title);
const view = (name) => window.click(name, "[role=radio]");

test("a person with no terminal starts a project from the gallery", async () => {
  await window.click("Start from a template");
  await window.click("Plan an event");
  await window.type("Name", "Summer fair");
  await window.type("Where its folder goes", join(project.root, ".."));
  await window.type("On which day?", "03/04/2027");
  await window.click("Create the project");
  await window.sees("2027-04-03");
  assert.ok(!existsSync(project.root));

  await window.type("On which day?", "12 June 2027");
  await window.click("Create the project");
  await window.click("Answer 3 questions");
  await window.type("How many people do you expect?", "80");
  await window.click("Save");
  await window.sees("Answer 2 questions");
  assert.equal(project.sprag("status").stage, "booking");
});

test("packets are added, reordered and edited on the board, and a cycle is refused", async () => {
  await window.click("Packets", "[role=tab]");
  await window.click("Add packet");
  await window.type("Title", "Hire a band");
  await window.click("Add");
  await window.sees("Hire a band", "[aria-label=Ready]");
  await window.run(() => document.querySelector("[aria-label='Move up: Hire a band']").click());
  await until("it is first", () => ready()[0] === "Hire a band");

  const band = project.sprag("packet", "list", "--ready").packets[0].id;
  project.sprag("packet", "add", "Rent a stage", "--after", band);
  await view("Graph");
  await window.click("Hire a band", ".node");
  await window.click("Edit");
  await window.type("Comes after", "rent");
  await window.click("Rent a stage");
  await window.click("Save");
  await window.sees("in a cycle");
  await window.click("Cancel");
  await window.click("Packets", "header button");
});

test("an idea goes from the backlog to the board", async () => {
  project.sprag("later", "Fireworks");
  await view("Backlog");
  await window.click("Plan it");
  await window.sees("The backlog is empty");
  assert.ok(ready().includes("Fireworks"));
});

test("a workstream is signed into the portfolio, and shown as missing once it is gone", async () => {
  await view("Workstreams");
  await window.click("Add a workstream");
  await window.type("Name", "Raffle");
  await window.click("Sign and add");
  await createKey(window);
  await window.sees("Tiny MVP", ".member");
  rmSync(join(project.root, "../raffle"), { recursive: true });
  await window.click("Roll up");
  await window.click("Record");
  await window.sees("Missing", ".member");
});

test("with 5,000 packets, the board and the graph draw only what is in view", async () => {
  const packet = (_, n) => ({ key: `${n}`, title: `Step ${n}`, after: n ? [`${(n - 1) >> 1}`] : [] });
  project.write({ "many.json": JSON.stringify(Array.from({ length: 5000 }, packet)) });
  project.sprag("packet", "plan", "many.json");
  const drawn = (selector) => window.run((it) => document.querySelectorAll(it).length, selector);
  await view("Board");
  await window.sees("Step 0", "[aria-label=Ready]");
  assert.ok((await drawn(".ticket")) < 100);
  await view("Graph");
  await window.type("Find a packet", "Step 4321");
  await window.sees("Step 4321", ".canvas");
  assert.ok((await drawn(".node")) < 200);
});
