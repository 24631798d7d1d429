// Times importing 5,000 packets from each tracker's format, and `run` afterwards, and prints a Markdown table.
// Usage: node tests/bench/import.mjs [FOLDER]

import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { execute, figure, machine, race, sprag, table } from "./timing.mjs";

const PACKETS = 5000;
const DETAIL =
  "Read the rows, check each against the schema, and report the first that does not fit. ".repeat(3);

/** The first third are done, and each waits for two earlier ones. */
const tasks = Array.from({ length: PACKETS }, (_, index) => ({
  id: index + 1,
  title: `Handle case ${index + 1} of the importer`,
  done: index < PACKETS / 3,
  after: index < 2 ? [] : [index, index >> 1],
}));

const formats = {
  Beads: () => ({
    ".beads/issues.jsonl": tasks
      .map(({ id, title, done, after }) =>
        JSON.stringify({
          id: `b-${id}`,
          title,
          description: DETAIL,
          status: done ? "closed" : "open",
          dependencies: after.map((other) => ({ depends_on_id: `b-${other}`, type: "blocks" })),
        }),
      )
      .join("\n"),
  }),
  "Task Master": () => ({
    ".taskmaster/tasks/tasks.json": JSON.stringify({
      tasks: tasks.map(({ id, title, done, after }) => {
        return { id, title, details: DETAIL, status: done ? "done" : "pending", dependencies: after };
      }),
    }),
  }),
  "Backlog.md": () =>
    Object.fromEntries(
      tasks.map(({ id, title, done, after }) => [
        `backlog/tasks/task-${id}.md`,
        `---\nid: task-${id}\ntitle: ${title}\nstatus: ${done ? "Done" : "To Do"}\ndependencies: [${after}]\n---\n${DETAIL}\n`,
      ]),
    ),
};

function measure(home, name) {
  const [source, cwd] = [join(home, name), join(home, "project")];
  for (const [path, text] of Object.entries(formats[name]())) {
    mkdirSync(dirname(join(source, path)), { recursive: true });
    writeFileSync(join(source, path), text);
  }
  const options = { cwd, env: { PATH: process.env.PATH, HOME: home } };
  const importing = (added) => ({
    name: "it",
    argv: [sprag, "import", source, "--json"],
    options,
    verify: (stdout) => assert.equal(JSON.parse(stdout).sources[0].added.packets, added),
  });
  const afresh = () => {
    rmSync(cwd, { recursive: true, force: true });
    mkdirSync(cwd);
  };
  const opening = {
    name: "it",
    argv: [sprag, "run", "--json"],
    options,
    prepare: () => execute([sprag, "drop", "Timed"], options),
    verify: (stdout) => assert.ok(JSON.parse(stdout).opened),
  };
  const time = (contender, runs) => figure(race([contender], { runs, budgetMs: 8000 }).it.ms);
  const row = [name, time({ ...importing(PACKETS), prepare: afresh }, 5), time(importing(0), 5)];
  execute([sprag, "run"], options);
  return [...row, time(opening, 31)];
}

const home = mkdtempSync(join(process.argv[2] ?? tmpdir(), "sprag-bench-"));
try {
  const rows = Object.keys(formats).map((name) => measure(home, name));
  console.log(table(["5,000 packets from", "Import (ms)", "Import again (ms)", "`run` (ms)"], rows));
  console.log(`\n${machine()}`);
} finally {
  rmSync(home, { recursive: true });
}
