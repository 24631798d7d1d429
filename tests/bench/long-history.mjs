// Makes a repository with a long log: one packet is really worked, and its entries are repeated under new ids.

import { createHash, randomBytes } from "node:crypto";
import {
  appendFileSync,
  closeSync,
  mkdirSync,
  openSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
  writeSync,
} from "node:fs";
import { join } from "node:path";
import { execute, sprag } from "./timing.mjs";

/** A year's heavy use. */
export const ENTRIES_A_YEAR = 20_000;
const GAP_MS = (365 * 86_400_000) / ENTRIES_A_YEAR;
const PACKETS_A_COMMIT = 2;
const GATE = ["grep", "-q", "sound", "notes.txt"];

function readLog(root) {
  const log = join(root, ".sprag/log");
  const files = readdirSync(log, { recursive: true }).filter((path) => path.endsWith(".json"));
  const entries = files.map((path) => JSON.parse(readFileSync(join(log, path), "utf8")));
  return entries.toSorted((a, b) => a.height - b.height);
}

/** Works two packets. The first also sets the project up; the second's entries are the pattern. */
function work(options) {
  const { cwd } = options;
  const call = (...args) => execute([sprag, ...args], options);
  mkdirSync(cwd);
  writeFileSync(join(cwd, "plan.md"), "Product: A notebook\nMVP: Add and list notes\nNon-goals: Sync\n");
  writeFileSync(join(cwd, "sprag.toml"), `[[gate]]\nname = "sound"\ncommand = ${JSON.stringify(GATE)}\n`);
  writeFileSync(join(cwd, "notes.txt"), "sound\n");
  call("init");
  const packet = (word) => {
    call("run", `Let the notebook find ${word} by tag and by title`, "--check", `grep -q ${word} notes.txt`);
    appendFileSync(join(cwd, "notes.txt"), `${word}\n`);
    call("verify", "--axis", "core_ux", "--", ...GATE);
    call(
      "note",
      "finding",
      `Searching for ${word} reads every note, which is slow past ten thousand of them`,
    );
    call("complete");
    return readLog(cwd);
  };
  const opening = packet("first");
  return { opening, pattern: packet("topic").slice(opening.length) };
}

/** Writes a bare repository whose log has about `count` entries, the last of them a moment ago. */
export function longHistory(repository, count, env) {
  const seed = `${repository}.seed`;
  const { opening, pattern } = work({ cwd: seed, env });
  const stream = join(seed, "stream");
  const out = openSync(stream, "w");
  const data = (text) => `data ${Buffer.byteLength(text)}\n${text}\n`;
  const file = (path, text) => writeSync(out, `M 644 inline ${path}\n${data(text)}`);
  let time = Date.now() - (count + 2 * opening.length) * GAP_MS;
  const commit = () =>
    writeSync(
      out,
      `commit refs/heads/main\ncommitter Bench <bench@example.invalid> ${Math.floor(time / 1000)} +0000\n${data("Work")}`,
    );

  let [height, head] = [0, undefined];
  const tips = new Map();
  const append = (entry) => {
    time += GAP_MS;
    height += 1;
    const events = entry.events.map((event) => ({ ...event, parents: tips.get(event.subject) ?? [] }));
    const iso = new Date(time).toISOString();
    const nonce = randomBytes(8).toString("hex");
    const line = JSON.stringify({ ...entry, nonce, time: iso, height, seen: head ? [head] : [], events });
    head = createHash("sha256").update(line).digest("hex");
    for (const { subject } of events) tips.set(subject, [head]);
    file(`.sprag/log/${iso.slice(0, 10)}/${head}.json`, `${line}\n`);
  };

  commit();
  for (const path of ["plan.md", "sprag.toml", "notes.txt", ".sprag/.gitignore", ".sprag/.gitattributes"]) {
    file(path, readFileSync(join(seed, path), "utf8"));
  }
  opening.forEach(append);
  const ids = new Set(pattern.flatMap(({ events }) => events.map(({ subject }) => subject)));
  ids.delete("project");
  for (let round = 0; height < count; round++) {
    if (round % PACKETS_A_COMMIT === 0) commit();
    let text = JSON.stringify(pattern).replaceAll("topic", `topic${round}`);
    for (const id of ids) text = text.replaceAll(id, id[0] + randomBytes(6).toString("hex"));
    JSON.parse(text).forEach(append);
  }
  closeSync(out);

  execute(["git", "init", "--quiet", "--bare", "--initial-branch=main", repository], { env });
  execute(["git", "fast-import", "--quiet"], {
    cwd: repository,
    env,
    stdio: [openSync(stream), "pipe", "pipe"],
  });
  rmSync(seed, { recursive: true });
}
