import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { appFile, commandFile, thisPlatform, version } from "../../scripts/release/files.mjs";
import { built, root } from "../../scripts/run.mjs";
import { doTheMainJob } from "./support/main-job.mjs";
import { asNextVersion, nextVersion, Releases } from "./support/releases.mjs";

const releases = await Releases.start();
after(() => releases.stop());
const FILE = commandFile(thisPlatform);
const original = readFileSync(built("sprag"));

function install(path) {
  const program = join(releases.scratch, path);
  mkdirSync(dirname(program), { recursive: true });
  copyFileSync(built("sprag"), program);
  return program;
}

/** Not a blocking call, since this process is the server too. */
function call(program, args, variables = releases.variables) {
  const env = { HOME: releases.scratch, SPRAG_DATA_DIR: join(releases.scratch, "data"), ...variables };
  return new Promise((resolve) => {
    execFile(program, ["--json", ...args], { env }, (failure, stdout) =>
      resolve({ exit: failure?.code ?? 0, ...JSON.parse(stdout) }),
    );
  });
}

const sprag = install("bin/sprag");

async function assertRefused(words) {
  const { exit, error } = await call(sprag, ["update"]);
  assert.ok(error.message.includes(words), error.message);
  assert.equal(exit, error.code === "update-refused" ? 1 : 3);
  assert.ok(readFileSync(sprag).equals(original));
  assert.deepEqual(readdirSync(dirname(sprag)), ["sprag"]);
}

for (const [what, offer, words] of releases.spoiled(FILE)) {
  test(`${what} leaves the installed command as it is`, () => {
    offer();
    return assertRefused(words);
  });
}

test("a signed file that is not the command is refused", () => {
  releases.publish(nextVersion, { [appFile("linux-x86_64", "deb")]: "a package" });
  releases.editManifest(({ platforms }) => {
    platforms[`${thisPlatform}-cli`] = platforms["linux-x86_64-deb"];
  });
  return assertRefused("not the version that was announced");
});

test("a signed command that does not start here is not installed", () => {
  releases.publish(nextVersion, { [FILE]: "#!/bin/sh\nexit 127\n" });
  return assertRefused("does not run on this system");
});

test("a web page in place of the manifest is named as such", () => {
  writeFileSync(releases.path("latest.json"), "<html>Sign in to this network</html>");
  return assertRefused("list of releases cannot be read");
});

test("an older release is no update", async () => {
  releases.publish("0.0.1", { [FILE]: "a program" });
  const { exit, available, updated } = await call(sprag, ["update"]);
  assert.deepEqual([exit, available, updated], [0, false, false]);
});

test("a build without a key says so", async () => {
  const { plugins } = JSON.parse(readFileSync(join(root, "tauri.conf.json"), "utf8"));
  plugins.updater.pubkey = "";
  const { exit, error } = await call(sprag, ["update"], { SPRAG_TEST_CONFIG: JSON.stringify({ plugins }) });
  assert.deepEqual([exit, error.code], [2, "updates-not-set-up"]);
});

test("a copy that something else installed is left to that, with no request made", async () => {
  const asked = releases.asked;
  for (const [path, owner, record] of [
    ["node_modules/sprag-linux-x64/sprag", "npm"],
    ["Cellar/sprag/1/bin/sprag", "Homebrew"],
    ["data/bin/sprag", "the Sprag app"],
    ["app/sprag", "the Sprag app", "app/sprag-desktop"],
    ["cargo/bin/sprag", "Cargo", "cargo/.crates.toml"],
  ]) {
    const program = install(path);
    if (record)
      writeFileSync(join(releases.scratch, record), `[v1]\n"sprag-cli ${version} (git)" = ["sprag"]\n`);
    const { exit, error } = await call(program, ["update"]);
    assert.deepEqual([exit, error.code], [2, "managed-elsewhere"], path);
    assert.ok(error.message.includes(owner), error.message);
  }
  assert.equal(releases.asked, asked);
});

test("the command becomes the next version, and opens its projects", async () => {
  const project = doTheMainJob(sprag, join(releases.scratch, "home"));
  releases.publish(nextVersion, { [FILE]: asNextVersion(original) }, "Search is quicker.");
  const { available, updated, notes } = await call(sprag, ["update", "--check"]);
  assert.deepEqual([available, updated, notes], [true, false, "Search is quicker."]);
  assert.equal((await call(sprag, ["version"])).version, version);

  assert.equal((await call(sprag, ["update"])).updated, true);
  assert.equal((await call(sprag, ["version"])).version, nextVersion);
  assert.equal((await call(sprag, ["update"])).available, false);
  assert.equal(project.sprag("status").stage, "usable-mvp");
});
