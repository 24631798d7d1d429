const { name } = require("./package.json");

/** The program for this platform, which npm installed as an optional dependency. */
module.exports = function binary() {
  const file = process.platform === "win32" ? "sprag.exe" : "sprag";
  const from = `${name}-${process.platform}-${process.arch}`;
  try {
    return require.resolve(`${from}/${file}`);
  } catch {
    console.error(`error: ${from}, which holds the sprag command for this platform, is not installed.`);
    console.error("hint: Install again with optional dependencies, or install from source with cargo.");
    process.exit(2);
  }
};
