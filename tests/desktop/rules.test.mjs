import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Desktop } from "./support/desktop.mjs";
import { createKey, shop } from "./support/scenes.mjs";

const desktop = await Desktop.start();
after(() => desktop.stop());

test("the person sets the policy and a rule, and decides what an agent asks under them", async () => {
  const project = shop(desktop);
  project.sprag("init");
  const window = await desktop.launch(project.root);

  await window.click("Choose");
  await window.click("Step by step");
  await window.click("Sign the policy");
  await createKey(window);
  await window.losesSightOf("How far may agents go");
  assert.equal(project.sprag("policy").policy.mode, "step-by-step");

  await window.click("Plan", "[role=tab]");
  await window.click("New rule");
  await window.type("Rule", "Keep money in cents");
  await window.click("Sign the rule");
  await window.sees("Keep money in cents", "[aria-label=Rules]");
  const [{ rule, signed }] = project.sprag("rule", "list").rules;
  assert.ok(signed);

  async function approve(title, evidence) {
    await window.click("Inbox");
    await window.click(title);
    await window.sees(evidence);
    await window.click("Approve");
    await window.sees("Approved on");
  }
  project.spragExits(4, "rule", "remove", rule.id);
  await approve("Remove the rule", "Keep money in cents (technical)");
  assert.deepEqual(project.sprag("rule", "list").rules, []);

  project.spragExits(4, "may", "git push", "--why", "To release");
  await approve("Allow “git push”", "To release");
  project.sprag("may", "git push");

  project.sprag(
    "rule",
    "add",
    "--kind=reviewer",
    "honesty",
    "--command=echo A mock.; echo verdict: simulated",
  );
  project.sprag("run", "Take payments", "--risk", "elevated");
  project.write({ "pay.py": "PAID = True\n" });
  project.spragExits(4, "complete");
  await approve("Sign off", "A mock.");
  assert.equal(project.sprag("complete").next.action, "wait");
  await approve("Go on after", "pay.py");

  project.spragExits(4, "policy", "set", "--mode", "hybrid");
  await approve("Change the delegation policy", "Work pauses after each packet.");
  assert.equal(project.sprag("run", "Refunds").packet.state, "open");
});
