// Times hooks, MCP calls and parallel drives, and counts what an agent must read. Prints Markdown tables.
// Usage: node tests/bench/agents.mjs

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { stop } from "../../scripts/run.mjs";
import { connect } from "../agents/support/mcp.mjs";
import { World } from "../agents/support/world.mjs";
import { execute, figure, machine, median, race, sprag, table } from "./timing.mjs";

const RUNS = 31;
const PACKETS = 8;
const FILES = {
  "plan.md": `Product: A command-line notebook that keeps notes in one plain text file, for people who live in a terminal.
Target Users: Developers who want to jot something down without leaving their shell.
MVP: Add a note, list all notes, and find notes by a word or a tag.
Non-goals: Sync between machines, accounts, rich text, attachments, a graphical interface.
Constraints: Python's standard library only. No network access. The notes file stays readable by hand.
Success Criteria: A new user adds and finds a note within a minute, with no manual.
`,
  "sprag.toml": '[[gate]]\nname = "sound"\ncommand = ["grep", "-q", "sound", "src/notes.txt"]\n',
  "src/notes.txt": "sound\n",
};
const TERMS = ["Search notes by tag", "--check", "grep -q tag src/notes.txt", "--scope", "src"];

async function inWorld(measure) {
  const world = new World(sprag, FILES);
  try {
    console.log(`${await measure(world)}\n`);
  } finally {
    world.remove();
  }
}

const hookInput = (world, event, more) =>
  JSON.stringify({ hook_event_name: event, session_id: "one", cwd: world.root, ...more });

function hooks(world) {
  world.sprag("run", ...TERMS);
  const tool = (name, input) => ({ tool_name: name, tool_input: input });
  const contenders = [
    ["Start, with the briefing", "SessionStart", {}, /Search notes/],
    ["Before a read", "PreToolUse", tool("Read", { file_path: "plan.md" }), /^$/],
    ["Before a shell command", "PreToolUse", tool("Bash", { command: "ls src | wc -l" }), /^$/],
    ["Before a write in scope", "PreToolUse", tool("Write", { file_path: "src/tags.py" }), /^$/],
    ["Before a write out of scope", "PreToolUse", tool("Write", { file_path: "README.md" }), /deny/],
    ["After a tool", "PostToolUse", tool("Read", {}), /^$/],
    ["Stop, in a session that only asked", "Stop", { session_id: "two" }, /^$/],
  ].map(([name, event, more, expected]) => ({
    name,
    argv: [sprag, "hook", "claude"],
    options: { ...world.options, input: hookInput(world, event, more) },
    verify: (stdout) => assert.match(stdout, expected),
  }));
  const times = race(contenders, { runs: RUNS });
  return table(
    ["Hook", "ms"],
    contenders.map(({ name }) => [name, figure(times[name].ms)]),
  );
}

async function calls(world) {
  const { client, call } = await connect(world);
  const ways = [
    async (name) => execute([sprag, name], world.options),
    async (name) => (await call(name)).text,
  ];
  const steps = { run: /^# Packet/, status: /Open packet/, complete: /^Done/ };
  const times = ways.map(() => ({ run: [], status: [], complete: [] }));
  for (let round = 0; round < RUNS; round++) {
    for (const [way, ask] of ways.entries()) {
      world.sprag("packet", "add", "More work");
      for (const [name, expected] of Object.entries(steps)) {
        if (name === "status") world.write({ "src/notes.txt": `sound ${round} ${way}\n` });
        const start = performance.now();
        const answer = await ask(name);
        times[way][name].push(performance.now() - start);
        assert.match(answer, expected);
      }
    }
  }
  const schema = JSON.stringify((await client.listTools()).tools) + client.getInstructions();
  await client.close();
  const rows = Object.keys(steps).map((name) => [
    `\`${name}\``,
    ...times.map((way) => figure(median(way[name]))),
  ]);
  return `${table(["Call", "Command line, ms", "MCP, ms"], rows)}\n\nThe MCP tools and instructions take ${schema.length} bytes, once a session.`;
}

function reading(world) {
  world.sprag("install", "claude");
  world.commit();
  const briefing = execute([sprag, "run", ...TERMS], world.options);
  world.write({ "src/notes.txt": "sound tag\n" });
  const parts = [
    ["Instructions (`AGENTS.md`, `CLAUDE.md`)", world.read("AGENTS.md") + world.read("CLAUDE.md")],
    ["The skill", world.read(".claude/skills/sprag/SKILL.md")],
    ["`run`", briefing],
    ["`complete`", execute([sprag, "complete"], world.options)],
  ];
  world.sprag("packet", "add", ...TERMS.map((word) => word.replaceAll("tag", "date")));
  world.sprag("drive", "--max-packets", "1", "--command", "cat > ../prompt; echo date >> src/notes.txt");
  const rows = [
    ...parts,
    ["All told", parts.map(([, text]) => text).join("")],
    ["Under `drive`: the prompt, in place of `run` and `complete`", world.read("../prompt")],
  ];
  return table(
    ["Read for one packet", "Bytes"],
    rows.map(([name, text]) => [name, Buffer.byteLength(text)]),
  );
}

function driveSeconds(jobs) {
  const world = new World(sprag, FILES);
  try {
    for (let number = 0; number < PACKETS; number++) {
      world.sprag("packet", "add", `Part ${number}`, "--check", `test -f src/part${number}`);
    }
    const agent = `sleep 2; echo made > "$(grep -o -m1 'src/part[0-9]')"`;
    const start = performance.now();
    const report = world.sprag("drive", "--command", agent, "--jobs", String(jobs));
    const seconds = (performance.now() - start) / 1000;
    assert.equal(report.done, PACKETS);
    for (let number = 0; number < PACKETS; number++) assert.ok(world.has(`src/part${number}`));
    return seconds;
  } finally {
    world.remove();
  }
}

if (!existsSync(sprag)) stop("Build the program first: cargo build --release -p sprag-cli");
for (const measure of [hooks, calls, reading]) await inWorld(measure);
const [one, four] = [1, 4].map(driveSeconds);
const rows = [1, 4].map((jobs, at) => [
  `\`--jobs ${jobs}\``,
  [one, four][at].toFixed(2),
  `${(one / [one, four][at]).toFixed(2)}x`,
]);
console.log(table([`${PACKETS} packets of 2 s, all proven`, "Seconds", "Speed"], rows));
console.log(`\nHooks and calls are medians of ${RUNS} runs; each drive ran once. ${machine()}`);
