// Times the everyday commands on a new project and on one with 200 packets done, and prints a Markdown table.
// Usage: node tests/bench/spine.mjs [FOLDER]
// A folder in memory, such as /dev/shm, leaves the disk's sync out of the times.

import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stop } from "../../scripts/run.mjs";
import { execute, figure, machine, race, sprag, table } from "./timing.mjs";

const FILES = 30;
const HISTORIES = [0, 200];
const GATE = ["grep", "-q", "sound", "notes.txt"];

function createProject(home, packetsDone) {
  const cwd = join(home, `project-${packetsDone}`);
  const options = { cwd, env: { PATH: process.env.PATH, HOME: home } };
  const git = (...args) =>
    execute(["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", ...args], options);
  const call = (...args) => execute([sprag, ...args], options);
  const edit = (word) => appendFileSync(join(cwd, "notes.txt"), `${word}\n`);

  mkdirSync(join(cwd, "src"), { recursive: true });
  for (let number = 0; number < FILES; number++)
    writeFileSync(join(cwd, "src", `part${number}.py`), "x = 1\n".repeat(200));
  writeFileSync(join(cwd, "plan.md"), "Product: A notebook\nMVP: Add and list notes\nNon-goals: Sync\n");
  writeFileSync(join(cwd, "sprag.toml"), `[[gate]]\nname = "sound"\ncommand = ${JSON.stringify(GATE)}\n`);
  edit("sound");
  git("init");
  call("init");
  call("verify", "--axis", "core_ux", "--", ...GATE);
  for (let number = 0; number < packetsDone; number++) {
    call("run", `Packet ${number}`, "--check", `grep -q word${number} notes.txt`);
    edit(`word${number}`);
    call("verify", "--axis", "core_ux", "--", ...GATE);
    call("complete");
  }
  git("add", "-A");
  git("-c", "gc.auto=0", "commit", "-qm", "Work so far");

  const step = (name, args, expected, prepare) => ({
    name: `${name} ${packetsDone}`,
    argv: [sprag, ...args],
    options,
    prepare,
    verify: (stdout) => assert.match(stdout, expected),
  });
  return [
    step("run", ["run", "More work"], /^# Packet/),
    step("status", ["status"], /Open packet/, () => edit("more")),
    step("verify", ["verify", "--", "true"], /`true`/),
    step("complete", ["complete"], /^Done/),
    { name: `gate ${packetsDone}`, argv: GATE, options },
  ];
}

if (!existsSync(sprag)) stop("Build the program first: cargo build --release -p sprag-cli");
const home = mkdtempSync(join(process.argv[2] ?? tmpdir(), "sprag-bench-"));
try {
  // Each round is a whole packet, so no step may drop out early.
  const times = race(
    HISTORIES.flatMap((done) => createProject(home, done)),
    { budgetMs: Number.POSITIVE_INFINITY },
  );
  const labels = {
    status: "`status`",
    run: "`run`",
    verify: "`verify -- true`",
    complete: "`complete`",
    gate: "its gate alone",
  };
  const rows = Object.entries(labels).map(([name, label]) => [
    label,
    ...HISTORIES.map((done) => figure(times[`${name} ${done}`].ms)),
  ]);
  console.log(table(["Command", ...HISTORIES.map((done) => `${done} packets done`)], rows));
  console.log(`\nMedian milliseconds of 31 runs. ${machine()}`);
} finally {
  rmSync(home, { recursive: true, force: true });
}
