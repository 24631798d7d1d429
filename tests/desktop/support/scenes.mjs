/** Projects in the states that tests and screenshots need. Each is reached by really running `sprag`. */

export const PASSPHRASE = "correct horse";

/** Answers the dialog that opens the first time that the person signs. */
export async function createKey(window) {
  await window.type("Passphrase", PASSPHRASE);
  await window.type("Once more", PASSPHRASE);
  await window.click("Create key");
}

const PLAN = `# Product Plan

## Product
The prices and totals behind a small web shop.

## Target Users
The shop's checkout page.

## Non-goals
- Payments.

## Current Stage
Tiny MVP
`;

const CART = `def total(prices, discount=0):
    """The sum to pay, in cents."""
    return round(sum(prices) * (1 - discount))
`;

const TESTS = `import unittest

from cart import total


class CartTest(unittest.TestCase):
    def test_adds_prices(self):
        self.assertEqual(total([150, 250]), 400)

    def test_takes_a_discount(self):
        self.assertEqual(total([1000], discount=0.1), 900)
`;

/** A folder with code and tests, not yet a project. */
export function shop(desktop, name = "shop-api") {
  const project = desktop.project(name).write({
    "plan.md": PLAN,
    "cart.py": CART,
    "test_cart.py": TESTS,
    ".gitignore": "__pycache__/\n*.local\n",
  });
  return Object.assign(project, {
    /** Proves the first stage, and gives the request to leave it. */
    askToAdvance(...proof) {
      project.sprag(
        "verify",
        "--axis",
        "core_ux",
        "--",
        ...(proof.length ? proof : ["python3", "-m", "unittest"]),
      );
      project.sprag(
        "verify",
        "--axis",
        "validation_coverage",
        "--",
        "python3",
        "-m",
        "unittest",
        "test_cart",
      );
      project.sprag("review", "product_completeness", "Totals and discounts work as the plan says.");
      return project.spragExits(4, "advance").request;
    },
    /** Skips a test in the course of a packet, and gives the request for a waiver. */
    weaken() {
      project.sprag("run", "Cap discounts at 5 percent", "--check", "grep -q 0.05 cart.py");
      project.write({
        "cart.py": CART.replace("(1 - discount)", "(1 - min(discount, 0.05))"),
        "test_cart.py": TESTS.replace(
          "    def test_takes",
          '    @unittest.skip("flaky")\n    def test_takes',
        ),
      });
      return project.spragExits(4, "complete").request;
    },
  });
}

const tests = (name, body) => `import tempfile
import unittest

from notes.store import Store


class ${name}(unittest.TestCase):
    def test_it(self):
        with tempfile.TemporaryDirectory() as folder:
            path = f"{folder}/notes.txt"
${body.map((line) => `            ${line}\n`).join("")}`;

/** Takes the demo on from its first approval: one more packet done, one in the middle, and a question. */
export function keepWorking(demo) {
  const unittest = (module) => ["python3", "-m", "unittest", `tests.test_${module}`];
  const store = demo.read("notes/store.py");
  demo.sprag("run", "Keep notes across a restart", "--check", unittest("restart").join(" "));
  demo.write({
    "tests/test_restart.py": tests("RestartTest", [
      'Store(path).add("buy milk")',
      'self.assertEqual(Store(path).all(), ["buy milk"])',
    ]),
  });
  demo.sprag("complete");
  demo.sprag("verify", "--axis", "persistence", "--", ...unittest("restart"));

  const checks = ["delete", "bad_number"].flatMap((module) => ["--check", unittest(module).join(" ")]);
  demo.sprag("run", "Delete a note by its number", ...checks, "--auto", "--until", "beta");
  demo.write({
    "notes/store.py": `${store}
    def delete(self, number):
        notes = self.all()
        del notes[number - 1]
        self.path.write_text("".join(note + "\\n" for note in notes), encoding="utf-8")
`,
    "tests/test_delete.py": tests("DeleteTest", [
      'Store(path).add("buy milk")',
      "Store(path).delete(1)",
      "self.assertEqual(Store(path).all(), [])",
    ]),
    "tests/test_bad_number.py": tests("BadNumberTest", [
      'Store(path).add("buy milk")',
      "self.assertRaises(ValueError, Store(path).delete, 0)",
    ]),
  });
  demo.sprag("note", "decision", "Notes are numbered from 1, as the list shows them");
  demo.sprag("loop", "open", "Should a deleted note go to a bin first?", "--due", "yesterday");
  demo.spragExits(1, "check");
  demo.sprag("verify", "--axis", "core_ux", "--", ...unittest("cli"));
  demo.sprag("verify", "--", ...unittest("delete"));
  demo.spragExits(1, "verify", "--", ...unittest("bad_number"));
}

/** 10,000 lines of Python in twenty files. */
export function largeChange() {
  const rule = (file, number) =>
    `def price_${file}_${number}(cents, code="SAVE${number}"):  # Rule ${number}\n    return round(cents * 0.${number + 1})\n`;
  const text = (file) => Array.from({ length: 250 }, (_, number) => rule(file, number)).join("");
  return Object.fromEntries(
    Array.from({ length: 20 }, (_, file) => [`rules/part_${String(file).padStart(2, "0")}.py`, text(file)]),
  );
}
