// The same projects go through hyperfixer and through Sprag. `fixes` holds every case in which they
// are meant to differ, with both answers; docs/from-hyperfixer.md gives the reasons.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { built, root } from "../../scripts/run.mjs";

const programs = {
  hyperfixer: [process.execPath, join(root, "node_modules/hyperfixer/dist/cli.js")],
  sprag: [built("sprag")],
};

class Project {
  constructor(tool) {
    this.tool = tool;
    this.root = mkdtempSync(join(tmpdir(), "sprag-differential-"));
    this.env = { PATH: process.env.PATH, HOME: this.root, GIT_CONFIG_NOSYSTEM: "1" };
    this.answers = [];
    this.write("src/a.txt", "good");
  }

  write(name, text) {
    mkdirSync(dirname(join(this.root, name)), { recursive: true });
    writeFileSync(join(this.root, name), text);
  }

  configure(gates, rest = {}) {
    this.write("hyperfixer.config.json", JSON.stringify({ gates, ...rest }));
  }

  spawn(program, ...args) {
    return spawnSync(program, args, { cwd: this.root, env: this.env, encoding: "utf8" });
  }

  commit() {
    this.write(".gitignore", ".hyperfixer\n");
    const line = "git init -q && git add . && git -c user.name=a -c user.email=a@example.com commit -qm a";
    assert.equal(this.spawn("sh", "-c", line).status, 0);
  }

  call(verb, ...flags) {
    const name = verb === "check" && this.tool === "hyperfixer" ? "run" : verb;
    const { status, stdout } = this.spawn(...programs[this.tool], name, ...flags);
    if (verb === "hint") return this.answers.push({ status, hint: plain(stdout) });
    const verdict = JSON.parse(stdout || "{}");
    this.answers.push({ status, ...(verdict.gates && comparable(verdict)) });
  }

  check(...flags) {
    this.call("check", "--json", ...flags);
  }
}

// Each runtime has its own words for a missing program.
const plain = (text) => text?.replace(/(command failed to start).*/, "$1");

function comparable({ ok, failedGate, hint, filteredGates, gates }) {
  const results = gates.map(({ gate, status, exitCode, findings, findingsTotal, note, cached }) => {
    return { gate, status, exitCode, findings, findingsTotal, note: plain(note), cached };
  });
  return { ok, failedGate, hint: plain(hint), filteredGates, results };
}

function play(tool, script) {
  const project = new Project(tool);
  try {
    script(project);
    return project.answers;
  } finally {
    rmSync(project.root, { recursive: true });
  }
}

const gate = (name, cost, line, rest = {}) => ({ name, cost, command: ["sh", "-c", line], ...rest });
const missing = (name, rest = {}) => ({ name, cost: 1, command: ["no-such-tool"], ...rest });
const reads = gate("reads", 1, "! grep -rq bad src", { inputs: ["src/**"] });
const ladder = [gate("c", 30, "true"), gate("a", 1, "true"), gate("b", 10, "exit 7"), gate("d", 10, "true")];

const once =
  (gates, ...flags) =>
  (project) => {
    project.configure(gates);
    project.check(...flags);
    project.call("hint");
  };

const printing = (parser, output) => (project) => {
  project.write("output", output);
  once([gate("g", 1, "cat output; exit 1", { parser })])(project);
};

const same = {
  "cost order and fail-fast": once(ladder),
  "--no-fail-fast": once(ladder, "--no-fail-fast"),
  "--max-cost is inclusive": once(ladder, "--max-cost", "1"),
  "--max-cost below every gate": once(ladder, "--max-cost", "0.5"),
  "--only": once(ladder, "--only", "d, c"),
  "--only wakes a disabled gate": once([gate("a", 1, "false", { enabled: false })], "--only", "a"),
  "--only with an unknown name": once(ladder, "--only", "z"),
  "--config that is missing": once(ladder, "--config", "other.json"),
  "--changed outside git": once(ladder, "--changed"),
  "an unknown flag": once(ladder, "--frobnicate"),
  "no gates": once([]),
  "a disabled gate": once([gate("a", 1, "false", { enabled: false }), gate("b", 2, "true")]),
  "a gate without a command": once([{ name: "a", cost: 1 }]),
  "unknown keys": once([gate("a", 1, "true", { owner: "platform team" })]),
  "a repeated name": once([gate("a", 1, "true"), gate("a", 2, "true")]),
  "a missing cost": once([{ name: "a", command: ["true"] }]),
  "a missing program": once([missing("a")]),
  "a missing optional program": once([missing("a", { optional: true }), gate("b", 2, "true")]),
  "only a missing optional program": once([missing("a", { optional: true })]),
  "a failing optional gate": once([gate("a", 1, "false", { optional: true })]),
  "a timeout": once([gate("a", 1, "sleep 60", { timeoutMs: 50 })]),
  "a signal": once([gate("a", 1, "kill -SEGV $$")]),
  "a failure before a breakdown": once([gate("a", 1, "false"), missing("b")]),
  "a breakdown before a failure": once([missing("a"), gate("b", 1, "false")]),
  "a program's own 127": once([gate("a", 1, "exit 127")]),
  "closed stdin": once([gate("a", 1, "cat")]),
  "findings never decide": once([gate("a", 1, `echo '[{"message":"m"}]'`, { parser: "findings-json" })]),
  tsc: printing("tsc", "src/a.ts(3,9): error TS2304: No name 'x'.\nerror TS5023: Unknown option.\n"),
  "bun-test": printing(
    "bun-test",
    "error: no\n      at <anonymous> (a.test.ts:8:3)\n(fail) cart > sums [2ms]\n",
  ),
  "fast-check": printing(
    "fast-check",
    '{ seed: -5, path: "1:2", endOnFailure: true }\nCounterexample: [0]\n',
  ),
  "eslint-json": printing(
    "eslint-json",
    JSON.stringify([
      {
        filePath: "a.js",
        messages: [
          { message: "Odd", ruleId: "w", severity: 1, line: 4, column: 1 },
          { message: "Bad", ruleId: "r", severity: 2, line: 9, column: 2 },
        ],
      },
    ]),
  ),
  "findings-json amid noise": printing(
    "findings-json",
    'a [b]\n{"findings":[{"message":"m","file":"f"}]}\nend',
  ),
  "over a thousand findings": printing("findings-json", JSON.stringify(Array(1002).fill({ message: "m" }))),
  "a script without a #! line"(project) {
    project.write("check", "exit 5\n");
    chmodSync(join(project.root, "check"), 0o755);
    once([{ name: "a", cost: 1, command: ["./check"] }])(project);
  },
  "the cache"(project) {
    project.configure([reads]);
    for (const text of ["good", "good", "bad", "bad", "mended"]) {
      project.write("src/a.txt", text);
      project.check();
    }
    project.check("--no-cache");
  },
  "outDir and --out-dir"(project) {
    project.configure([reads], { outDir: "reports" });
    project.check();
    project.check("--out-dir", "other");
    for (const folder of ["reports", "other"]) {
      project.answers.push(comparable(JSON.parse(readFileSync(join(project.root, folder, "verdict.json")))));
    }
  },
  "failFast off"(project) {
    project.configure(ladder, { failFast: false });
    project.check();
  },
  "a lock whose holder lives, and one whose holder is dead"(project) {
    project.configure([reads]);
    for (const pid of [process.pid, project.spawn("true").pid]) {
      project.write(".hyperfixer/lock", JSON.stringify({ pid, at: Date.now(), nonce: "n" }));
      project.check();
    }
  },
  "{changed}"(project) {
    const command = ["sh", "-c", `printf '[{"message":"%s"}]' "$*"; false`, "sh", "{changed}"];
    project.configure([{ name: "a", cost: 1, command, parser: "findings-json" }]);
    project.commit();
    project.check("--changed");
    project.write("src/a.txt", "edited");
    project.write("src/é b.txt", "new");
    project.check("--changed");
  },
  fix(project) {
    const mend = { fixCommand: ["sh", "-c", "echo good > src/a.txt"] };
    project.configure([gate("first", 5, "true", { fixCommand: ["false"] }), { ...reads, ...mend }]);
    project.write("src/a.txt", "bad");
    project.call("fix", "--json");
  },
};

const afterAPass = (gates, edit) => (project) => {
  project.configure(gates);
  project.write("check.sh", 'test "$MODE" != strict');
  project.check();
  edit(project);
  project.check();
};
const script = [{ name: "a", cost: 1, command: ["sh", "check.sh"], inputs: ["src/**"] }];
const notExecutable = [gate("a", 1, 'test -z "$(find src -type f -perm -100)"', { inputs: ["src/**"] })];

// Each case is the script, then the last exit code of hyperfixer and of Sprag.
const fixes = {
  "a dotfile changes": [afterAPass([reads], (it) => it.write("src/.env", "bad")), 0, 1],
  "a mode changes": [afterAPass(notExecutable, (it) => chmodSync(join(it.root, "src/a.txt"), 0o755)), 0, 1],
  "the script changes": [afterAPass(script, (it) => it.write("check.sh", "false")), 0, 1],
  "a variable changes": [afterAPass(script, (it) => Object.assign(it.env, { MODE: "strict" })), 0, 1],
  "a file changes under a glob that hyperfixer cannot read": [
    afterAPass([{ ...reads, inputs: ["check.sh", "src"] }], (it) => it.write("src/a.txt", "bad")),
    0,
    1,
  ],
  "a file breaks during the run": [
    once([gate("a", 1, "grep -rq good src && echo bad > src/a.txt", { inputs: ["src/**"] })]),
    0,
    1,
  ],
  "no test runs": [
    once([
      gate("a", 1, "printf ' 0 pass\\n 0 fail\\nRan 0 tests across 1 file.\\n'", { parser: "bun-test" }),
    ]),
    0,
    1,
  ],
  "a key is misspelt": [once([reads, { name: "b", cost: 2, comand: ["false"] }]), 0, 2],
  "a shell misses a program": [once([gate("a", 1, "no-such-tool")]), 1, 3],
  "a child holds the output open": [once([gate("a", 1, "sleep 60 &", { timeoutMs: 1500 })]), 3, 0],
  "a verdict is stale": [
    (project) => {
      once([reads])(project);
      project.write("src/a.txt", "bad");
      project.call("hint");
    },
    0,
    2,
  ],
  "the config has a byte order mark": [
    (project) => {
      project.write("hyperfixer.config.json", `\ufeff${JSON.stringify({ gates: [reads] })}`);
      project.check();
    },
    2,
    0,
  ],
  "a changed file looks like a flag": [
    (project) => {
      project.configure([{ name: "a", cost: 1, command: ["grep", "-q", "good", "{changed}"] }]);
      project.commit();
      project.write("--version", "bad");
      project.check("--changed");
    },
    0,
    1,
  ],
};

const options = { skip: process.platform === "win32" && "the gates here are POSIX shell lines" };

for (const [name, steps] of Object.entries(same)) {
  test(`same: ${name}`, options, () => assert.deepEqual(play("sprag", steps), play("hyperfixer", steps)));
}

for (const [name, [steps, ...expected]] of Object.entries(fixes)) {
  const lastCodes = () => ["hyperfixer", "sprag"].map((tool) => play(tool, steps).at(-1).status);
  test(`fixed: ${name}`, options, () => assert.deepEqual(lastCodes(), expected));
}
