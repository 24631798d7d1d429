// Times notes, loops, search and the briefing on an empty ledger and on one with 10,000 notes and 200 packets
// done, and prints a Markdown table. It fails unless the briefing finds the one old decision that bears on it.
// Usage: node tests/bench/memory.mjs [FOLDER]
// A folder in memory, such as /dev/shm, leaves the disk's sync out of the times.

import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { stop } from "../../scripts/run.mjs";
import { execute, figure, machine, race, sprag, table } from "./timing.mjs";

const SIZES = [
  { notes: 0, packets: 0 },
  { notes: 10_000, packets: 200 },
];
const DECISION =
  "Invoice totals are rounded per line, never on the sum, because the tax office recomputes them";
const TODAY = "Show rounding of totals on the invoice page";

// The other notes share words with today's packet, but none shares its subject.
const KINDS = ["decision", "finding", "constraint", "pattern", "anti-pattern", "friction", "hypothesis"];
const PARTS = [
  "invoice page",
  "login page",
  "search index",
  "mailer",
  "cart",
  "upload queue",
  "totals widget",
];
const TRAITS = [
  "caches",
  "shows",
  "retries",
  "logs",
  "validates",
  "paginates",
  "compresses",
  "sorts",
  "hides",
];
const THINGS = ["headers", "avatars", "sessions", "timeouts", "locales", "thumbnails", "links", "drafts"];
const pick = (list, number, stride) => list[Math.floor(number / stride) % list.length];
const filler = (number) => ({
  do: "note",
  kind: pick(KINDS, number, 1),
  text: `The ${pick(PARTS, number, 7)} ${pick(TRAITS, number, 49)} its ${pick(THINGS, number, 3)} in case ${number}, 메모 ${number % 97}`,
});

function createProject(home, { notes, packets }) {
  const cwd = join(home, `project-${notes}`);
  const options = { cwd, env: { PATH: process.env.PATH, HOME: home } };
  const call = (...args) => execute([sprag, ...args], options);

  mkdirSync(cwd);
  writeFileSync(join(cwd, "plan.md"), "Product: A shop\nMVP: Sell things\n");
  writeFileSync(
    join(cwd, "sprag.toml"),
    '[[gate]]\nname = "sound"\ncommand = ["grep", "-q", "sound", "work.txt"]\n',
  );
  writeFileSync(join(cwd, "work.txt"), "sound\n");
  call("init");
  call("note", "decision", DECISION);
  call("mailbox");
  for (let packet = 0, number = 0; packet < packets; packet++) {
    call("run", `Packet ${packet}`);
    // The mailbox writes each note as its own entry, without a process for each.
    for (; number < ((packet + 1) * notes) / packets; number++) {
      writeFileSync(join(cwd, ".sprag/mailbox", `${number}.json`), JSON.stringify(filler(number)));
    }
    appendFileSync(join(cwd, "work.txt"), `${packet}\n`);
    call("complete");
  }
  assert.equal(JSON.parse(call("ledger", "--all", "--json")).notes.length, notes + 1);

  const { briefing } = JSON.parse(call("run", TODAY, "--json"));
  assert.ok(briefing.includes(DECISION) && Buffer.byteLength(briefing) < 4096, briefing);
  const step = (name, args, expected) => ({
    name: `${name} ${notes}`,
    argv: [sprag, ...args],
    options,
    verify: (stdout) => assert.match(stdout, expected),
  });
  const steps = [
    step("note", ["note", "finding", "The mailer 메모 is slow"], /finding/),
    step("loop", ["loop", "open", "A key", "--due", "friday"], /A key/),
    step("rare", ["ledger", "tax", "office"], /rounded per line/),
    step("common", ["ledger", "mailer"], /mailer/),
    step("korean", ["ledger", "메모"], /메모/),
    step("resume", ["resume"], /rounded per line/),
    step("handoff", ["handoff"], /^# Handoff/),
  ];
  return { steps, bytes: Buffer.byteLength(briefing) };
}

if (!existsSync(sprag)) stop("Build the program first: cargo build --release -p sprag-cli");
const home = mkdtempSync(join(process.argv[2] ?? tmpdir(), "sprag-bench-"));
try {
  const projects = SIZES.map((size) => createProject(home, size));
  const times = race(projects.flatMap(({ steps }) => steps));
  const labels = {
    note: "`note`",
    loop: "`loop open`",
    rare: "`ledger`, words that one note has",
    common: "`ledger`, a word that a seventh have",
    korean: "`ledger`, a Korean word that all have",
    resume: "`resume` (the briefing)",
    handoff: "`handoff`, which also writes the whole ledger",
  };
  const rows = Object.entries(labels).map(([name, label]) => [
    label,
    ...SIZES.map(({ notes }) => figure(times[`${name} ${notes}`].ms)),
  ]);
  console.log(table(["Command", "New project", "10,000 notes, 200 packets"], rows));
  console.log(`\nThe briefing carried the oldest decision, in ${projects[1].bytes} bytes.`);
  console.log(`Median milliseconds of up to 31 runs. ${machine()}`);
} finally {
  rmSync(home, { recursive: true, force: true });
}
