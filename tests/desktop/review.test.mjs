import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Desktop } from "./support/desktop.mjs";
import { createKey, largeChange, shop } from "./support/scenes.mjs";

const desktop = await Desktop.start();
after(() => desktop.stop());
const window = await desktop.launch();

const REQUESTS = "[aria-label='Needs you'] button";

function open(name) {
  const project = shop(desktop, name);
  project.sprag("init");
  desktop.openFromShell(project.root);
  return project;
}

test("a waiver leads with what got weaker, and approving it lets the packet close", async () => {
  const project = open("waived");
  project.weaken();
  await window.click("Accept weaker checks", REQUESTS);
  await window.sees("What got weaker");
  await window.click("is skipped");
  await window.sees('@unittest.skip("flaky")', ".diff");

  await window.click("Approve");
  await createKey(window);
  await window.sees("Approved on");
  assert.equal(project.sprag("complete").done, true);
});

test("a diff of 10,000 lines draws only what is in view, to its last line", async () => {
  const project = open("large");
  project.write(largeChange());
  project.askToAdvance();
  await window.sees("large", "main h1");
  await window.click("Advance to Usable MVP", REQUESTS);
  await window.sees("20 files changed");

  await window.run(() => document.querySelector("main .scroller").scrollTo(0, 1e7));
  await window.sees("price_19_249", ".diff");
  const count = (selector) => window.run((it) => document.querySelectorAll(it).length, selector);
  assert.ok((await count(".diff .line")) < 200);
  assert.ok((await count(".diff .hljs-keyword")) > 0);
});

test("the demo builds itself, and its request can be approved from the keyboard", async () => {
  desktop.press("ctrl+k");
  await window.click("Open the demo project", "[role=option]");
  await window.sees("notes-cli", "main h1");
  await window.click("Advance to Usable MVP", REQUESTS);
  await window.sees("Changes");
  desktop.press("ctrl+Return");
  await window.sees("Approved on");
});
