// `sprag check` and its peers, each set up to run the same three gates, and started by its quickest route.

import { existsSync, mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { root } from "../../scripts/run.mjs";
import { execute, sprag } from "./timing.mjs";

export const versions = { hyperfixer: "0.1.13", turbo: "2.11.19", wireit: "0.15.0" };

const gates = [
  { name: "lint", cost: 5, inputs: ["src/**", "test/**", "lint.json"] },
  { name: "typecheck", cost: 10, inputs: ["src/**/*.ts", "tsconfig.json"] },
  { name: "unit", cost: 30, inputs: ["src/**", "test/**", "package.json"] },
];

export const gateCount = gates.length;

const byGate = (entry) => Object.fromEntries(gates.map(entry));

/** The files that tell each tool about the gates. Sprag reads hyperfixer's. */
export const configs = {
  "lint.json": {},
  "tsconfig.json": {},
  "hyperfixer.config.json": { gates: gates.map((gate) => ({ ...gate, command: ["true"] })) },
  "turbo.json": { tasks: byGate(({ name, inputs }) => [name, { inputs }]) },
  "package-lock.json": { name: "bench", lockfileVersion: 3, packages: {} },
  "package.json": {
    name: "bench",
    packageManager: "npm@10.8.2",
    scripts: { ...byGate(({ name }) => [name, "true"]), check: "wireit" },
    wireit: {
      ...byGate(({ name, inputs }) => [`wireit-${name}`, { command: "true", files: inputs, output: [] }]),
      check: { dependencies: gates.map(({ name }) => `wireit-${name}`) },
    },
  },
};

/** Installs the peers into the build folder, once, and returns their `node_modules`. */
export function installPeers() {
  const folder = join(root, "target", "bench", Object.values(versions).join("-"));
  if (!existsSync(join(folder, "node_modules", ".package-lock.json"))) {
    mkdirSync(folder, { recursive: true });
    writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies: versions }));
    execute(["npm", "install", "--ignore-scripts", "--no-audit", "--no-fund"], { cwd: folder });
  }
  return join(folder, "node_modules");
}

const cachedInVerdict = (stdout) => JSON.parse(stdout).gates.filter((gate) => gate.cached).length;

/** For each tool: its command, the folder that holds its cache, and how many gates its output calls cached. */
export function tools(modules, project) {
  const [platform] = readdirSync(join(modules, "@turbo"));
  const turbo = join(modules, "@turbo", platform, "bin", "turbo");
  return [
    {
      name: "Sprag",
      argv: [sprag, "check", "--json", "--out-dir", ".verdict"],
      state: ".verdict",
      cached: cachedInVerdict,
    },
    {
      name: "hyperfixer",
      argv: [process.execPath, join(modules, "hyperfixer/dist/cli.js"), "run", "--json"],
      state: ".hyperfixer",
      cached: cachedInVerdict,
    },
    {
      name: "turbo",
      argv: [turbo, "run", ...gates.map(({ name }) => name), "--single-package", "--cache=local:rw"],
      env: { TURBO_TELEMETRY_DISABLED: "1", TURBO_NO_UPDATE_NOTIFIER: "1", DO_NOT_TRACK: "1" },
      state: ".turbo",
      cached: (stdout) => Number(/(\d+) cached, /.exec(stdout)[1]),
    },
    {
      name: "wireit",
      argv: [process.execPath, join(modules, "wireit/bin/wireit.js")],
      env: {
        npm_lifecycle_event: "check",
        npm_package_json: join(project, "package.json"),
        npm_config_user_agent: "npm/10.8.2",
      },
      state: ".wireit",
      cached: (stdout) => Number(/skipped (\d+)/.exec(stdout)[1]),
    },
  ];
}
