import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { Desktop } from "./support/desktop.mjs";
import { shop } from "./support/scenes.mjs";
import { until } from "./support/until.mjs";

const desktop = await Desktop.start();
after(() => desktop.stop());
const project = shop(desktop);
project.sprag("init");

const bus = (...args) => JSON.parse(desktop.run("busctl", ["--user", "--json=short", ...args]) || "{}").data;
const xdotoolFinds = (...args) => {
  try {
    return desktop.xdotool("search", "--onlyvisible", ...args);
  } catch {
    return "";
  }
};
const windowIsShown = () => Boolean(xdotoolFinds("--name", "^Sprag$"));
const closeWindow = () => desktop.press("alt+F4");

/** All that the notification daemon has received, the oldest first. */
function notifications() {
  const dunst = [
    "call",
    "org.freedesktop.Notifications",
    "/org/freedesktop/Notifications",
    "org.dunstproject.cmd0",
  ];
  bus(...dunst, "NotificationCloseAll");
  const [history] = bus(...dunst, "NotificationListHistory");
  return history.map(({ summary, body }) => `${summary.data}: ${body.data}`).reverse();
}

desktop.spawn("dunst", []);
await until("dunst answers", notifications);
const panel = desktop.spawn("trayer", ["--edge", "bottom", "--widthtype", "request"]);
await until("the panel is there", () => xdotoolFinds("--class", "trayer"));
const window = await desktop.launch(project.root);
let app;

test("with the window closed, a loop falls due and is told once, also to the person's own command", async () => {
  await window.click("Settings");
  await window.type("Command to run", 'echo "$SPRAG_ALERT_BODY" >> alerts.txt\uE004');
  await window.click("Start at login");
  await until(
    "the app starts at login",
    () => readdirSync(join(desktop.home, ".config/autostart")).length === 1,
  );
  closeWindow();
  await until("the window is closed", () => !windowIsShown());

  project.sprag("loop", "open", "Key from <billing> $(touch x)", "--due", "3s");
  await pause(1500);
  assert.deepEqual(notifications(), []);
  await until("the daemon has it", () => notifications().length > 0);
  project.sprag("note", "finding", "Other changes are no news");
  await pause(1500);
  assert.deepEqual(notifications(), ["shop-api needs you: Overdue: Key from &lt;billing> $(touch x)"]);
  assert.equal(
    readFileSync(join(desktop.home, "alerts.txt"), "utf8"),
    "Overdue: Key from <billing> $(touch x)\n",
  );
  assert.ok(!windowIsShown() && !existsSync(join(desktop.home, "x")));
});

test("the icon is in a real panel, and its menu opens the item", async () => {
  desktop.xdotool(
    "mousemove",
    "--window",
    xdotoolFinds("--class", "trayer").split("\n").at(-1),
    10,
    10,
    "click",
    1,
  );
  await pause(700);
  desktop.xdotool("key", "Down", "Down", "Return");
  await until("the window is back", windowIsShown);
  await window.sees("Key from <billing>", ".chosen");
});

test("a panel that asks over D-Bus gets the count and the menu, and a restart repeats nothing", async () => {
  const watcher = desktop.spawn("/usr/bin/python3", [
    fileURLToPath(new URL("support/tray.py", import.meta.url)),
  ]);
  const [name, path] = String(await once(watcher.stdout, "data"))
    .trim()
    .split(" ");
  const menu = bus("get-property", name, path, "org.kde.StatusNotifierItem", "Menu");
  const [, [, , items]] = bus(
    "call",
    name,
    menu,
    "com.canonical.dbusmenu",
    "GetLayout",
    "iias",
    "0",
    "1",
    "0",
  );
  assert.deepEqual(items.map(({ data }) => data[1].label?.data).filter(Boolean), [
    "1 thing needs you",
    "shop-api: Overdue: Key from <billing> $(touch x)",
    "Open Sprag",
    "Quit",
  ]);
  watcher.kill();

  desktop.window = undefined;
  desktop.press("ctrl+q");
  await until(
    "the app has quit",
    () =>
      !JSON.stringify(bus("call", "org.freedesktop.DBus", "/", "org.freedesktop.DBus", "ListNames")).includes(
        "sprag",
      ),
  );
  app = desktop.spawn(desktop.app, ["--hidden"]);
  const { rule } = project.sprag("rule", "add", "Keep it small");
  project.spragExits(4, "rule", "remove", rule.id);
  await until("the request is told", () => notifications().length > 1);
  assert.equal(notifications().filter((text) => text.includes("billing")).length, 1);
  assert.ok(!windowIsShown());
});

test("when the tray goes the window comes back, and closing it ends the app", async () => {
  panel.kill();
  await once(panel, "exit");
  project.sprag("note", "finding", "Any change makes the app look again");
  await until("the window is back", windowIsShown);
  closeWindow();
  await until("the app has ended", () => app.exitCode === 0);
});
