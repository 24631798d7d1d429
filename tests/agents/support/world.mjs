import { execFileSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";

/** A committed project with a home of its own, and no variable of the user's but PATH. */
export class World {
  constructor(program, files = {}) {
    this.program = program;
    this.folder = realpathSync(mkdtempSync(join(tmpdir(), "sprag-agents-")));
    this.root = join(this.folder, "project");
    this.home = join(this.folder, "home");
    this.env = {
      PATH: [dirname(program), process.env.PATH].join(delimiter),
      HOME: this.home,
      SPRAG_DATA_DIR: join(this.home, "sprag"),
      GIT_CONFIG_NOSYSTEM: "1",
    };
    this.write({
      "../home/.gitconfig": "[user]\nname = Test\nemail = test@example.com\n[init]\ndefaultBranch = main\n",
      "plan.md": "Product: A notebook\nMVP: Add and list notes\nNon-goals: Sync\n",
      ...files,
    });
    this.git("init");
    this.sprag("init");
    this.commit();
  }

  write(files) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(this.root, path)), { recursive: true });
      writeFileSync(join(this.root, path), text);
    }
  }

  has(path) {
    return existsSync(join(this.root, path));
  }

  read(path) {
    return readFileSync(join(this.root, path), "utf8");
  }

  get options() {
    return { cwd: this.root, env: this.env, encoding: "utf8" };
  }

  git(...args) {
    return execFileSync("git", args, this.options);
  }

  commit() {
    this.git("add", "--all");
    this.git("commit", "--quiet", "--message", "Work");
  }

  /** Runs a command that must succeed, and gives its JSON. */
  sprag(...args) {
    return JSON.parse(execFileSync(this.program, ["--json", ...args], this.options));
  }

  remove() {
    rmSync(this.folder, { recursive: true, force: true, maxRetries: 5 });
  }
}
