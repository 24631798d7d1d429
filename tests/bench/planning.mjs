// Times planning 5,000 packets, and the everyday commands among them, and prints a Markdown table.
// Usage: node tests/bench/planning.mjs [FOLDER]
// A folder in memory, such as /dev/shm, leaves the disk's sync out of the times.

import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stop } from "../../scripts/run.mjs";
import { execute, figure, machine, race, sprag, table } from "./timing.mjs";

const ROUNDS = 31;
/** Each gives what packet `number` comes after. In the reversed chain, the only ready packet is the last in the order. */
const SHAPES = {
  "50 packets": { count: 50, after: () => [] },
  "5,000, all ready": { count: 5000, after: () => [] },
  "5,000, in a tree": { count: 5000, after: (number) => (number ? [(number - 1) >> 2] : []) },
  "5,000, in a reversed chain": { count: 5000, after: (number) => (number < 4999 ? [number + 1] : []) },
};

function createProject(home, shape, { count, after }) {
  const cwd = mkdtempSync(join(home, "project-"));
  const options = { cwd, env: { PATH: process.env.PATH, HOME: home } };
  const packets = Array.from({ length: count }, (_, number) => ({
    key: `${number}`,
    title: `Carry out step ${number} of the plan`,
    after: after(number).map(String),
    claims: [`contains notes.txt step-${number}.`],
  }));
  const breakdown = join(home, "breakdown.json");
  writeFileSync(breakdown, JSON.stringify(packets));
  writeFileSync(join(cwd, "plan.md"), "Product: A notebook\n");
  writeFileSync(join(cwd, "notes.txt"), "");
  execute([sprag, "init"], options);

  const step = (name, args, verify, prepare) => ({
    name: `${name} ${shape}`,
    argv: [sprag, ...args],
    options,
    verify,
    prepare,
  });
  const planned = (stdout) => assert.match(stdout, new RegExp(`^Planned ${count} packets`));
  const times = race([step("plan", ["packet", "plan", breakdown], planned)], { runs: 1 });
  let opened;
  const work = () => appendFileSync(join(cwd, "notes.txt"), `step-${opened}.\n`);
  const steps = [
    step("run", ["run"], (stdout) => (opened = stdout.match(/Carry out step (\d+)/)[1])),
    step("status", ["status"], (stdout) => assert.match(stdout, /Open packet/), work),
    step("later", ["later", "An idea"], (stdout) => assert.match(stdout, /^Kept/)),
    step("complete", ["complete"], (stdout) => assert.match(stdout, /^Done/)),
  ];
  return { times, steps };
}

if (!existsSync(sprag)) stop("Build the program first: cargo build --release -p sprag-cli");
const home = mkdtempSync(join(process.argv[2] ?? tmpdir(), "sprag-bench-"));
try {
  const projects = Object.entries(SHAPES).map(([shape, made]) => createProject(home, shape, made));
  // Each round is a whole packet, so no step may drop out early.
  const raced = race(
    projects.flatMap(({ steps }) => steps),
    { runs: ROUNDS, budgetMs: Number.POSITIVE_INFINITY },
  );
  const times = Object.assign(raced, ...projects.map((project) => project.times));
  const rows = ["plan", "run", "status", "later", "complete"].map((name) => [
    name === "plan" ? "`packet plan`, once" : `\`${name}\``,
    ...Object.keys(SHAPES).map((shape) => figure(times[`${name} ${shape}`].ms)),
  ]);
  console.log(table(["Command", ...Object.keys(SHAPES)], rows));
  console.log(`\nMedian milliseconds of ${ROUNDS} runs. ${machine()}`);
} finally {
  rmSync(home, { recursive: true, force: true });
}
