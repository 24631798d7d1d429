import assert from "node:assert/strict";
import { existsSync, renameSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { Desktop } from "./support/desktop.mjs";
import { createKey, PASSPHRASE, shop } from "./support/scenes.mjs";

const desktop = await Desktop.start();
after(() => desktop.stop());
let window = await desktop.launch();
const project = shop(desktop);
const stage = () => project.sprag("status").stage;

test("a dropped folder is previewed, and written to only after the click", async () => {
  await desktop.drop(project.root);
  await window.sees("Set up shop-api");
  await window.sees("unittest");
  assert.ok(!existsSync(join(project.root, ".sprag")));

  await window.click("Set up project");
  await window.sees("No packet is open");
  assert.equal(stage(), "tiny-mvp");
});

test("an agent's commands appear as they run, and its words stay text", async () => {
  const title = "Add <b>tax</b> <img src=x>";
  project.sprag("run", title, "--check", "grep -q TAX cart.py");
  await window.sees(title);

  project.write({ "cart.py": `${project.read("cart.py")}\n\nTAX = 0.2\n` });
  project.sprag("complete");
  await window.sees("No packet is open");
  await window.click("Timeline", "[role=tab]");
  await window.sees(title);
  await window.click("Now", "[role=tab]");
});

test("Reject signs a reason that the agent reads next", async () => {
  project.askToAdvance();
  await window.click("Inbox");
  await window.click("Advance to Usable MVP");
  await window.click("Reject");
  await window.type("Reason", "An empty cart is not covered");
  await window.click("Sign and reject");
  await createKey(window);
  await window.sees("Rejected on");

  assert.equal(stage(), "tiny-mvp");
  assert.match(JSON.stringify(project.sprag("run")), /An empty cart is not covered/);
  project.write({ "cart.py": `${project.read("cart.py")}EMPTY = 0\n` });
  project.sprag("drop", "Covered by the next request");
});

test("a proof that fails on the rerun signs nothing", async () => {
  project.write({ "server.local": "up" });
  project.askToAdvance("grep", "-q", "up", "server.local");
  project.write({ "server.local": "down" });
  await window.click("Inbox");
  await window.click("Advance to Usable MVP");
  await window.click("Approve");
  await window.sees("The rerun failed, so nothing was signed");
  assert.equal(stage(), "tiny-mvp");
  project.write({ "server.local": "up" });
  project.askToAdvance("grep", "-q", "up", "server.local");
});

test("files that change during a review must be shown before Approve works", async () => {
  window = await desktop.launch();
  await window.click("Inbox");
  await window.click("Advance to Usable MVP");
  await window.sees("Changes");
  project.write({ "late.py": "LATE = True\n" });
  await window.sees("The files changed while you were reading");
  assert.equal(await window.canClick("Approve"), false);
  await window.click("Show the latest");
  await window.sees("late.py");
});

test("Approve asks for the passphrase after a restart, and OpenSSH accepts the signature", async () => {
  const [request] = project.sprag("inbox").requests;
  await window.click("Approve");
  await window.type("Passphrase", "not the right one");
  await window.click("Unlock");
  await window.sees("passphrase", "[role=dialog] [role=alert]");
  await window.type("Passphrase", PASSPHRASE);
  await window.click("Unlock");
  await window.sees("Approved on");
  assert.equal(stage(), "usable-mvp");
  assert.match(project.read("plan.md"), /## Current Stage\s+Usable MVP/);

  const proof = desktop.project("proof");
  project.sprag("signature", request.id, proof.root);
  const [approver] = project.sprag("approver", "list").approvers;
  proof.write({ signers: `person ${approver.key}\n` });
  const verify = [
    "-Y",
    "verify",
    "-n",
    "sprag",
    "-f",
    "signers",
    "-I",
    "person",
    "-s",
    `${request.id}.json.sig`,
  ];
  const input = proof.read(`${request.id}.json`);
  assert.match(desktop.run("ssh-keygen", verify, { cwd: proof.root, input }), /^Good "sprag" signature/);
});

test("a project that was moved says so and can be taken off the list", async () => {
  await window.click("shop-api");
  renameSync(project.root, `${project.root}-moved`);
  project.write({ ".sprag/local/left-by-a-read": "" });
  await window.sees("moved or deleted");
  await window.click("Remove from the list");
  await window.sees("Drop a project's folder here");
});
