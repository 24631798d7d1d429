// Runs every benchmark, or those that are named, on a release build of the command line.

import { build, run } from "./run.mjs";
import { setUp } from "./setup.mjs";

const ALL = ["spine", "check", "weakening", "memory", "planning", "import", "history", "agents", "app"];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : ALL;

run("cargo", ["build", "--release", "--locked", "-p", "sprag-cli"]);
if (chosen.includes("app")) {
  setUp({ tests: true });
  run("npm", ["run", "build:ui"]);
  build("sprag-desktop", "sprag");
}
for (const name of chosen) run(process.execPath, [`tests/bench/${name}.mjs`]);
