// npm test                          everything but the packages
// npm run test:desktop [-- WORD]    the real window alone, or only the files whose names hold WORD
// npm run test:packages [-- WORD]   builds the Linux packages and installs them, which takes a release build
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build, root, run, stop, tool } from "./run.mjs";
import { setUp } from "./setup.mjs";

const [only, filter = ""] = process.argv.slice(2);

function nodeTests(folder) {
  const files = readdirSync(join(root, folder)).filter(
    (name) => name.endsWith(".test.mjs") && name.includes(filter),
  );
  if (files.length === 0) stop(`No test in ${folder} has "${filter}" in its name.`);
  run(process.execPath, ["--test", "--test-concurrency=1", ...files.map((name) => join(folder, name))]);
}

const NEEDS_LINUX = "The real-window tests drive WebKitGTK, so they need Linux.";
if (only && process.platform !== "linux") stop(NEEDS_LINUX);
setUp({ tests: true, packages: only === "packages" });

if (!only) {
  run("cargo", ["fmt", "--all", "--check"]);
  tool("biome", "ci", "--error-on-warnings");
  tool("svelte-check", "--workspace", "ui", "--fail-on-warnings");
  run("cargo", ["clippy", "--workspace", "--all-targets", "--locked", "--", "-D", "warnings"]);
  run("cargo", ["test", "--workspace", "--locked"]);
  nodeTests("tests/hyperfixer");
  nodeTests("tests/agents");
  if (process.platform !== "win32") nodeTests("tests/release");
}

if (process.platform === "linux") {
  run("npm", ["run", "build:ui"]);
  build("sprag-desktop", "sprag");
  if (only === "packages") run("npm", ["run", "package", "--", "deb", "rpm"]);
  nodeTests(`tests/${only ?? "desktop"}`);
} else {
  console.log(`\n${NEEDS_LINUX} They were not run.`);
}
