// Replays a repository's last 100 commits as packets, and lists those that `complete` stops as weakening.
// Usage: node tests/bench/replay.mjs REPOSITORY "GATE COMMAND"
// The gate's program is a stand-in that passes, so only the files are judged, and no test counts.

import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { execute, sprag } from "./timing.mjs";

const [repository, command] = process.argv.slice(2);
const world = mkdtempSync(join(tmpdir(), "sprag-replay-"));
const [cwd, tools] = [join(world, "project"), join(world, "tools")];
const env = { PATH: `${tools}${delimiter}${process.env.PATH}`, HOME: world };
const git = (...args) => execute(["git", ...args], { cwd, env }).trim();

mkdirSync(tools);
writeFileSync(join(tools, command.split(" ")[0]), "#!/bin/sh\n", { mode: 0o755 });
execute(["git", "clone", "--quiet", repository, cwd]);

let stopped = 0;
const commits = git("rev-list", "--first-parent", "--reverse", "--max-count=100", "HEAD").split("\n");
for (const commit of commits) {
  git("checkout", "--quiet", "--force", `${commit}~`);
  git("clean", "--quiet", "--force", "-dx");
  writeFileSync(join(cwd, "plan.md"), "## Product\nA replay.\n\n## Current Stage\nTiny MVP\n");
  writeFileSync(join(cwd, "sprag.toml"), `[[gate]]\nname = "all"\ncommand = ${JSON.stringify(command)}\n`);
  execute([sprag, "init"], { cwd, env });
  execute([sprag, "run", "Replay"], { cwd, env });
  git("checkout", "--quiet", "--force", commit);
  const { findings } = JSON.parse(spawnSync(sprag, ["complete", "--json"], { cwd, env }).stdout);
  const weakened = findings.filter(({ code }) => code === "weakened");
  if (weakened.length === 0) continue;
  stopped += 1;
  console.log(git("show", "--no-patch", "--format=%h %s"));
  for (const { about, file, line, message } of weakened)
    console.log(`    ${about} ${file}:${line} ${message}`);
}
console.log(`${stopped} of ${commits.length} commits were stopped.`);
rmSync(world, { recursive: true });
