import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Project } from "../../desktop/support/project.mjs";
import { shop } from "../../desktop/support/scenes.mjs";

/** Takes a new project through a packet to an approved stage with this `sprag`, and gives the project. */
export function doTheMainJob(sprag, home) {
  mkdirSync(home, { recursive: true });
  const env = { HOME: home, PATH: process.env.PATH };
  const project = shop({ project: (name) => new Project(join(home, name), env, sprag) });
  const key = join(home, "key");
  execFileSync("ssh-keygen", ["-q", "-t", "ed25519", "-N", "", "-f", key]);

  project.sprag("init", "--approver", `${key}.pub`);
  project.sprag("run", "Name the tax rate", "--check", "grep -q TAX cart.py");
  project.spragExits(1, "complete");
  project.write({ "cart.py": `${project.read("cart.py")}\n\nTAX = 0.2\n` });
  project.sprag("complete");
  project.sprag("approve", project.askToAdvance().id, "--key", key);
  assert.equal(project.sprag("status").stage, "usable-mvp");
  return project;
}
