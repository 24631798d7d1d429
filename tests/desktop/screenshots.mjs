// Photographs the real window on the demo project: every screen, light and dark, small and large.
//
//   node tests/desktop/screenshots.mjs FOLDER [WORD]...     (only the screens whose names hold a WORD)

import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { Desktop } from "./support/desktop.mjs";
import { keepWorking, PASSPHRASE, shop } from "./support/scenes.mjs";

const [folder = "target/screenshots", ...wanted] = process.argv.slice(2);
mkdirSync(folder, { recursive: true });
const desktop = await Desktop.start();

async function photograph(name) {
  if (wanted.length === 0 || wanted.some((word) => name.includes(word)))
    await desktop.photograph(join(folder, name));
}

try {
  const window = await desktop.launch();
  await photograph("welcome");
  await window.click("Open the demo project");
  await window.click("Advance to Usable MVP", "[aria-label='Needs you'] button");
  await window.sees("Changes");
  await photograph("review");
  await window.click("Approve");
  await window.type("Passphrase", PASSPHRASE);
  await window.type("Once more", PASSPHRASE);
  await photograph("key");
  await window.click("Create key");
  await window.sees("Approved on");
  await photograph("approved");

  const demo = desktop.project(await window.run(() => document.querySelector("nav [aria-current]").title));
  keepWorking(demo);
  const other = shop(desktop);
  desktop.openFromShell(other.root);
  await window.sees("Gates found");
  await photograph("set-up");
  await window.click("Set up project");
  await window.sees("No packet is open");
  await photograph("fresh");
  other.weaken();
  await window.click("Accept weaker checks", "[aria-label='Needs you'] button");
  await window.sees("What got weaker");
  await photograph("waiver");

  await window.click("notes-cli");
  await window.sees("Readiness");
  for (const tab of await window.run(() =>
    [...document.querySelectorAll("[role=tab]")].map((it) => it.innerText.trim()),
  )) {
    await window.click(tab, "[role=tab]");
    await photograph(tab.toLowerCase());
  }
  await window.click("Inbox");
  await photograph("inbox");
  await window.click("Settings");
  await photograph("settings");
  await window.click("Search");
  await photograph("palette");
} finally {
  await desktop.stop();
}
console.log(`The screenshots are in ${folder}`);
