// Times the real window: how soon an agent's command shows, and how a diff of 10,000 lines scrolls.
// Usage: node tests/bench/app.mjs
// It takes the debug builds that `npm run test:desktop` leaves, or the programs that SPRAG_APP and SPRAG name.

import { Desktop } from "../desktop/support/desktop.mjs";
import { largeChange, shop } from "../desktop/support/scenes.mjs";
import { figure, machine, table } from "./timing.mjs";

/** Runs in the page: notes when each packet's title first appears. */
function watchTitles() {
  globalThis.shownAt = {};
  const note = () => {
    for (const title of document.body.textContent.match(/Packet \d+\./g) ?? []) shownAt[title] ??= Date.now();
  };
  new MutationObserver(note).observe(document.body, { subtree: true, childList: true, characterData: true });
}

/** Runs in the page: scrolls by `step` in each of 60 frames, and gives their lengths. */
async function scroll(step) {
  const frame = () => new Promise(requestAnimationFrame);
  const times = [];
  while (times.length <= 60) {
    times.push(await frame());
    document.querySelector("main .scroller").scrollTop += step;
  }
  return times.slice(1).map((time, index) => time - times[index]);
}

const rows = [];
function report(what, times) {
  const sorted = times.toSorted((a, b) => a - b);
  rows.push([what, ...[0.5, 0.95].map((share) => figure(sorted[Math.floor(sorted.length * share)]))]);
}

const desktop = await Desktop.start();
desktop.app = process.env.SPRAG_APP ?? desktop.app;
desktop.sprag = process.env.SPRAG ?? desktop.sprag;
try {
  const project = shop(desktop);
  project.sprag("init");
  const window = await desktop.launch(project.root);
  await window.sees("No packet is open");

  await window.run(watchTitles);
  const delays = [];
  for (let number = 0; number < 20; number++) {
    const title = `Packet ${number}.`;
    project.sprag("run", title);
    const ended = Date.now();
    await window.sees(title);
    delays.push((await window.run((it) => shownAt[it], title)) - ended);
    project.sprag("drop", "It was only timed");
    await window.sees("No packet is open");
  }
  report("From the end of `sprag run` until its packet shows", delays);

  project.write(largeChange()).askToAdvance();
  await window.click("Inbox");
  await window.click("Advance to Usable MVP");
  await window.sees("20 files changed");
  await window.click("20 files");
  report("A frame of a diff of 10,000 lines, at rest", await window.run(scroll, 0));
  report("A frame, scrolling 3 lines in each", await window.run(scroll, 60));
  report("A frame, scrolling 40 lines in each", await window.run(scroll, 800));
} finally {
  await desktop.stop();
}
console.log(`${table(["", "Median, ms", "95th percentile, ms"], rows)}\n\n${machine()} No GPU.`);
