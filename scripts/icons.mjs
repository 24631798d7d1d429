import { copyFileSync, mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { root, tauri } from "./run.mjs";

// Tauri draws every size for every platform; keep the ones that the bundle names.
const drawn = mkdtempSync(join(tmpdir(), "sprag-icons-"));
tauri(["icon", "icons/icon.svg", "--output", drawn]);
for (const icon of JSON.parse(readFileSync(join(root, "tauri.conf.json"), "utf8")).bundle.icon) {
  copyFileSync(join(drawn, basename(icon)), join(root, icon));
}
rmSync(drawn, { recursive: true });
