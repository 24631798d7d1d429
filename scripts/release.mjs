// Makes target/packages ready to publish:  npm run release -- [--notes FILE] [--npm PACKAGE_NAME]
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { assemble } from "./release/assemble.mjs";
import { version } from "./release/files.mjs";
import { packForNpm } from "./release/npm.mjs";
import { root } from "./run.mjs";

const { values } = parseArgs({ options: { notes: { type: "string" }, npm: { type: "string" } } });
const folder = join(root, "target/packages");
const { updater } = JSON.parse(readFileSync(join(root, "tauri.conf.json"), "utf8")).plugins;

assemble({ folder, version, updater, notes: values.notes ? readFileSync(values.notes, "utf8").trim() : "" });
if (values.npm) packForNpm({ folder, version, name: values.npm, into: join(root, "target/npm") });
console.log(`\nVersion ${version} is ready in ${folder}`);
