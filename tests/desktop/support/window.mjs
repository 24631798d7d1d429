import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { PATIENCE, until } from "./until.mjs";

/** WebDriver's code for that key. It drops a plain line break. */
const ENTER = "\uE007";

async function request(method, url, body) {
  const response = await fetch(url, {
    method,
    body: body && JSON.stringify(body),
    signal: AbortSignal.timeout(PATIENCE),
  });
  const { value } = await response.json();
  if (!response.ok) throw new Error(`${value.error}: ${value.message}`);
  return value;
}

/** Runs in the page: the control that a person would call `name`, in the dialog if one is open. */
function control(selector, name) {
  const scope = [...document.querySelectorAll("[role=dialog], [role=menu]")].at(-1) ?? document;
  const label = (element) =>
    (element.getAttribute("aria-label") ?? (element.labels?.[0] ?? element).innerText).trim();
  const usable = [...scope.querySelectorAll(selector)].filter((element) => !element.disabled);
  return (
    usable.find((element) => label(element).split("\n")[0] === name) ??
    usable.find((element) => label(element).includes(name))
  );
}

/** The app's real window, driven over WebDriver by the words that a person sees. */
export class Window {
  #session;

  static async open(driver, binary, args) {
    const capabilities = { alwaysMatch: { "webkitgtk:browserOptions": { binary, args } } };
    const { sessionId } = await request("POST", `${driver}/session`, { capabilities });
    const window = new Window();
    window.#session = `${driver}/session/${sessionId}`;
    await window.sees("Inbox");
    await window.run(() => {
      globalThis.faults = [];
      addEventListener("error", ({ message }) => message.includes("ResizeObserver") || faults.push(message));
      addEventListener("unhandledrejection", ({ reason }) => faults.push(String(reason?.message ?? reason)));
      addEventListener("securitypolicyviolation", (event) => faults.push(`CSP: ${event.violatedDirective}`));
    });
    return window;
  }

  /** Calls a function in the page and returns its result, awaited. */
  run(script, ...args) {
    return request("POST", `${this.#session}/execute/sync`, {
      script: `return (${script})(...arguments)`,
      args,
    });
  }

  text(selector = "body") {
    return this.run((within) => document.querySelector(within)?.innerText ?? "", selector);
  }

  async sees(words, selector) {
    await this.#until(`the window shows "${words}"`, async () => (await this.text(selector)).includes(words));
  }

  async losesSightOf(words, selector) {
    await this.#until(`"${words}" is gone`, async () => !(await this.text(selector)).includes(words));
  }

  click(name, selector = "button, [role=option], [role=menuitem]") {
    return this.#use(selector, name, [["click", {}]]);
  }

  async canClick(name) {
    return Boolean(await this.run(control, "button", name));
  }

  type(name, text) {
    return this.#use("input, textarea", name, [
      ["clear", {}],
      ["value", { text: text.replaceAll("\n", ENTER) }],
    ]);
  }

  async screenshot(file) {
    writeFileSync(file, await request("GET", `${this.#session}/screenshot`), "base64");
  }

  /** Fails if the page threw, or broke its content security policy, while it was open. */
  async close() {
    const faults = await this.run(() => globalThis.faults);
    await request("DELETE", this.#session);
    assert.deepEqual(faults, []);
  }

  /** Ends the session of an app that has gone, of which the driver may have heard already. */
  abandon() {
    return request("DELETE", this.#session).catch(() => {});
  }

  #use(selector, name, steps) {
    return this.#until(`"${name}" can be used`, async () => {
      const element = await this.run(control, selector, name);
      if (!element) return false;
      for (const [step, body] of steps) {
        await request("POST", `${this.#session}/element/${Object.values(element)[0]}/${step}`, body);
      }
      return true;
    });
  }

  async #until(expectation, attempt) {
    try {
      await until(expectation, attempt);
    } catch (error) {
      throw new Error(`${error.message}. It shows:\n${await this.text()}`, { cause: error.cause });
    }
  }
}
