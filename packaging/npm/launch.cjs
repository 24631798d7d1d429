#!/usr/bin/env node
const { spawn } = require("node:child_process");
const binary = require("./binary.cjs");

const sprag = spawn(binary(), process.argv.slice(2), { stdio: "inherit" });
for (const signal of ["SIGINT", "SIGTERM", "SIGHUP"]) {
  // Sprag ends the gates that it started. On Windows the console tells it, and `kill` would not let it.
  process.on(signal, () => process.platform === "win32" || sprag.kill(signal));
}
sprag.on("exit", (code) => process.exit(code ?? 3));
