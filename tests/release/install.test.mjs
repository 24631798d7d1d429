import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { promisify } from "node:util";
import { commandFile, thisPlatform, version } from "../../scripts/release/files.mjs";
import { packForNpm } from "../../scripts/release/npm.mjs";
import { built } from "../../scripts/run.mjs";
import { doTheMainJob } from "./support/main-job.mjs";
import { Releases } from "./support/releases.mjs";

const releases = await Releases.start();
after(() => releases.stop());
const scratch = (path) => join(releases.scratch, path);
const FILE = commandFile(thisPlatform);
releases.publish(version, { [FILE]: readFileSync(built("sprag")) });

const runScript = (home) =>
  promisify(execFile)("sh", [releases.path("install.sh")], { env: { HOME: home, PATH: process.env.PATH } });

test("the key command sets the address, keeps a key that exists, and takes only https", () => {
  const again = releases.makeKey("maintainer", "https://github.com/owner/fork.git");
  assert.deepEqual(again, {
    ...releases.updater,
    endpoints: ["https://github.com/owner/fork/releases/latest/download/latest.json"],
  });
  assert.throws(() => releases.makeKey("other", "http://example.com/releases"), /https address/);
});

test("the install script brings the command, its completions and its man pages", async () => {
  const { stdout } = await runScript(scratch("script"));
  assert.match(stdout, /Add this line to your shell's profile/);
  const installed = (path) => join(scratch("script/.local"), path);
  assert.match(readFileSync(installed("share/man/man1/sprag-complete.1"), "utf8"), /\.SH SYNOPSIS/);
  assert.match(readFileSync(installed("share/bash-completion/completions/sprag"), "utf8"), /advance/);
  doTheMainJob(installed("bin/sprag"), scratch("script"));
});

test("the npm package runs the platform's program, with or without its install script", () => {
  packForNpm({ folder: releases.folder, into: scratch("npm"), name: "@example/sprag", version });
  const packed = readdirSync(scratch("npm"), { recursive: true }).filter((name) => name.endsWith(".tgz"));
  for (const [name, ignoreScripts] of [
    ["linked", false],
    ["launched", true],
  ]) {
    const options = [
      "--global",
      "--offline",
      `--ignore-scripts=${ignoreScripts}`,
      "--cache",
      scratch("cache"),
    ];
    const files = packed.map((file) => join(scratch("npm"), file));
    execFileSync("npm", ["install", ...options, "--prefix", scratch(name), ...files], { stdio: "pipe" });
    const sprag = scratch(`${name}/bin/sprag`);
    assert.equal(readFileSync(sprag).toString("utf8", 0, 2) === "#!", ignoreScripts);
    doTheMainJob(sprag, scratch(name));
  }
});

test("the install script installs nothing from a changed or cut download", async () => {
  releases.fault = "cut";
  await assert.rejects(runScript(scratch("refused")), /The download failed/);
  releases.fault = undefined;
  writeFileSync(releases.path(FILE), `#!/bin/sh\ntouch ${scratch("ran")}\n`);
  await assert.rejects(runScript(scratch("refused")), /not the file that was published/);
  assert.deepEqual(readdirSync(scratch("refused/.local/bin")), []);
  assert.ok(!existsSync(scratch("ran")));
});
