// What the weakening report adds to `complete`: 20 changed test files against 20 changed text files,
// which it does not read, in a repository of 5,000 files.

import { appendFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { execute, figure, machine, race, sprag, table } from "./timing.mjs";

const world = mkdtempSync(join(tmpdir(), "sprag-weakening-"));
const env = { PATH: process.env.PATH, HOME: world };
const range = (length) => Array.from({ length }, (_, index) => index);
const test = (n) => `
def test_total_${n}():
    cart = Cart(prices=[${n}, 20], discount=10)
    cart.add("tea", ${n})
    assert cart.total() == ${n * 2 + 18}
    assert "tea" in cart.names()
`;

function contender(name, ending) {
  const options = { cwd: join(world, name), env };
  const file = (n) => join(options.cwd, "tests", `${n % 50}`, `test_${n}${ending}`);
  for (const n of range(50)) mkdirSync(join(options.cwd, "tests", `${n}`), { recursive: true });
  for (const n of range(5000)) writeFileSync(file(n), n < 20 ? range(50).map(test).join("\n") : test(n));
  writeFileSync(join(options.cwd, "plan.md"), "## Product\nA shop.\n\n## Current Stage\nTiny MVP\n");
  writeFileSync(join(options.cwd, "sprag.toml"), '[[gate]]\nname = "gate"\ncommand = ["true"]\n');
  execute(["git", "init", "--quiet"], options);
  execute([sprag, "init"], options);
  execute(["git", "add", "--all"], options);
  execute(
    ["git", "-c", "user.name=Bench", "-c", "user.email=b@example.com", "commit", "-qm", "Start"],
    options,
  );
  let round = 50;
  const prepare = () => {
    execute([sprag, "run", "Add tests"], options);
    round += 1;
    for (const n of range(20)) appendFileSync(file(n), test(round));
  };
  return { name, argv: [sprag, "complete"], options, prepare };
}

const { tests, text } = race([contender("tests", ".py"), contender("text", ".txt")], { runs: 15 });
const row = [figure(tests.ms), figure(text.ms), figure(tests.ms - text.ms)];
console.log(table(["20 test files of 350 lines", "20 text files", "The report adds"], [row], 0));
console.log(`\nMedians of \`complete\` in ms, on ${machine()}`);
rmSync(world, { recursive: true });
