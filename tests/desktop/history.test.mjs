import assert from "node:assert/strict";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Desktop } from "./support/desktop.mjs";
import { createKey, shop } from "./support/scenes.mjs";

const desktop = await Desktop.start();
after(() => desktop.stop());
const project = shop(desktop);
project.sprag("init");
project.sprag("packet", "add", "Ship to violet anchor tundra");
const window = await desktop.launch(project.root);

function entryWith(text) {
  const names = readdirSync(join(project.root, ".sprag/log"), { recursive: true });
  const paths = names.filter((name) => name.endsWith(".json")).map((name) => join(".sprag/log", name));
  return paths.find((path) => project.read(path).includes(text));
}

test("an entry that is edited in place shows as a problem, and Repair restores it", async () => {
  await window.sees("Log intact");
  const path = entryWith("violet");
  const original = project.read(path);
  project.write({ [path]: original.replace("violet", "purple") });
  await window.click("1 log problem");
  await window.sees("Entry changed");
  await window.click("Repair");
  await window.sees("The log is intact");
  assert.equal(project.read(path), original);
});

test("a secret is taken out with a signature", async () => {
  await window.click("Take it out…");
  await window.type("The secret", "violet anchor tundra");
  await window.click("Sign and redact");
  await createKey(window);
  await window.sees("The secret is out of 1 file");
  assert.equal(entryWith("violet"), undefined);
  assert.equal(project.sprag("packet", "list").packets[0].title, "Ship to [redacted]");
});

test("a log whose folder was deleted comes back from the witness", async () => {
  rmSync(join(project.root, ".sprag"), { recursive: true });
  await window.sees("Log unreadable");
  await window.click("Repair");
  await window.sees("The log is intact");
  assert.equal(project.sprag("packet", "list").packets[0].title, "Ship to [redacted]");
});
