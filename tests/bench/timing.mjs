// Shared by the benchmarks: whole-process timing, interleaved so that a busy moment hits every program alike.

import { spawnSync } from "node:child_process";
import { cpus } from "node:os";
import { join } from "node:path";
import { root } from "../../scripts/run.mjs";

/** The release build of the command line, or the program that `SPRAG` names. */
export const sprag =
  process.env.SPRAG ?? join(process.env.CARGO_TARGET_DIR ?? join(root, "target"), "release", "sprag");

/**
 * @typedef {object} Contender
 * @property {string} name
 * @property {string[]} argv
 * @property {import("node:child_process").SpawnSyncOptions} [options]
 * @property {() => void} [prepare] Runs before each run, and is not timed.
 * @property {(stdout: string) => void} [verify] Throws unless the run did what is being measured.
 */

/** Runs a program to its end and returns what it printed. Throws if it fails. */
export function execute([program, ...args], options = {}) {
  const result = spawnSync(program, args, { encoding: "utf8", maxBuffer: 1 << 28, ...options });
  if (result.error) throw result.error;
  if (result.status !== 0) {
    throw new Error(
      `${[program, ...args].join(" ")} exited with ${result.status}\n${result.stdout}${result.stderr}`,
    );
  }
  return result.stdout;
}

/**
 * Times the contenders in turn, round after round. Each drops out after `runs` runs, or once it has used
 * `budgetMs`, so slow programs get fewer runs. Returns the median and the number of runs by name.
 *
 * @param {Contender[]} contenders
 * @returns {Record<string, { ms: number, runs: number }>}
 */
export function race(contenders, { runs = 31, budgetMs = 3000 } = {}) {
  const entries = contenders.map((contender) => ({ ...contender, times: [], spent: 0 }));
  for (let round = 0; round < runs; round++) {
    for (const entry of entries.filter(({ spent }) => spent < budgetMs)) {
      entry.prepare?.();
      const start = performance.now();
      const stdout = execute(entry.argv, entry.options);
      const elapsed = performance.now() - start;
      entry.verify?.(stdout);
      entry.times.push(elapsed);
      entry.spent += elapsed;
    }
  }
  return Object.fromEntries(
    entries.map(({ name, times }) => [name, { ms: median(times), runs: times.length }]),
  );
}

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/** One decimal below 100, none above. */
export function figure(value) {
  const digits = value < 100 ? 1 : 0;
  return value.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
}

/** A Markdown table whose first `textColumns` columns are aligned left, and the rest right. */
export function table(header, rows, textColumns = 1) {
  const rule = header.map((_, column) => (column < textColumns ? "---" : "--:"));
  return [header, rule, ...rows].map((cells) => `| ${cells.join(" | ")} |`).join("\n");
}

/** The hardware, and the floor that is part of every time: starting a program that does nothing. */
export function machine() {
  const { floor } = race([{ name: "floor", argv: ["true"] }]);
  const hardware = `${cpus().length} cores of ${cpus()[0].model.trim()}, ${process.platform}`;
  return `${hardware}, Node ${process.versions.node}. Starting \`true\` takes ${figure(floor.ms)} ms.`;
}
