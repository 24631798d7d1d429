// The packages of a release build, installed outside the checkout. `npm run test:packages` builds them first.
import assert from "node:assert/strict";
import { existsSync, statSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { appFile, thisPlatform, version } from "../../scripts/release/files.mjs";
import { root } from "../../scripts/run.mjs";
import { Desktop } from "../desktop/support/desktop.mjs";
import { createKey, shop } from "../desktop/support/scenes.mjs";
import { doTheMainJob } from "../release/support/main-job.mjs";
import { System } from "./system.mjs";

const desktop = await Desktop.start();
after(() => desktop.stop());
const packed = (kind) => join(root, "target/packages", appFile(thisPlatform, kind));
const system = new System(desktop);

test("the .deb is under 15 MB, and its command does the main job", () => {
  assert.ok(statSync(packed("deb")).size < 15e6);
  system.install(packed("deb"));
  assert.ok(existsSync(system.path("usr/share/man/man1/sprag.1")));
  assert.ok(existsSync(system.path("usr/share/bash-completion/completions/sprag")));
  doTheMainJob(system.path("usr/bin/sprag"), join(desktop.home, "deb"));
});

test("its app approves a stage", async () => {
  desktop.app = system.path("usr/bin/sprag-desktop");
  desktop.sprag = system.path("usr/bin/sprag");
  const project = shop(desktop);
  project.sprag("init");
  project.askToAdvance();
  const window = await desktop.launch(project.root);
  await window.click("Advance to Usable MVP");
  await window.click("Approve");
  await createKey(window);
  await window.sees("Approved on");
  assert.equal(project.sprag("status").stage, "usable-mvp");
  await window.click("Settings");
  await window.sees(`Sprag ${version}`);
});

test("the .rpm installs, and its command does the main job", () => {
  const place = join(desktop.home, "rpm");
  const options = [
    "--nodeps",
    "--dbpath",
    join(place, "db"),
    "--badreloc",
    "--relocate",
    `/usr=${place}/usr`,
  ];
  desktop.run("rpm", ["--install", ...options, packed("rpm")]);
  assert.ok(existsSync(join(place, "usr/bin/sprag-desktop")));
  doTheMainJob(join(place, "usr/bin/sprag"), place);
});
