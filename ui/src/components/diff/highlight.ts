import { common, createLowlight } from "lowlight";

export interface Token {
  text: string;
  /** The highlighter's class, such as `hljs-keyword`. */
  kind?: string;
  /** Part of what differs between a removed line and the line that replaces it. */
  changed?: boolean;
}

type Node = ReturnType<typeof lowlight.highlight>["children"][number];

const lowlight = createLowlight(common);
lowlight.registerAlias({ xml: ["svelte", "vue"] });

/** Past this, the text is generated or minified, and some grammars take quadratic time on it. */
const LONGEST_HIGHLIGHTED_LINE = 500;

/** The tokens of each line. Lines are read together, so that a string or comment can span several. */
export function highlight(path: string, lines: string[]): Token[][] {
  const language = path.split(/[./]/).at(-1) ?? "";
  if (!lowlight.registered(language) || lines.some(({ length }) => length > LONGEST_HIGHLIGHTED_LINE)) {
    return lines.map((text) => [{ text }]);
  }
  const tokens: Token[][] = [[]];
  const visit = (node: Node, kind?: string) => {
    if (node.type === "element") {
      const own = node.properties.className;
      for (const child of node.children) visit(child, Array.isArray(own) ? String(own[0]) : kind);
    } else if (node.type === "text") {
      node.value.split("\n").forEach((text, index) => {
        if (index > 0) tokens.push([]);
        if (text) tokens.at(-1)?.push({ text, kind });
      });
    }
  };
  for (const node of lowlight.highlight(language, lines.join("\n")).children) visit(node);
  return tokens;
}

/** Marks what `tokens` does not share with `other` at either end, unless the two have little in common. */
export function markChange(tokens: Token[], other: string): Token[] {
  const words = (line: string) => line.match(/[\p{L}\p{N}_]+|./gsu) ?? [];
  const text = tokens.map((token) => token.text).join("");
  const [ours, theirs] = [words(text), words(other)];
  let [from, to] = [0, text.length];
  while (ours.length && ours.at(-1) === theirs.at(-1)) to -= (theirs.pop() && ours.pop()?.length) || 0;
  for (const [index, word] of ours.entries()) {
    if (word !== theirs[index]) break;
    from += word.length;
  }
  if (to - from > text.trim().length * 0.7) return tokens;

  let offset = 0;
  return tokens.flatMap(({ text, kind }) => {
    const [start, end] = [Math.max(from - offset, 0), Math.max(to - offset, 0)];
    offset += text.length;
    const parts = [text.slice(0, start), text.slice(start, end), text.slice(end)];
    return parts
      .map((part, index) => ({ text: part, kind, changed: index === 1 }))
      .filter((part) => part.text);
  });
}

/** Spells out the characters that can make code read differently from how it runs. */
export const reveal = (text: string) =>
  text.replace(
    /(?![\t\u200c\u200d])[\p{Cc}\p{Cf}]/gu,
    (hidden) => `‹U+${hidden.codePointAt(0)?.toString(16).toUpperCase().padStart(4, "0")}›`,
  );
