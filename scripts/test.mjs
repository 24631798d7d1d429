import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build, root, run, tool } from "./run.mjs";
import { setUp } from "./setup.mjs";

const [only, filter = ""] = process.argv.slice(2);

function nodeTests(folder) {
  const files = readdirSync(join(root, folder)).filter(
    (name) => name.endsWith(".test.mjs") && name.includes(filter),
  );
  run(process.execPath, ["--test", "--test-concurrency=1", ...files.map((name) => join(folder, name))]);
}

setUp({ tests: true });

if (only !== "desktop") {
  run("cargo", ["fmt", "--all", "--check"]);
  tool("biome", "ci", "--error-on-warnings");
  tool("svelte-check", "--workspace", "ui", "--fail-on-warnings");
  run("cargo", ["clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings"]);
  run("cargo", ["test", "--workspace", "--locked"]);
  nodeTests("tests/hyperfixer");
  nodeTests("tests/agents");
}

if (process.platform === "linux") {
  run("npm", ["run", "build:ui"]);
  build("sprag-desktop", "sprag");
  nodeTests("tests/desktop");
} else {
  console.log("\nThe real-window tests were not run: they drive WebKitGTK, so they need Linux.");
  if (only === "desktop") process.exit(2);
}
