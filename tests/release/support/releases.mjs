import { execFileSync } from "node:child_process";
import { once } from "node:events";
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { assemble, sign } from "../../../scripts/release/assemble.mjs";
import { MANIFEST, version } from "../../../scripts/release/files.mjs";
import { root } from "../../../scripts/run.mjs";

/** A later version, written with as many characters as this one. */
export const nextVersion = version.replace(/[0-8](?=[9.]*$)/, (digit) => Number(digit) + 1);

/** Replaces text in a program, as Tauri's bundler does to mark the kind of package. */
export function patched(program, replacements) {
  const bytes = Buffer.from(program);
  for (const [from, to] of Object.entries(replacements)) {
    for (let at = bytes.indexOf(from); at >= 0; at = bytes.indexOf(from, at + 1)) bytes.write(to, at);
  }
  return bytes;
}

/** The same program, calling itself the next version. This spares a second build. */
export const asNextVersion = (program) => patched(program, { [version]: nextVersion });

/** A project's releases, on a loopback port and signed with a throwaway key. */
export class Releases {
  scratch = mkdtempSync(join(tmpdir(), "sprag-releases-"));
  folder = join(this.scratch, "published");
  /** How many requests have come. */
  asked = 0;
  /** `offline` drops every connection, and `cut` those for a package halfway. */
  fault;
  #server = createServer((request, response) => this.#answer(request, response));

  static async start() {
    const releases = new Releases();
    await once(releases.#server.listen(0, "127.0.0.1"), "listening");
    releases.updater = releases.makeKey("maintainer");
    releases.updater.endpoints = [`http://127.0.0.1:${releases.#server.address().port}/releases${MANIFEST}`];
    return releases;
  }

  /** Makes a debug build update from here. */
  get variables() {
    return { SPRAG_TEST_CONFIG: JSON.stringify({ plugins: { updater: this.updater } }) };
  }

  /** Runs the documented command on a copy of the config, and gives the updater's part of that. */
  makeKey(name, address = "https://example.com/releases") {
    const config = join(this.scratch, `${name}.json`);
    copyFileSync(join(root, "tauri.conf.json"), config);
    process.env.TAURI_SIGNING_PRIVATE_KEY_PASSWORD = "throwaway";
    const command = [join(root, "scripts/release/keys.mjs"), "--config", config, address, this.#key(name)];
    execFileSync(process.execPath, command, { stdio: "pipe" });
    return JSON.parse(readFileSync(config, "utf8")).plugins.updater;
  }

  /** Makes a release of the files, the way that the workflow does. */
  publish(released, files, notes = "") {
    this.fault = undefined;
    rmSync(this.folder, { recursive: true, force: true });
    mkdirSync(this.folder);
    for (const [name, bytes] of Object.entries(files)) writeFileSync(this.path(name), bytes, { mode: 0o755 });
    process.env.TAURI_SIGNING_PRIVATE_KEY_PATH = this.#key("maintainer");
    assemble({ folder: this.folder, version: released, notes, updater: this.updater });
  }

  path(name) {
    return join(this.folder, name);
  }

  editManifest(edit) {
    const manifest = JSON.parse(readFileSync(this.path("latest.json"), "utf8"));
    edit(manifest);
    writeFileSync(this.path("latest.json"), JSON.stringify(manifest));
  }

  /** Ways to offer the next version of one file that an updater must refuse: what, how, and its message. */
  spoiled(name) {
    const publish = (released) => this.publish(released, { [name]: "a program".repeat(1000) });
    const spoil = (how) => () => {
      publish(nextVersion);
      how();
    };
    const signAsAStranger = () => {
      this.makeKey("stranger");
      process.env.TAURI_SIGNING_PRIVATE_KEY_PATH = this.#key("stranger");
      const signature = sign(this.path(name), nextVersion);
      this.editManifest(({ platforms }) => Object.assign(Object.values(platforms)[0], { signature }));
    };
    const relabel = () => {
      publish("0.0.1");
      this.editManifest((manifest) => Object.assign(manifest, { version: nextVersion }));
    };
    return [
      [
        "a changed file",
        spoil(() => writeFileSync(this.path(name), "another")),
        "does not match its signature",
      ],
      ["a wrong key", spoil(signAsAStranger), "signed with another key"],
      ["an older version that is announced as new", relabel, "not the version that was announced"],
      ["a cut download", spoil(() => Object.assign(this, { fault: "cut" })), "download did not finish"],
      ["no network", () => Object.assign(this, { fault: "offline" }), "cannot be reached"],
    ];
  }

  stop() {
    this.#server.close().closeAllConnections();
    rmSync(this.scratch, { recursive: true, force: true });
  }

  #key(name) {
    return join(this.scratch, `${name}.key`);
  }

  #answer(request, response) {
    this.asked += 1;
    const file = this.path(basename(request.url));
    if (this.fault === "offline") return request.destroy();
    if (!existsSync(file)) return response.writeHead(404).end();
    const bytes = readFileSync(file);
    response.writeHead(200, { "Content-Length": bytes.length, Connection: "close" });
    if (this.fault !== "cut" || file.endsWith(".json")) return response.end(bytes);
    response.write(bytes.subarray(0, bytes.length >> 1), () => request.destroy());
  }
}
