import type { DiffLine, FileDiff, Omission } from "$lib/backend";
import { plural } from "$lib/format";
import { highlight, markChange, type Token } from "./highlight";

/** One row of the virtual list. A line's tokens are worked out when it first scrolls into view. */
export type Row = { key: string; file: FileDiff } & (
  | { kind: "header" | "end" }
  | { kind: "note"; text: string }
  | { kind: "line"; line: DiffLine; tokens: () => Token[] }
);

/** Lines highlighted at once: few enough to fit in a frame, enough for most strings and comments. */
const BATCH = 120;

const omissions: Record<Omission, string> = {
  binary: "A binary file.",
  "too-large": "Over 1 MiB, so it is not shown.",
  unavailable: "One side can no longer be read.",
  "over-limit": "Not shown, because the diff is too long. Read this file in your editor.",
};

export function rowsOf(file: FileDiff, folded: boolean): Row[] {
  const rows: Row[] = [{ key: `${file.path}:header`, file, kind: "header" }];
  const note = (text: string) => rows.push({ key: `${file.path}:${rows.length}`, file, kind: "note", text });
  if (!folded) {
    if (file.againstCommit) note("The earlier version is lost, so this compares with the one in its commit.");
    if (file.omitted) note(omissions[file.omitted]);
    else if (file.hunks.length === 0) note("No lines differ: the file is empty, or only its mode changed.");

    let shownUpTo = 0;
    for (const { lines } of file.hunks) {
      const skipped = (lines.find((line) => line.newNumber)?.newNumber ?? 0) - shownUpTo - 1;
      if (skipped > 0) note(plural(skipped, "unchanged line"));
      shownUpTo = lines.findLast((line) => line.newNumber)?.newNumber ?? shownUpTo;

      const batches: Token[][][] = [];
      lines.forEach((line, index) => {
        const batch = Math.floor(index / BATCH);
        const tokens = () => {
          batches[batch] ??= tokenize(file.path, lines.slice(batch * BATCH, (batch + 1) * BATCH));
          return batches[batch][index % BATCH] ?? [];
        };
        rows.push({ key: `${file.path}:${rows.length}`, file, kind: "line", line, tokens });
      });
    }
  }
  rows.push({ key: `${file.path}:end`, file, kind: "end" });
  return rows;
}

/** Each side is highlighted as the program that it was or is, then the two are woven together again. */
function tokenize(path: string, lines: DiffLine[]): Token[][] {
  const tokens = new Map<DiffLine, Token[]>();
  for (const [own, other] of [
    ["removed", "added"],
    ["added", "removed"],
  ]) {
    if (own === "removed" && !lines.some(({ kind }) => kind === own)) continue;
    const side = lines.filter(({ kind }) => kind !== other);
    const highlighted = highlight(
      path,
      side.map(({ text }) => text),
    );
    for (const [index, line] of side.entries()) tokens.set(line, highlighted[index] ?? []);
  }
  const counterparts = replacements(lines);
  return lines.map((line) => {
    const counterpart = counterparts.get(line);
    const own = tokens.get(line) ?? [];
    return counterpart ? markChange(own, counterpart.text) : own;
  });
}

/** Pairs the lines wherever some were replaced by just as many. */
function replacements(lines: DiffLine[]): Map<DiffLine, DiffLine> {
  const pairs = new Map<DiffLine, DiffLine>();
  const shape = lines.map(({ kind }) => kind[0]).join("");
  for (const { 1: removed = "", 2: added = "", index } of shape.matchAll(/(r+)(a+)/g)) {
    for (let offset = 0; removed.length === added.length && offset < added.length; offset++) {
      const [before, after] = [lines[index + offset], lines[index + removed.length + offset]];
      if (before && after) pairs.set(before, after).set(after, before);
    }
  }
  return pairs;
}
