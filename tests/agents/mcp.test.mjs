// `sprag mcp`, as the official TypeScript client sees it.

import assert from "node:assert/strict";
import { test } from "node:test";
import { built } from "../../scripts/run.mjs";
import { until } from "../desktop/support/until.mjs";
import { connect } from "./support/mcp.mjs";
import { World } from "./support/world.mjs";

// Notes each of its runs, and passes once it is let go.
const SLOW_GATE = {
  "sprag.toml": '[[gate]]\nname = "slow"\ncommand = ["node", "slow.cjs"]\n',
  "slow.cjs": `const fs = require("fs");
    fs.appendFileSync("../runs", process.pid + "\\n");
    setInterval(() => fs.existsSync("../go") && process.exit(0), 20);`,
};

async function start(t, files, ...flags) {
  const world = new World(built("sprag"), files);
  const connection = await connect(world, ...flags);
  t.after(() => connection.client.close().then(() => world.remove()));
  return { world, ...connection };
}

async function startSlow(t, ...flags) {
  const started = await start(t, SLOW_GATE, ...flags);
  await started.call("run", { focus: "Add notes" });
  started.world.write({ "notes.txt": "one" });
  const runs = () => started.world.read("../runs").trim().split("\n").map(Number);
  const gateRuns = () => until("the gate runs", () => runs()[0]);
  return { ...started, runs, gateRuns };
}

function isAlive(id) {
  try {
    return process.kill(id, 0);
  } catch {
    return false;
  }
}

test("the tools are few and small, and none decides for the person", async (t) => {
  const { client } = await start(t);
  const { tools } = await client.listTools();
  // Three bytes to a token is less than any current tokenizer packs of this text.
  assert.ok(JSON.stringify(tools).length + client.getInstructions().length < 1500 * 3);
  for (const { name, inputSchema } of tools) {
    assert.doesNotMatch([name, ...Object.keys(inputSchema.properties)].join(), /approve|reject|grant|key/);
  }
  await assert.rejects(client.callTool({ name: "approve", arguments: {} }), /no tool approve/);
});

test("a packet goes from run to done, in step with the command line", async (t) => {
  const { world, call } = await start(t, { "notes.txt": "" });
  const briefing = await call("run", { focus: "--add notes", check: ["git grep -q one notes.txt"] });
  assert.match(briefing.text, /^# Packet[\s\S]*--add notes/);
  assert.equal(world.sprag("status").packet.actor, "codex");
  const refused = await call("complete");
  assert.ok(refused.failed && refused.text.includes("criterion-failed"));
  world.write({ "notes.txt": "one" });
  assert.match((await call("complete", { next: "List notes" })).text, /^Done/);
  world.sprag("run", "Something else");
  assert.match((await call("status")).text, /Something else/);
});

test("notes, loops, the handoff and breakdowns are within reach", async (t) => {
  const { world, call } = await start(t);
  await call("note", { kind: "decision", text: "-Keep notes in SQLite" });
  assert.match((await call("ledger", { query: "sqlite" })).text, /-Keep notes in SQLite/);
  await call("more", { args: ["loop", "open", "A key from billing", "--due", "3d"] });
  assert.match((await call("more", { args: ["handoff"] })).text, /A key from billing/);
  await call("more", { args: ["packet", "plan", "-"], input: '{"packets": [{"title": "Search"}]}' });
  assert.equal(world.sprag("packet", "list").packets[0].title, "Search");
});

test("wrong arguments are named, and nothing runs", async (t) => {
  const { world, call } = await start(t);
  for (const [name, args, problem] of [
    ["run", { check: "true" }, /`check` must be a list/],
    ["run", { json: true }, /no argument `json`/],
    ["block", {}, /`reason` is missing/],
    ["note", { kind: "promote", text: "n1" }, /`kind` must be one of/],
    ["more", { args: ["approve", "r1"] }, /must begin with one of/],
    ["more", { args: ["directive", "add", "Go", "--key=id"] }, /signs nothing/],
  ]) {
    const answer = await call(name, args);
    assert.ok(answer.failed);
    assert.match(answer.text, problem);
  }
  assert.equal(world.sprag("status").packet, null);
});

test("a slow complete reports progress, goes on, and is picked up by the next call", async (t) => {
  const { world, call, runs } = await startSlow(t, "--patience", "2s");
  const progress = [];
  const onprogress = ({ message }) => progress.push(message);
  await until("the gate is reported", async () => {
    assert.match((await call("complete", {}, { onprogress })).text, /^Still running/);
    return progress.includes("Running slow");
  });
  world.write({ "../go": "" });
  await until("the packet closes", () => world.sprag("status").packet === null);
  assert.match((await call("complete")).text, /^Done/);
  assert.equal(runs().length, 1);
});

test("a call that the client times out goes on too", async (t) => {
  const { world, call, runs, gateRuns } = await startSlow(t);
  await assert.rejects(call("complete", {}, { timeout: 200 }), /timed out/);
  await gateRuns();
  world.write({ "../go": "" });
  assert.match((await call("complete")).text, /^Done/);
  assert.equal(runs().length, 1);
});

test("cancelling ends the gate and leaves the packet open", async (t) => {
  const { world, call, gateRuns } = await startSlow(t);
  const abort = new AbortController();
  const calling = assert.rejects(call("complete", {}, { signal: abort.signal }));
  const gate = await gateRuns();
  abort.abort("The person pressed Escape");
  await calling;
  await until("the gate ends", () => !isAlive(gate));
  assert.equal(world.sprag("status").packet.state, "open");
});

test("closing the connection ends what it started", async (t) => {
  const { client, call, gateRuns } = await startSlow(t);
  const calling = call("complete").catch(() => {});
  const gate = await gateRuns();
  await client.close();
  await calling;
  await until("the gate ends", () => !isAlive(gate));
});
