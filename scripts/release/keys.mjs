// Makes the key that signs updates, and points this source tree at its own releases:
//
//   npm run release:keys -- https://github.com/OWNER/REPOSITORY/releases [KEY_FILE]
import { chmodSync, existsSync, mkdirSync, readFileSync, realpathSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, join, resolve, sep } from "node:path";
import { parseArgs } from "node:util";
import { root, stop, tauri } from "../run.mjs";
import { MANIFEST } from "./files.mjs";

const { positionals, values } = parseArgs({
  allowPositionals: true,
  options: { config: { type: "string", default: join(root, "tauri.conf.json") } },
});
const [address = "", named = join(homedir(), ".sprag-release", "update.key")] = positionals;
if (!/^https:\/\/[\w.:-]+(\/[\w.~-]+)*\/?$/.test(address)) {
  stop("Give the https address of your releases, such as https://github.com/OWNER/REPOSITORY/releases");
}
const releases = address
  .replace(/\/$/, "")
  .replace(/^(https:\/\/github\.com\/[^/]+\/[^/]+?)(\.git)?$/, "$1/releases");

const key = resolve(process.env.INIT_CWD ?? ".", named);
mkdirSync(dirname(key), { recursive: true, mode: 0o700 });
if ((realpathSync(dirname(key)) + sep).startsWith(realpathSync(root) + sep)) {
  stop("The private key must not be inside the repository. Name a file elsewhere.");
}
// A new key would end updates for everyone who has installed a release, so one that exists is kept.
if (!existsSync(key)) {
  const password = process.env.TAURI_SIGNING_PRIVATE_KEY_PASSWORD;
  if (password === undefined && !process.stdin.isTTY) {
    stop("Run this in a terminal, or set TAURI_SIGNING_PRIVATE_KEY_PASSWORD to the new key's password.");
  }
  tauri([
    "signer",
    "generate",
    "--write-keys",
    key,
    ...(password === undefined ? [] : [`--password=${password}`]),
  ]);
  chmodSync(key, 0o600);
}

// Edited as text, so that the file keeps its layout.
const config = readFileSync(values.config, "utf8")
  .replace(/"pubkey": ".*"/, `"pubkey": "${readFileSync(`${key}.pub`, "utf8").trim()}"`)
  .replace(/"endpoints": \[[^\]]*\]/, `"endpoints": ["${releases}${MANIFEST}"]`);
writeFileSync(values.config, config);

console.log(`
Builds from this tree now update from ${releases}
  1. Run \`npm run format\`, and commit tauri.conf.json.
  2. Back up ${key}. If it is lost, installed copies can never be updated again.
  3. Give the key and its password to the release workflow:
       gh secret set TAURI_SIGNING_PRIVATE_KEY < "${key}"
       gh secret set TAURI_SIGNING_PRIVATE_KEY_PASSWORD`);
