import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, realpathSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { built } from "../../../scripts/run.mjs";
import { Project } from "./project.mjs";
import { PATIENCE, until } from "./until.mjs";
import { Window } from "./window.mjs";

const beside = (name) => fileURLToPath(new URL(name, import.meta.url));

/** A person's desktop for one test file: its own screen, session bus and home folder. */
export class Desktop {
  home = realpathSync(mkdtempSync(join(tmpdir(), "sprag-desktop-")));
  env = {
    HOME: this.home,
    XDG_RUNTIME_DIR: this.home,
    PATH: `${this.home}/.local/bin:${dirname(built("sprag"))}:${dirname(process.execPath)}:/usr/local/bin:/usr/bin:/bin`,
    SHELL: "/bin/sh",
    LANG: "C.UTF-8",
    NO_AT_BRIDGE: "1",
    GSETTINGS_BACKEND: "memory",
    TAURI_WEBVIEW_AUTOMATION: "true",
  };
  /** The program that `launch` starts. */
  app = built("sprag-desktop");
  /** The program that projects are worked on with. */
  sprag = built("sprag");
  #children = [];
  #driver = "";
  /** @type {Window | undefined} */
  window;

  /** The app, and all else on this desktop, also gets the `variables`. */
  static async start(variables = {}) {
    const desktop = new Desktop();
    const env = Object.assign(desktop.env, variables);
    const screen = ["-displayfd", "1", "-screen", "0", "1600x1100x24", "-nolisten", "tcp"];
    env.DISPLAY = `:${await firstLine(desktop.spawn("Xvfb", screen))}`;
    const bus = [`--config-file=${beside("bus.conf")}`, "--nofork", "--print-address"];
    env.DBUS_SESSION_BUS_ADDRESS = await firstLine(desktop.spawn("dbus-daemon", bus));
    await firstLine(desktop.spawn("openbox", ["--startup", "echo ready"]));

    const port = await freePort();
    desktop.spawn("WebKitWebDriver", [`--port=${port}`]);
    desktop.#driver = `http://127.0.0.1:${port}`;
    await until("WebKitWebDriver answers", () => fetch(`${desktop.#driver}/status`));
    return desktop;
  }

  /** Starts a program that is ended, with all that it started, when the desktop stops. */
  spawn(program, args) {
    const stdio = ["ignore", "pipe", process.env.SPRAG_TEST_LOG ? "inherit" : "ignore"];
    const child = spawn(program, args, { env: this.env, stdio, detached: true });
    this.#children.push(child);
    return child;
  }

  run(program, args, options = {}) {
    return execFileSync(program, args, {
      env: this.env,
      encoding: "utf8",
      stdio: "pipe",
      timeout: PATIENCE,
      ...options,
    });
  }

  /** Opens the app, closing it first if it is open. */
  async launch(...args) {
    await this.window?.close();
    this.window = undefined;
    // An app that starts while the last one is still ending hands over to it, and opens no window.
    const bus = ["--print-reply", "--dest=org.freedesktop.DBus", "/", "org.freedesktop.DBus.ListNames"];
    await until("the app has ended", () => !this.run("dbus-send", bus).includes("SingleInstance"));
    this.window = await Window.open(this.#driver, this.app, args);
    return this.window;
  }

  /** Waits for the app to come back by itself after `action`. WebDriver has lost it by then, so it is ended. */
  async restarts(action) {
    const running = () =>
      Number(this.xdotool("search", "--onlyvisible", "--name", "^Sprag$", "getwindowpid"));
    const before = running();
    await action();
    const after = await until("the app has restarted", () => running() !== before && running());
    await this.window.abandon();
    this.window = undefined;
    process.kill(after);
    await until("the app has ended", () => !existsSync(`/proc/${after}/exe`));
  }

  /** Starts the app a second time, which hands the folder to the window that is open. */
  openFromShell(folder) {
    this.run(this.app, [folder]);
  }

  /** `folder` is absolute, or in the home folder. */
  project(folder) {
    return new Project(resolve(this.home, folder), this.env, this.sprag);
  }

  xdotool(...args) {
    return this.run("xdotool", args.map(String)).trim();
  }

  #xWindow(title) {
    return this.xdotool("search", "--sync", "--onlyvisible", "--name", `^${title}$`).split("\n")[0];
  }

  /** Presses keys on the real keyboard, so that the native menu sees them too. */
  press(...keys) {
    this.xdotool("windowactivate", "--sync", this.#xWindow("Sprag"), "key", ...keys);
  }

  /** Types a path into the system's file dialog that has this title. */
  async answerFileDialog(title, path) {
    this.xdotool("windowactivate", "--sync", this.#xWindow(title));
    await pause(500);
    this.xdotool("key", "ctrl+a");
    this.xdotool("type", path);
    await pause(500);
    this.xdotool("key", "Return");
  }

  async resize(width, height) {
    this.xdotool("windowsize", this.#xWindow("Sprag"), width, height);
    await until(`the page is ${width} wide`, async () => (await this.window.run(() => innerWidth)) === width);
  }

  /** Writes `STEM-{small,large}-{light,dark}.png`. */
  async photograph(stem) {
    for (const [size, width, height] of [
      ["small", 900, 600],
      ["large", 1280, 820],
    ]) {
      await this.resize(width, height);
      for (const theme of ["dark", "light"]) {
        await this.window.run((chosen) => document.documentElement.setAttribute("data-theme", chosen), theme);
        await pause(250);
        // A screenshot can be of the frame before.
        await this.window.run(
          () => new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn))),
        );
        await this.window.screenshot(`${stem}-${size}-${theme}.png`);
      }
    }
  }

  /** Drags a path from another program's window and lets go over the app. */
  async drop(path) {
    const source = this.spawn("/usr/bin/python3", [beside("drag.py"), path]);
    const [from, to] = [this.#xWindow("Files"), this.#xWindow("Sprag")];
    this.xdotool("windowactivate", "--sync", from, "mousemove", "--window", from, 40, 40, "mousedown", 1);
    const route = [
      [from, 55, 55],
      [from, 75, 75],
      [to, 600, 300],
      [to, 620, 320],
    ];
    for (const [window, x, y] of route) {
      await pause(150);
      this.xdotool("mousemove", "--window", window, x, y);
    }
    await this.window.sees("Drop to open");
    this.xdotool("mouseup", 1);
    await once(source, "exit");
  }

  async stop() {
    try {
      await this.window?.close();
    } finally {
      for (const child of this.#children.reverse()) {
        if (child.exitCode !== null || child.signalCode !== null) continue;
        process.kill(-child.pid);
        await once(child, "exit");
      }
      rmSync(this.home, { recursive: true, force: true, maxRetries: 5 });
    }
  }
}

async function firstLine(child) {
  const ended = once(child, "exit").then(() => [undefined]);
  const [line] = await Promise.race([once(child.stdout, "data"), ended]);
  if (!line) throw new Error(`${child.spawnfile} ended at once; set SPRAG_TEST_LOG=1 to see why`);
  return String(line).trim();
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
