import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { after, test } from "node:test";
import { Desktop } from "./support/desktop.mjs";
import { shop } from "./support/scenes.mjs";
import { until } from "./support/until.mjs";

const UNIT =
  '[[gate]]\nname = "unit"\ncost = 30\ncommand = ["python3", "-m", "unittest"]\ninputs = ["*.py"]\n';
const SLOW =
  '[[gate]]\nname = "slow"\ncost = 90\ncommand = "echo $$ > pid.local; echo step $((1 + 1)); exec sleep 600"\n';

const desktop = await Desktop.start();
after(() => desktop.stop());
const project = shop(desktop).write({ "sprag.toml": UNIT });
project.sprag("init");
const window = await desktop.launch(project.root);
await window.click("Gates", "[role=tab]");

test("a pass goes stale when a file changes, and a failure names its file and line", async () => {
  await window.sees("Not run yet");
  await window.click("Run gates");
  await window.sees("All gates pass");
  await window.sees("2 tests");

  const cart = project.read("cart.py");
  project.write({ "cart.py": cart.replace("1 - discount", "1 + 2 * discount") });
  await window.sees("Passed on earlier files");
  await window.click("Run gates");
  await window.sees("unit failed");
  await window.sees("test_cart.py", ".findings");
  await window.sees("11", ".findings .line");
  project.write({ "cart.py": `${cart}# Mended.\n` });
});

test("a run from the command line shows up, and joins the plot", async () => {
  project.sprag("check");
  await window.sees("All gates pass");
  const plot = () => document.querySelector(".plot").getAttribute("aria-label");
  await until("the plot has three runs", async () => (await window.run(plot)).startsWith("3 runs, 1 failed"));
});

test("output shows while a gate runs, and Cancel ends its process", async () => {
  project.write({ "sprag.toml": UNIT + SLOW });
  await window.sees("slow");
  await window.click("Run gates");
  await window.sees("step 2");
  const running = `/proc/${project.read("pid.local").trim()}`;
  assert.ok(existsSync(running));

  await window.click("Cancel");
  await window.sees("Cancelled");
  assert.ok(!existsSync(running));
});

test("a broken config names its line", async () => {
  project.write({ "sprag.toml": `${UNIT}comand = "true"\n` });
  await window.sees("sprag.toml:6");
});
