// Starting Node takes ten times as long as most commands do, so the launcher is replaced by the program
// itself. Only where the command is a plain link to the launcher: elsewhere a shim hands it to Node.
const { linkSync, renameSync } = require("node:fs");
const { join } = require("node:path");
const binary = require("./binary.cjs");

if (process.platform !== "win32" && process.env.npm_config_user_agent?.startsWith("npm/")) {
  const launcher = join(__dirname, "launch.cjs");
  try {
    linkSync(binary(), `${launcher}.new`);
    renameSync(`${launcher}.new`, launcher);
  } catch {
    // The launcher works too.
  }
}
