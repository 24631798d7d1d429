import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Desktop } from "./support/desktop.mjs";
import { until } from "./support/until.mjs";

const desktop = await Desktop.start();
after(() => desktop.stop());

test("a tracker's folder is offered with a preview, imported, and exported again", async () => {
  const issues = [
    { id: "z-1", title: "Build the pen", status: "closed" },
    { id: "z-2", title: "Feed the goats", dependencies: [{ depends_on_id: "z-9", type: "blocks" }] },
  ];
  const project = desktop
    .project("zoo")
    .write({ ".beads/issues.jsonl": issues.map((it) => JSON.stringify(it)).join("\n") });
  const window = await desktop.launch();
  await desktop.drop(project.root);
  await window.sees("Import from Beads");
  await window.sees("Feed the goats");
  await window.sees("z-2 → z-9");
  assert.ok(!existsSync(join(project.root, ".sprag")));

  await window.click("Import");
  await window.click("Open the project");
  assert.equal(project.sprag("packet", "list").packets.length, 2);

  await window.click("Project menu");
  await window.click("Export…");
  await window.click("Save…");
  await desktop.answerFileDialog("Export", join(project.root, "report.html"));
  await until("the report is written", () => existsSync(join(project.root, "report.html")));
  await window.sees("Exported");
  assert.match(project.read("report.html"), /Done in beads, not proven/);
});
