import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const root = fileURLToPath(new URL("..", import.meta.url));

// On Windows npm is a batch file, which only a shell can start.
const needsShell = (program) => process.platform === "win32" && program === "npm";

/** Runs a step with its output on the terminal, and ends this script if the step fails. */
export function run(program, args, { shown = [program, ...args].join(" "), ...options } = {}) {
  console.log(`\n> ${shown}`);
  const step = spawnSync(program, args, {
    cwd: root,
    stdio: "inherit",
    shell: needsShell(program),
    ...options,
  });
  if (step.error) stop(`Could not start ${program}: ${step.error.message}`);
  if (step.status !== 0) process.exit(step.status ?? 1);
}

/** Runs a program that an npm dependency provides. */
export function tool(...args) {
  run("npm", ["exec", "--no", "--", ...args]);
}

/** Runs Tauri's command line with no shell, which would mangle JSON. Its arguments may hold a password. */
export function tauri(args, options) {
  const script = join(root, "node_modules/@tauri-apps/cli/tauri.js");
  run(process.execPath, [script, ...args], { shown: `tauri ${args[0]}`, ...options });
}

export function succeeds(program, ...args) {
  return spawnSync(program, args, { stdio: "ignore" }).status === 0;
}

export function stop(message) {
  console.error(`\n${message}\n`);
  process.exit(2);
}

/** The path of one of the workspace's programs in a debug build. */
export function built(name) {
  const target = process.env.CARGO_TARGET_DIR ?? join(root, "target");
  return join(target, "debug", process.platform === "win32" ? `${name}.exe` : name);
}

/**
 * Builds the named programs. Selecting the workspace and one test makes Cargo choose the same
 * features as `cargo test --workspace`, so the dependencies are compiled once for both.
 */
export function build(...programs) {
  run("cargo", [
    "build",
    "--workspace",
    "--test",
    "bindings",
    ...programs.flatMap((name) => ["--bin", name]),
  ]);
}
