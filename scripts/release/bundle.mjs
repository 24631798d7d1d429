import { execFileSync } from "node:child_process";
import { copyFileSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, tauri } from "../run.mjs";
import { appFile, bundles, commandFile, thisPlatform } from "./files.mjs";

const EXE = process.platform === "win32" ? ".exe" : "";
/** `packaging/bundle.json` names this folder. */
const STAGED = join(root, "target/staged");

/**
 * Packs the two programs in `target/release` (or `target/debug`) as each of the `kinds`, and
 * leaves those packages and the lone command in `into`.
 */
export function bundle({ kinds, into, debug = false, config = {} }) {
  const programs = join(root, "target", debug ? "debug" : "release");
  let command = stage(join(programs, `sprag${EXE}`));
  rmSync(join(programs, "bundle"), { recursive: true, force: true });
  const configs = ["packaging/bundle.json", JSON.stringify(config)].flatMap((it) => ["--config", it]);
  tauri(["bundle", ...(debug ? ["--debug"] : []), ...configs, "--bundles", kinds.join(",")]);

  mkdirSync(into, { recursive: true });
  for (const kind of kinds) {
    const packed = join(into, appFile(thisPlatform, kind));
    const folder = join(programs, "bundle", kind === "app" ? "macos" : kind);
    if (kind === "app") {
      execFileSync("tar", ["--no-mac-metadata", "-czf", packed, "-C", folder, "Sprag.app"]);
      // This copy carries the platform's signature.
      command = join(folder, "Sprag.app/Contents/MacOS/sprag");
    } else {
      const made = readdirSync(folder).find((name) => name.endsWith(bundles[kind].ending));
      copyFileSync(join(folder, made), packed);
    }
  }
  copyFileSync(command, join(into, commandFile(thisPlatform)));
}

/** Puts the command, its man pages and its completions where the bundler looks for them. */
function stage(sprag) {
  rmSync(STAGED, { recursive: true, force: true });
  mkdirSync(join(STAGED, "completions"), { recursive: true });
  execFileSync(sprag, ["man", join(STAGED, "man")]);
  for (const shell of ["bash", "fish", "zsh"]) {
    writeFileSync(join(STAGED, "completions", shell), execFileSync(sprag, ["completions", shell]));
  }
  const triple = execFileSync("rustc", ["--print", "host-tuple"], { encoding: "utf8" }).trim();
  const sidecar = join(STAGED, `sprag-${triple}${EXE}`);
  copyFileSync(sprag, sidecar);
  return sidecar;
}
