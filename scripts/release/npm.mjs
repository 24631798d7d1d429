import {
  chmodSync,
  copyFileSync,
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { root, run } from "../run.mjs";
import { commandFile, platforms, thisPlatform } from "./files.mjs";

/**
 * Packs the commands in `folder` for npm: one package for each platform in `into/platforms`, and in
 * `into` the package `name`, which depends on whichever of them fits.
 */
export function packForNpm({ folder, into, name, version }) {
  const shared = { version, license: "MIT" };
  const optionalDependencies = {};
  for (const [platform, { os, cpu }] of Object.entries(platforms)) {
    const command = join(folder, commandFile(platform));
    if (!existsSync(command)) continue;
    chmodSync(command, 0o755);
    const own = `${name}-${os}-${cpu}`;
    optionalDependencies[own] = version;
    pack(join(into, "platforms"), (contents) => {
      copyFileSync(command, join(contents, os === "win32" ? "sprag.exe" : "sprag"));
      const description = `The sprag command for ${platform}. Install ${name} instead.`;
      return { name: own, ...shared, description, os: [os], cpu: [cpu], preferUnplugged: true };
    });
  }

  pack(into, (contents) => {
    cpSync(join(root, "packaging/npm"), contents, { recursive: true });
    run(join(folder, commandFile(thisPlatform)), ["man", join(contents, "man")]);
    return {
      name,
      ...shared,
      description: "Keeps long work by AI agents on its plan",
      bin: { sprag: "launch.cjs" },
      man: readdirSync(join(contents, "man")).map((page) => `man/${page}`),
      scripts: { postinstall: "node link.cjs" },
      optionalDependencies,
    };
  });
}

/** `fill` writes the package's files and gives its manifest. */
function pack(into, fill) {
  const contents = mkdtempSync(join(tmpdir(), "sprag-npm-"));
  writeFileSync(join(contents, "package.json"), JSON.stringify(fill(contents), null, 2));
  copyFileSync(join(root, "LICENSE"), join(contents, "LICENSE"));
  mkdirSync(into, { recursive: true });
  run("npm", ["pack", "--silent", "--pack-destination", into], { cwd: contents });
  rmSync(contents, { recursive: true });
}
