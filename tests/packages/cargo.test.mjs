import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { root, run } from "../../scripts/run.mjs";
import { doTheMainJob } from "../release/support/main-job.mjs";

test("the command installs from a git URL, and does the main job", (context) => {
  const place = mkdtempSync(join(tmpdir(), "sprag-cargo-"));
  context.after(() => rmSync(place, { recursive: true }));
  run("cargo", ["install", "--locked", "--git", pathToFileURL(root).href, "--root", place, "sprag-cli"]);
  doTheMainJob(join(place, "bin/sprag"), place);
});
