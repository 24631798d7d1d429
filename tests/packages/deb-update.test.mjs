// Only a debug build takes a test's key and server, so these packages are made from one.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { bundle } from "../../scripts/release/bundle.mjs";
import { appFile, thisPlatform, version } from "../../scripts/release/files.mjs";
import { Desktop } from "../desktop/support/desktop.mjs";
import { shop } from "../desktop/support/scenes.mjs";
import { asNextVersion, nextVersion, Releases } from "../release/support/releases.mjs";
import { System } from "./system.mjs";

const releases = await Releases.start();
const desktop = await Desktop.start(releases.variables);
after(() => desktop.stop().finally(() => releases.stop()));
const FILE = appFile(thisPlatform, "deb");

test("an installed .deb becomes the next version, with its command, and opens its projects", async () => {
  const config = { bundle: { linux: { deb: { compression: { type: "gzip", level: 1 } } } } };
  bundle({ kinds: ["deb"], into: desktop.home, debug: true, config });
  const system = new System(desktop);
  system.install(join(desktop.home, FILE));

  const next = desktop.project("next");
  desktop.run("dpkg-deb", ["--raw-extract", join(desktop.home, FILE), next.root]);
  for (const file of ["DEBIAN/control", "usr/bin/sprag", "usr/bin/sprag-desktop"]) {
    next.write({ [file]: asNextVersion(readFileSync(join(next.root, file))) });
  }
  desktop.run("dpkg-deb", ["--build", "-Zgzip", "-z1", next.root]);
  releases.publish(nextVersion, { [FILE]: readFileSync(`${next.root}.deb`) });

  desktop.app = system.path("usr/bin/sprag-desktop");
  const installed = () => desktop.run(system.path("usr/bin/sprag"), ["version"]).trim();
  assert.equal(installed(), `sprag ${version}`);
  const project = shop(desktop);
  project.sprag("init");
  let window = await desktop.launch(project.root);
  await window.click(`Update to ${nextVersion}`);
  await window.sees("will ask for your password");
  await desktop.restarts(() => window.click("Install and restart"));

  window = await desktop.launch();
  await window.sees("No packet is open");
  await window.click("Settings");
  await window.sees(`Sprag ${nextVersion}`);
  assert.equal(installed(), `sprag ${nextVersion}`);
});
