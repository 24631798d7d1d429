// Times everyday commands, a clone's first command, `audit` and git on long logs, and prints a Markdown table.
// Usage: node tests/bench/history.mjs [FOLDER [ENTRIES]...]
// It needs GNU time, for peak memory, and about 1.5 GB in the folder.

import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stop } from "../../scripts/run.mjs";
import { ENTRIES_A_YEAR, longHistory } from "./long-history.mjs";
import { execute, figure, machine, race, sprag, table } from "./timing.mjs";

const [folder = tmpdir(), ...named] = process.argv.slice(2);
// A year is ENTRIES_A_YEAR entries, so the largest log has five years of day folders.
const SIZES = [0, ...(named.length > 0 ? named.map(Number) : [1000, 10_000, ENTRIES_A_YEAR, 100_000])];

/** Clones a history of this size. Gives what was measured once, and the commands to race. */
function prepare(home, size) {
  const env = { PATH: process.env.PATH, HOME: home };
  const [repository, cwd] = [join(home, `${size}.git`), join(home, `${size}`)];
  const options = { cwd, env };
  const once = (argv, where = options) => {
    const [start, report] = [performance.now(), join(home, "peak")];
    execute(["/usr/bin/time", "--format=%M", `--output=${report}`, ...argv], where);
    return { ms: performance.now() - start, mb: Number(readFileSync(report, "utf8")) / 1024 };
  };
  const megabytes = (...args) => Number.parseInt(execute(["du", "-sk", ...args], options), 10) / 1024;

  longHistory(repository, size, env);
  const facts = {
    "`git clone` on one disk (ms)": once(["git", "clone", "--quiet", repository, cwd], { env }).ms,
  };
  facts["A clone's first command (ms)"] = once([sprag, "status"]).ms;
  const audit = once([sprag, "audit"]);
  facts["`audit` (ms)"] = audit.ms;
  facts["`audit`, peak memory (MB)"] = audit.mb;
  facts["Git's objects (MB)"] = megabytes(repository);
  facts["The log on disk (MB)"] = megabytes(".sprag/log");
  facts["The index (MB)"] = megabytes(".sprag/local");

  const step = (name, argv, expected, before) => ({
    name: `${name} ${size}`,
    label: name,
    argv,
    options,
    prepare: before,
    verify: (stdout) => assert.match(stdout, expected),
  });
  let round = 0;
  const finishPacket = () => {
    appendFileSync(join(cwd, "notes.txt"), `${round}\n`);
    if (round++ > 0) execute([sprag, "complete"], options);
  };
  const note = [sprag, "note", "finding", ""];
  const everyday = [
    step("`run`", [sprag, "run", "More work"], /^# Packet/, finishPacket),
    step("`status`", [sprag, "status"], /Open packet/),
    step("`note`", note, /\bn[0-9a-f]{4}/, () => note.splice(3, 1, `Round ${round} found a slow query`)),
    step("`ledger WORD`", [sprag, "ledger", "first"], /Searching for first/),
  ];
  const peak = ({ argv, prepare: before }) => {
    before?.();
    return once(argv).mb;
  };
  facts["Those four, peak memory (MB)"] = Math.max(...everyday.map(peak));
  finishPacket();
  execute(["git", "add", "notes.txt"], options);
  facts["The first `run` after `git add` (ms)"] = once(everyday[0].argv).ms;

  const gitStatus = step("`git status`", ["git", "status"], /On branch main/);
  const compact = () => {
    execute([sprag, "compact"], options);
    execute(["git", "add", "--all"], options);
    execute(
      [
        "git",
        "-c",
        "gc.auto=0",
        "-c",
        "user.name=Bench",
        "-c",
        "user.email=bench@example.invalid",
        "commit",
        "-qm",
        "Compact",
      ],
      options,
    );
    return { ms: race([gitStatus])[gitStatus.name].ms, mb: megabytes(".sprag/log") };
  };
  return { facts, steps: [...everyday, gitStatus], compact };
}

if (!existsSync(sprag)) stop("Build the program first: cargo build --release -p sprag-cli");
const home = mkdtempSync(join(folder, "sprag-bench-"));
try {
  const projects = SIZES.map((size) => prepare(home, size));
  // Each round is a whole packet, so no step may drop out early.
  const times = race(
    projects.flatMap(({ steps }) => steps),
    { runs: 21, budgetMs: Number.POSITIVE_INFINITY },
  );
  const raced = projects[0].steps.map(({ label }) => [
    `${label} (ms)`,
    ...SIZES.map((size) => figure(times[`${label} ${size}`].ms)),
  ]);
  const single = Object.keys(projects[0].facts).map((name) => [
    name,
    ...projects.map(({ facts }) => figure(facts[name])),
  ]);
  console.log(
    table(
      ["Entries", ...SIZES.map((size) => (size ? size.toLocaleString("en-US") : "New"))],
      [...raced, ...single],
    ),
  );
  const year = projects[SIZES.indexOf(ENTRIES_A_YEAR)]?.compact();
  if (year) {
    console.log(
      `\nAfter \`sprag compact\`, a year's ${ENTRIES_A_YEAR.toLocaleString("en-US")} entries take ${figure(year.mb)} MB, and \`git status\` ${figure(year.ms)} ms.`,
    );
  }
  console.log(`\nThe first five rows are medians of 21 runs; the rest ran once. ${machine()}`);
} finally {
  rmSync(home, { recursive: true, force: true });
}
