import { createHash } from "node:crypto";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root, stop, tauri } from "../run.mjs";
import { appFile, bundles, bundlesFor, commandFile, MANIFEST, platforms } from "./files.mjs";

/**
 * Turns a folder of packages into a release: signs them with the key that the environment names,
 * and adds the update manifest, the install scripts and the checksums.
 */
export function assemble({ folder, version, notes, updater }) {
  const [endpoint] = updater.endpoints;
  if (!endpoint) stop("Updates are not set up. Run `npm run release:keys` and commit the result first.");
  const downloads = `${endpoint.slice(0, -MANIFEST.length)}/download/v${version}`;
  const present = (name) => existsSync(join(folder, name));
  const write = (name, text) => writeFileSync(join(folder, name), text);
  const checksums = (names) => names.map((name) => `${sha256(join(folder, name))}  ${name}`).join("\n");

  const updates = Object.keys(platforms)
    .flatMap(updatesOf)
    .filter(([, name]) => present(name));
  if (updates.length === 0) stop(`There are no packages in ${folder}`);
  const entries = updates.map(([target, name]) => {
    const signature = sign(join(folder, name), version);
    if (keyId(signature) !== keyId(updater.pubkey)) {
      stop(
        "The signing key is not the one in tauri.conf.json, so no installed copy would take this release.",
      );
    }
    return [target, { url: `${downloads}/${name}`, signature }];
  });
  const manifest = { version, notes, pub_date: new Date(), platforms: Object.fromEntries(entries) };
  write("latest.json", `${JSON.stringify(manifest, null, 2)}\n`);

  const template = (name) => readFileSync(join(root, "packaging", name), "utf8");
  const commands = checksums(Object.keys(platforms).map(commandFile).filter(present));
  for (const script of ["install.sh", "install.ps1"]) {
    const filled = template(script)
      .replace("@DOWNLOADS@", downloads)
      .replace("@CHECKSUMS@", commands)
      .replace("# @ADD-TO-PATH@", () => template("add-to-path.ps1").trimEnd());
    write(script, filled);
  }
  write("SHA256SUMS", `${checksums(readdirSync(folder).filter((name) => name !== "SHA256SUMS"))}\n`);
}

/** Each kind of installation has a target of its own, so that none is handed another's file. */
function updatesOf(platform) {
  const kinds = bundlesFor(platform).filter((kind) => bundles[kind].updates !== false);
  return [
    [`${platform}-cli`, commandFile(platform)],
    ...kinds.map((kind) => [`${platform}-${kind}`, appFile(platform, kind)]),
  ];
}

/** The signature covers the file's name and the version too. */
export function sign(file, version) {
  tauri(["signer", "sign", "--app-version", version, file], { stdio: ["inherit", "ignore", "inherit"] });
  const signature = readFileSync(`${file}.sig`, "utf8").trim();
  rmSync(`${file}.sig`);
  return signature;
}

/** In a minisign key or signature, the second line starts with the algorithm and the key's id. */
function keyId(encoded) {
  const line = Buffer.from(encoded, "base64").toString().split("\n")[1] ?? "";
  return Buffer.from(line, "base64").toString("hex", 2, 10);
}

const sha256 = (file) => createHash("sha256").update(readFileSync(file)).digest("hex");
