import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Desktop } from "./support/desktop.mjs";
import { createKey, shop } from "./support/scenes.mjs";
import { until } from "./support/until.mjs";

// A stand-in for Claude Code, in a folder that only the login shell's PATH has. It finishes when it is let go.
const AGENT = `#!/bin/sh
file=$(grep -o -m1 'part[0-9]')
echo '{"type":"assistant","message":{"id":"a","usage":{"input_tokens":41200},"content":[{"type":"text","text":"Writing <b>'$file'</b>"}]}}'
until test -f ~/go-$file; do sleep 0.05; done
touch $file
echo '{"type":"result","total_cost_usd":0.42}'
`;
const AGENT_SECTION = "section[aria-label=Agent]";

const desktop = await Desktop.start({ PATH: "/usr/bin:/bin" });
after(() => desktop.stop());
const home = desktop.project(".").write({ ".profile": 'PATH="$HOME/tools:$PATH"\n', "tools/claude": AGENT });
chmodSync(join(home.root, "tools/claude"), 0o755);
const project = shop(desktop);
project.sprag("init");
for (const part of ["part1", "part2"])
  project.sprag("packet", "add", `Make ${part}`, "--check", `test -f ${part}`);
const states = () => project.sprag("packet", "list").packets.map(({ state }) => state);
const window = await desktop.launch(project.root);

async function start() {
  await window.click("Start", `${AGENT_SECTION} button`);
  await window.sees("Side by side");
  assert.equal(await window.run(() => document.querySelector("[role=dialog] select").value), "claude");
  await window.click("Start");
}

test("Start shows the agent's words and tokens as they come, and Pause lets it finish", async () => {
  await start();
  await window.sees("Writing <b>part1</b>", AGENT_SECTION);
  await window.sees("41.2K tokens", AGENT_SECTION);
  await window.click("Pause");
  await window.sees("Pausing");
  home.write({ "go-part1": "" });
  await window.sees("It was paused", AGENT_SECTION);
  await window.sees("$0.42", AGENT_SECTION);
  assert.deepEqual(states(), ["done", "planned"]);
});

test("a directive waits for the agent's answer, and Stop ends the agent", async () => {
  await start();
  await window.sees("Writing <b>part2</b>", AGENT_SECTION);
  await window.type("Directive", "Keep it short");
  await window.click("Sign and send");
  await createKey(window);
  await window.sees("not answered yet");
  assert.match(project.sprag("resume").briefing, /Keep it short/);
  await window.click("Stop");
  await window.sees("It was told to stop", AGENT_SECTION);
  assert.deepEqual(states(), ["done", "open"]);
});

test("a drive from a terminal shows too, and so does its being killed", async () => {
  const agent = "echo From a terminal; while kill -0 $PPID; do sleep 0.05; done";
  const drive = desktop.spawn(desktop.app.replace(/-desktop$/, ""), [
    "-C",
    project.root,
    "drive",
    "--command",
    agent,
  ]);
  await window.sees("From a terminal", AGENT_SECTION);
  drive.kill("SIGKILL");
  await window.sees("Ended without warning", AGENT_SECTION);
});

test("Settings connects an agent and disconnects it, and names a file that it cannot read", async () => {
  await window.click("Settings");
  await window.click("Connect Claude Code");
  await window.sees("accept the sprag MCP server");
  assert.match(project.read(".claude/settings.json"), /sprag hook claude/);
  await window.click("Disconnect Claude Code");
  await until("it can be connected again", async () => !(await window.text()).includes("Connected"));
  assert.throws(() => project.read(".claude/settings.json"));
  project.write({ ".codex/config.toml": "model = " });
  await window.click("Connect Codex");
  await window.sees("Cannot understand .codex/config.toml");
});
