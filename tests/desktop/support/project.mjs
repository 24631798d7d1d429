import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { built } from "../../../scripts/run.mjs";

/** A folder that the test works in as an agent would: by editing files and running `sprag`. */
export class Project {
  #env;
  #program;

  constructor(root, env, program = built("sprag")) {
    this.#program = program;
    this.root = root;
    this.#env = env;
  }

  write(files) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.root, path)), { recursive: true });
      writeFileSync(join(this.root, path), text);
    }
    return this;
  }

  read(path) {
    return readFileSync(join(this.root, path), "utf8");
  }

  /** Runs a command that must succeed, and gives its JSON. */
  sprag(...args) {
    return this.spragExits(0, ...args);
  }

  spragExits(code, ...args) {
    const run = spawnSync(this.#program, ["--json", ...args], {
      cwd: this.root,
      env: this.#env,
      encoding: "utf8",
    });
    assert.equal(run.status, code, `sprag ${args.join(" ")}\n${run.stdout}${run.stderr}`);
    return JSON.parse(run.stdout);
  }
}
