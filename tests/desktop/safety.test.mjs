import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { after, test } from "node:test";
import { Desktop } from "./support/desktop.mjs";
import { shop } from "./support/scenes.mjs";

const desktop = await Desktop.start();
after(() => desktop.stop());
const window = await desktop.launch();

test("a second start hands its folder over, and opening that runs nothing from it", async () => {
  const project = shop(desktop);
  const mark = join(desktop.home, "ran");
  project
    .write({ "sprag.toml": `[[gate]]\nname = "marker"\ncommand = ["touch", "${mark}"]\n` })
    .sprag("init");
  desktop.run("git", ["init", "--quiet", project.root]);
  desktop.run("git", ["-C", project.root, "config", "core.fsmonitor", `touch ${mark}`]);

  desktop.openFromShell(project.root);
  await window.sees("marker");
  assert.equal(desktop.xdotool("search", "--onlyvisible", "--name", "^Sprag$").split("\n").length, 1);
  assert.ok(!existsSync(mark));
});

test("the page may call no plugin", async () => {
  const call = (command) => globalThis.__TAURI_INTERNALS__.invoke(command, {}).catch(String);
  for (const command of ["shell|execute", "updater|check", "dialog|open", "webview|create_webview_window"]) {
    assert.match(await window.run(call, `plugin:${command}`), /not allowed/, command);
  }
});

test("the page can neither reach a server, nor go to one, nor run a script that was put into it", async () => {
  let asked = 0;
  const server = createServer((_, response) => response.end(String(asked++))).listen(0, "127.0.0.1");
  await once(server, "listening");
  after(() => server.close());

  const refused = await window.run(async (url) => {
    location.assign(url);
    document.body.append(Object.assign(document.createElement("script"), { text: "globalThis.ran = true" }));
    await fetch(url, { mode: "no-cors" }).catch(() => {});
    await new Promise((resolve) => setTimeout(resolve, 1000));
    return { ran: globalThis.ran ?? false, faults: globalThis.faults.splice(0).sort() };
  }, `http://127.0.0.1:${server.address().port}/`);
  assert.deepEqual(refused, { ran: false, faults: ["CSP: connect-src", "CSP: script-src-elem"] });
  assert.equal(asked, 0);
});
