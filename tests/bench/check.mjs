// Times `sprag check` against hyperfixer, turbo, wireit and `git status`, and prints a Markdown table.
// Usage: node tests/bench/check.mjs [FILE_COUNT]...

import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout } from "node:timers/promises";
import { stop } from "../../scripts/run.mjs";
import { configs, gateCount, installPeers, tools, versions } from "./peers.mjs";
import { execute, figure, machine, race, sprag, table } from "./timing.mjs";

const FILES_PER_FOLDER = 25;

/** Four files in five are under `src`, and the rest under `test`. */
function sourcePath(number) {
  const folder = Math.floor(number / FILES_PER_FOLDER);
  return `${folder % 5 === 4 ? "test" : "src"}/area${Math.floor(folder / 40)}/part${folder}/file${number}.ts`;
}

const source = (number) => `export const value${number} = ${number};\n`.repeat(30);

async function createProject(options, fileCount, ignored) {
  const write = (path, text) => {
    mkdirSync(dirname(join(options.cwd, path)), { recursive: true });
    writeFileSync(join(options.cwd, path), text);
  };
  const git = (...args) =>
    execute(["git", "-c", "user.name=Bench", "-c", "user.email=bench@example.invalid", ...args], options);

  for (let number = 0; number < fileCount; number++) write(sourcePath(number), source(number));
  for (const [path, config] of Object.entries(configs)) write(path, JSON.stringify(config));
  write(".gitignore", ignored.join("\n"));
  // Git rereads files that are as new as its index, which would slow it unfairly.
  await setTimeout(1100);
  git("init");
  git("-c", "core.bigFileThreshold=1", "add", "-A");
  git("-c", "gc.auto=0", "commit", "-qm", "Add the sources");
  execute(["sync"]);
}

async function measure(modules, home, fileCount) {
  const cwd = join(home, `project-${fileCount}`);
  const env = { PATH: process.env.PATH, HOME: home, npm_config_update_notifier: "false" };
  const entrants = tools(modules, cwd).map((tool) => ({
    ...tool,
    options: { cwd, env: { ...env, ...tool.env } },
  }));
  await createProject(
    { cwd, env },
    fileCount,
    entrants.map(({ state }) => state),
  );

  const expecting = (cachedGates, prepare) =>
    entrants.map((tool) => ({
      ...tool,
      prepare: () => prepare?.(tool),
      verify: (stdout) => assert.equal(tool.cached(stdout), cachedGates, `${tool.name} printed:\n${stdout}`),
    }));
  const forget = ({ state }) => rmSync(join(cwd, state), { recursive: true, force: true });
  let edits = 0;
  const edit = () => writeFileSync(join(cwd, sourcePath(0)), source(++edits));
  const git = { name: "git", argv: ["git", "status", "--porcelain"], options: { cwd, env } };

  // The cold runs leave every cache warm for the other two cases.
  const cold = race(expecting(0, forget));
  const cached = race([...expecting(gateCount), git]);
  const changed = race(expecting(0, edit));
  return { "all cached": cached, "one file changed": changed, cold };
}

function row(fileCount, state, times) {
  const time = ({ ms, runs }) => `${figure(ms)}${runs < 3 ? "†" : ""}`;
  const peers = Object.keys(versions).map(
    (name) => `${time(times[name])} (${figure(times[name].ms / times.Sprag.ms)}×)`,
  );
  return [
    fileCount.toLocaleString("en-US"),
    state,
    time(times.Sprag),
    ...peers,
    times.git ? time(times.git) : "",
  ];
}

if (!existsSync(sprag)) stop("Build the program first: cargo build --release -p sprag-cli");
const sizes = process.argv.length > 2 ? process.argv.slice(2).map(Number) : [200, 5000, 50000];
if (!sizes.every((size) => Number.isInteger(size) && size >= 200))
  stop("A file count is a whole number from 200 up.");

const modules = installPeers();
const home = mkdtempSync(join(tmpdir(), "sprag-bench-"));
try {
  const floor = machine();
  const rows = [];
  for (const size of sizes) {
    console.error(`Measuring ${size} files`);
    const cases = await measure(modules, home, size);
    rows.push(...Object.entries(cases).map(([state, times]) => row(size, state, times)));
  }
  const peers = Object.entries(versions).map(([name, version]) => `${name} ${version}`);
  console.log(table(["Files", "Case", "Sprag", ...peers, "`git status`"], rows, 2));
  console.log(
    "\nMedian milliseconds; in brackets, the multiple of Sprag's time. † marks fewer than three runs.",
  );
  console.log(floor);
} finally {
  rmSync(home, { recursive: true, force: true });
}
