import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Desktop } from "./support/desktop.mjs";
import { createKey, shop } from "./support/scenes.mjs";
import { until } from "./support/until.mjs";

const desktop = await Desktop.start();
after(() => desktop.stop());
const project = shop(desktop);
project.write({ "plan.md": project.read("plan.md").replaceAll("\n", "\r\n") }).sprag("init");
let window = await desktop.launch(project.root);
await window.click("Plan", "[role=tab]");
const edited = (from, to) => project.read("plan.md").replaceAll("\r", "").replace(from, to);

test("a signed edit of the plan keeps its line endings, and asks nothing more", async () => {
  await window.click("Edit");
  await window.type("The plan's text", edited("- Payments.", "- Shipping."));
  await window.click("Sign and save");
  await createKey(window);
  await window.sees("Shipping.", ".markdown");
  assert.match(project.read("plan.md"), /- Shipping\.\r\n/);
  assert.deepEqual(project.sprag("inbox").requests, []);
});

test("an edit never overwrites a change that was made meanwhile", async () => {
  await window.click("Edit");
  project.write({ "plan.md": edited("checkout page", "basket page") });
  await window.sees("was changed while you were editing");
  await window.click("Sign and save");
  await window.click("Discard");
  await window.sees("basket page", ".markdown");
});

test("a grant is signed, and ended", async () => {
  await window.click("New grant");
  await window.click("Sign the grant");
  await window.sees("Up to Usable MVP");
  assert.equal(project.sprag("status").grants.length, 1);
  await window.click("End");
  await window.sees("Every stage waits for you");
  assert.deepEqual(project.sprag("status").grants, []);
});

test("the chosen theme outlasts a restart", async () => {
  const isDark = () => window.run(() => document.documentElement.dataset.theme === "dark");
  await window.click("Settings");
  await window.click("Dark");
  await until("the window is dark", isDark);
  window = await desktop.launch();
  assert.ok(await isDark());
});
