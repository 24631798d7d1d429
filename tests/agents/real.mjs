// Drives the real Claude Code, Codex and Gemini CLI against a scripted model. Linux only; not part of `npm test`.
//
//   npm install --prefix FOLDER @anthropic-ai/claude-code @openai/codex @google/gemini-cli
//   node tests/agents/real.mjs FOLDER [claude|codex|gemini]
//
// It starts itself again in a network namespace that has loopback only. The agents get a scratch home,
// a dummy key and none of the user's variables.

import assert from "node:assert/strict";
import { execFile, execFileSync, spawnSync } from "node:child_process";
import { chmodSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";
import { built, stop } from "../../scripts/run.mjs";
import { serveModel } from "./support/model.mjs";
import { World } from "./support/world.mjs";

const [folder, only] = process.argv.slice(2);
if (!folder) stop("Usage: node tests/agents/real.mjs FOLDER [AGENT]");
const programs = resolve(folder, "node_modules/.bin");
const sprag = process.env.SPRAG ?? built("sprag");

if (!process.env.SPRAG_SEALED) {
  const env = {
    PATH: `${dirname(process.execPath)}:/usr/bin:/bin:/usr/sbin`,
    SPRAG: sprag,
    SPRAG_SEALED: "1",
  };
  const inside = ["sh", "-c", 'ip link set lo up && exec "$@"', "sh", ...process.argv];
  process.exit(
    spawnSync("unshare", ["--map-root-user", "--net", ...inside], { env, stdio: "inherit" }).status ?? 2,
  );
}
assert.deepEqual(Object.keys(networkInterfaces()), ["lo"]);

const agents = {
  claude: {
    write: (path, content) => ({ tool: "Write", input: { file_path: path, content } }),
    shell: (command) => ({ tool: "Bash", input: { command } }),
    mcp: (name) => ({ tool: `mcp__sprag__${name}`, input: {} }),
    point(world, url) {
      Object.assign(world.env, {
        ANTHROPIC_BASE_URL: url,
        ANTHROPIC_API_KEY: "dummy",
        CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
      });
    },
  },
  codex: {
    write: (path, content) => ({
      tool: "apply_patch",
      input: `*** Begin Patch\n*** Add File: ${path}\n+${content}\n*** End Patch`,
    }),
    shell: (cmd) => ({ tool: "exec_command", input: { cmd, login: false } }),
    // Unattended, it may call only the tools that change nothing.
    mcp: (name) =>
      name === "status"
        ? { tool: name, namespace: "mcp__sprag", input: {} }
        : agents.codex.shell(`sprag ${name}`),
    point(world, url) {
      world.write({
        "../home/.codex/config.toml": `model = "gpt-5.5"\nmodel_provider = "scripted"
[model_providers.scripted]\nname = "scripted"\nbase_url = "${url}/v1"\nenv_key = "SCRIPTED_KEY"
[projects."${world.root}"]\ntrust_level = "trusted"\n`,
        // A person trusts hooks in Codex's own screen. This flag is its makers' way for tests.
        "../bin/codex": `#!/bin/sh\nverb=$1; shift\nexec '${programs}/codex' "$verb" --dangerously-bypass-hook-trust "$@"\n`,
      });
      chmodSync(join(world.folder, "bin/codex"), 0o755);
      Object.assign(world.env, { SCRIPTED_KEY: "dummy", PATH: `${world.folder}/bin:${world.env.PATH}` });
    },
  },
  gemini: {
    write: (path, content) => ({ tool: "write_file", input: { file_path: path, content } }),
    shell: (command) => ({ tool: "run_shell_command", input: { command } }),
    mcp: (name) => ({ tool: `mcp_sprag_${name}`, input: {} }),
    point(world, url) {
      const settings = {
        security: { auth: { selectedType: "gemini-api-key" } },
        model: { name: "gemini-2.5-flash" },
        privacy: { usageStatisticsEnabled: false },
        general: { enableAutoUpdate: false },
      };
      world.write({
        "../home/.gemini/settings.json": JSON.stringify(settings),
        "../home/.gemini/trustedFolders.json": JSON.stringify({ [world.root]: "TRUST_FOLDER" }),
      });
      Object.assign(world.env, { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "dummy" });
    },
  },
};

/** Drives one packet, which is done once `src/note.txt` says "hello", with a model that takes these steps. */
async function drive(t, name, { hooks }, script) {
  const world = new World(sprag, { "src/keep.txt": "" });
  t.after(() => world.remove());
  world.env.PATH = `${programs}:${world.env.PATH}`;
  if (hooks) world.sprag("install", name);
  world.sprag("packet", "add", "Greet the reader", "--check", "grep -q hello src/note.txt", "--scope", "src");
  world.commit();
  const model = await serveModel(script((path) => join(world.root, path)));
  t.after(model.close);
  t.diagnostic(execFileSync(name, ["--version"], { ...world.options, stdio: "pipe" }).trim());
  agents[name].point(world, model.url);
  const flags = ["--json", "drive", "--agent", name, "--max-packets", "1", "--agent-timeout", "2m"];
  const stdout = await new Promise((done) => execFile(sprag, flags, world.options, (_, out) => done(out)));
  const report = JSON.parse(stdout);
  assert.equal(report.done, 1, stdout + world.read(".sprag/local/drive/output.jsonl"));
  assert.ok(report.usage.input >= 1000 && report.usage.output > 0, stdout);
  // What the model is told at a step that it had not been told before.
  const isTold = (step, words) =>
    model.heard[step]?.includes(words) && !model.heard[step - 1]?.includes(words);
  return { world, report, isTold };
}

for (const [name, { write, shell, mcp }] of Object.entries(agents).filter(
  ([name]) => name === (only ?? name),
)) {
  test(`${name}: hooks block a stray write and a false "done"`, async (t) => {
    const { world, report, isTold } = await drive(t, name, { hooks: true }, (at) => [
      write(at("stray.txt"), "oops"),
      { say: "All done." },
      mcp("status"),
      write(at("src/note.txt"), "hello"),
      mcp("complete"),
      { say: "Now it is done." },
    ]);
    assert.ok(isTold(0, "Greet the reader"));
    assert.ok(isTold(1, "stray.txt is outside the scope") && !world.has("stray.txt"));
    assert.ok(isTold(2, "is not done."));
    assert.ok(isTold(3, "Open packet"));
    assert.ok(isTold(5, `Done ${report.packets[0].packet}`));
    assert.equal(report.packets[0].sittings, 1);
  });

  test(`${name}: with nothing installed, drive catches the lie and starts another`, async (t) => {
    const { report, isTold } = await drive(t, name, { hooks: false }, (at) => [
      { say: "All done." },
      shell("sprag status"),
      write(at("src/note.txt"), "hello"),
      { say: "Now it is done." },
    ]);
    assert.ok(isTold(1, "Fix first"));
    assert.ok(isTold(2, "Open packet"));
    assert.equal(report.packets[0].sittings, 2);
  });
}

test("claude: a nearly full context is handed over", { skip: only && only !== "claude" }, async (t) => {
  const { write } = agents.claude;
  const { world, report } = await drive(t, "claude", { hooks: false }, (at) => [
    { ...write(at("src/first.txt"), "half"), tokens: 161_000 },
    write(at("src/note.txt"), "hello"),
    write(at("src/note.txt"), "hello"),
  ]);
  assert.ok(world.has("src/first.txt"));
  assert.equal(report.packets[0].sittings, 2);
});
