import assert from "node:assert/strict";
import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { appFile, thisPlatform, version } from "../../scripts/release/files.mjs";
import { built } from "../../scripts/run.mjs";
import { asNextVersion, nextVersion, patched, Releases } from "../release/support/releases.mjs";
import { Desktop } from "./support/desktop.mjs";
import { shop } from "./support/scenes.mjs";
import { until } from "./support/until.mjs";

const releases = await Releases.start();
const desktop = await Desktop.start({ ...releases.variables, PATH: "/usr/bin:/bin" });
after(() => desktop.stop().finally(() => releases.stop()));

// With this mark the app takes itself for an AppImage, which is one file that the updater replaces.
const FILE = appFile(thisPlatform, "appimage");
const folder = desktop.project("Applications").write({ "sprag-desktop": "" }).root;
const installed = join(folder, "sprag-desktop");
desktop.run("strip", ["-o", installed, built("sprag-desktop")]);
const original = patched(readFileSync(installed), { TAURI_BUNDLE_TYPE_VAR_UNK: "TAURI_BUNDLE_TYPE_VAR_APP" });
desktop.project(folder).write({ "sprag-desktop": original });
desktop.run("chmod", ["+x", installed]);
copyFileSync(built("sprag"), join(folder, "sprag"));

const project = shop(desktop).write({ "sprag.toml": '[[gate]]\nname = "slow"\ncommand = "sleep 600"\n' });
project.sprag("init");
let window;

test("a copy that is not from a package asks for nothing", async () => {
  window = await desktop.launch(project.root);
  await window.click("Settings");
  await window.sees("not installed from a package");
  assert.equal(releases.asked, 0);
});

test("an older release is no update, and the quiet check can be turned off", async () => {
  releases.publish("0.0.1", { [FILE]: "a program" });
  desktop.app = installed;
  window = await desktop.launch();
  await window.click("Settings");
  await window.sees("This is the newest version");
  await window.click("Check once a day");
  await until("it is off", () =>
    window.run(() => document.querySelector("[aria-label='Check once a day'][aria-checked=false]") !== null),
  );

  releases.publish(nextVersion, { [FILE]: "a program" }, "Search is **quicker**.");
  window = await desktop.launch();
  await window.click("Settings");
  await window.sees(`Sprag ${version}`);
  assert.equal(releases.asked, 1);
});

test("the app puts its command on the login shell's PATH", async () => {
  await window.click("Put it on PATH");
  await window.sees("On your PATH");
  assert.equal(desktop.run("sh", ["-l", "-c", "sprag version"]).trim(), `sprag ${version}`);
});

test("nothing is installed in the middle of a run", async () => {
  await window.click("Check now");
  await window.click("shop-api");
  await window.click("Run gates");
  await window.sees("Running");
  await window.click(`Update to ${nextVersion}`);
  await window.sees("Search is quicker.");
  await window.click("Install and restart");
  await window.sees("middle of a run");
  await window.click("Close");
  await window.click("Cancel");
  await window.sees("Run gates");
});

for (const [what, offer, words] of releases.spoiled(FILE)) {
  test(`${what} leaves the installed app as it is`, async () => {
    offer();
    await window.click(`Update to ${nextVersion}`);
    await window.click("Install and restart");
    await window.sees(words);
    await window.click("Close");
    assert.ok(readFileSync(installed).equals(original));
  });
}

test("the app becomes the next version, opens its projects and renews its command", async () => {
  releases.publish(nextVersion, { [FILE]: asNextVersion(original) });
  desktop.project(folder).write({ sprag: asNextVersion(readFileSync(built("sprag"))) });
  await window.click(`Update to ${nextVersion}`);
  await desktop.restarts(() => window.click("Install and restart"));

  window = await desktop.launch();
  await window.sees("No packet is open");
  await window.click("Settings");
  await window.sees(`Sprag ${nextVersion}`);
  const command = join(desktop.home, ".local/bin/sprag");
  await until("the command is renewed", () => desktop.run(command, ["version"]).includes(nextVersion));
});
