//! The fixtures are the output of real tools on small projects; `docs/parsers.md` lists the versions.

const ZERO: Option<(u32, u32, u32)> = Some((0, 0, 0));

/// A fixture, its counts as (ran, failed, skipped), and how each finding begins.
pub type Case = (&'static str, Option<(u32, u32, u32)>, &'static [&'static str]);

const RUST_SUM: &str =
    "src/lib.rs:13:9 test failed: tests::bad_sum: assertion `left == right` failed left: 3 right: 4";
const RUST_RESULT: &str = "test failed: tests::bad_result: Error: \"no stock\"";
const PYTEST: &[&str] = &[
    "cart.py:6 test failed: CartTest.test_bad_mean: ZeroDivisionError: division by zero",
    "tests/test_cart.py:11 test failed: CartTest.test_bad_sum: AssertionError: 3 != 4",
];
const UNITTEST: &[&str] = &[
    "cart.py:6 test failed: test_bad_mean: ZeroDivisionError: division by zero",
    "tests/test_cart.py:11 test failed: test_bad_sum: AssertionError: 3 != 4",
];
const RUFF: &[&str] =
    &["cart.py:1:8 [F401] `os` imported but unused", "cart.py:9:12 [F821] Undefined name `totl`"];
const GO_BAD: &str = "cart_test.go:11 test failed: TestBad/one: got 1, want 2";
const GO: &[&str] =
    &[GO_BAD, "cart/cart.go:4 test failed: TestPanic: panic: runtime error: index out of range"];
const JS_SUITE: &[&str] =
    &["cart.test.js:8:12 test failed: cart > bad sum: ", "cart.js:2:17 test failed: cart > bad input: "];
const MEMBER: &[&str] = &[
    "packages/web/cart.test.js:8:12 test failed: cart > bad sum: ",
    "packages/web/cart.js:2:17 test failed: cart > bad input: ",
];
const NODE: &[&str] = &["cart.test.js:8:12 test failed: bad sum: ", "cart.js:2:17 test failed: bad input: "];
const NODE_BROKEN: &[&str] =
    &["cart.js:1 SyntaxError: Unexpected token ';'", "cart.test.js:1:1 test failed: "];
const TSC: &[&str] =
    &["cart.ts:1:7 [TS2322] Type 'string' is not", "cart.ts:2:21 [TS2552] Cannot find name 'totl'."];
const ESLINT: &[&str] = &[
    "cart.js:2:1 [no-debugger] Unexpected 'debugger' statement",
    "cart.js:1:5 [no-unused-vars] 'unused' is",
];

#[rustfmt::skip]
pub const CASES: &[Case] = &[
    ("biome", None, &["cart.js:2:1 [lint/suspicious/noDebugger] This is an", "cart.js:1:1 [lint/style/useConst]", "cart.js:1:5 "]),
    ("biome-format", None, &["cart.ts:1 [format] not formatted"]),
    ("bun-broken", Some((1, 1, 0)), &[]),
    ("bun-fail", Some((3, 2, 1)), &["cart.test.js:8 test failed: cart > bad sum", "cart.test.js:11 test failed: cart > bad input"]),
    ("bun-pass", Some((1, 0, 0)), &[]),
    ("bun-skipped", Some((0, 0, 1)), &[]),
    ("bun-zero", ZERO, &[]),
    ("cargo-clippy", None, &["src/lib.rs:2:9 unused variable", "src/lib.rs:3:5 [clippy::len_zero] length comparison to zero"]),
    ("cargo-error", None, &["src/lib.rs:7:5 [E0308] mismatched types", "src/lib.rs:2:9 unused variable"]),
    ("cargo-fmt", None, &["src/lib.rs:1 [rustfmt] not formatted"]),
    ("cargo-short", None, &["src/lib.rs:7:5 [E0308] mismatched types", "src/lib.rs:2:9 unused variable"]),
    ("cargo-test-doc", Some((1, 1, 0)), &["src/lib.rs:1 test failed: src/lib.rs - one (line 1): assertion"]),
    ("cargo-test-fail", Some((3, 2, 1)), &[RUST_RESULT, RUST_SUM]),
    ("cargo-test-harness", None, &[]),
    ("cargo-test-pass", Some((1, 0, 0)), &[]),
    ("cargo-test-quiet", Some((3, 2, 1)), &[RUST_RESULT, RUST_SUM]),
    ("cargo-test-skipped", Some((0, 0, 1)), &[]),
    ("cargo-test-zero", ZERO, &[]),
    ("deno-check", None, &["cart.ts:1:7 [TS2322] Type 'string'"]),
    ("deno-fail", Some((2, 1, 1)), &["cart_test.js:3:9 test failed: bad sum: Error: 3 is not 4"]),
    ("deno-lint", None, &["cart.ts:1:7 [no-unused-vars] `total` is never used"]),
    ("deno-pass", Some((1, 0, 0)), &[]),
    ("deno-zero", ZERO, &[]),
    ("eslint", None, ESLINT),
    ("eslint-json", None, ESLINT),
    ("fast-check", None, &["fast-check: counterexample [5], replay with { seed: 7, path: \"0:1:0"]),
    ("gcc", None, &["cart.c:1:25 ‘totl’ undeclared"]),
    ("go-broken", None, &["cart/cart.go:4:9 undefined: price"]),
    ("go-cover-zero", ZERO, &[]),
    ("go-fail", Some((2, 2, 0)), GO),
    ("go-json", Some((3, 1, 1)), &[GO_BAD]),
    ("go-pass", Some((1, 0, 0)), &[]),
    ("go-skipped", Some((0, 0, 1)), &[]),
    ("go-verbose-fail", Some((4, 2, 1)), GO),
    ("go-verbose-pass", Some((1, 0, 0)), &[]),
    ("go-vet", None, &["util/util.go:5:27 fmt.Printf format %d"]),
    ("go-vet-broken", None, &["cart/cart.go:4:9 undefined: price"]),
    ("go-zero", ZERO, &[]),
    ("jest-broken", ZERO, &["cart.js:1 SyntaxError: Unexpected token"]),
    ("jest-fail", Some((3, 2, 1)), &["cart.test.js:8:12 test failed: cart › bad sum: assert.", "cart.js:2:17 test failed: cart › bad input: TypeError"]),
    ("jest-pass", Some((1, 0, 3)), &[]),
    ("jest-skipped", Some((0, 0, 4)), &[]),
    ("jest-zero", ZERO, &[]),
    ("junit-pytest", Some((3, 2, 1)), UNITTEST),
    ("junit-vitest", Some((3, 2, 1)), JS_SUITE),
    ("mocha-fail", Some((3, 2, 1)), JS_SUITE),
    ("mocha-pass", Some((1, 0, 0)), &[]),
    ("mocha-zero", ZERO, &[]),
    ("mypy", None, &["cart.py:5 [return-value] Incompatible return", "cart.py:9 [name-defined] Name \"totl\""]),
    ("nextest-fail", Some((3, 2, 1)), &[RUST_RESULT, RUST_SUM]),
    ("nextest-pass", Some((1, 0, 3)), &[]),
    ("nextest-zero", Some((0, 0, 4)), &[]),
    ("node-spec-broken", Some((1, 1, 0)), NODE_BROKEN),
    ("node-spec-fail", Some((3, 2, 1)), NODE),
    ("node-spec-nomatch", Some((1, 0, 0)), &[]),
    ("node-spec-pass", Some((1, 0, 0)), &[]),
    ("node-spec-zero", ZERO, &[]),
    ("node-tap-broken", Some((1, 1, 0)), NODE_BROKEN),
    ("node-tap-fail", Some((3, 2, 1)), NODE),
    ("node-tap-pass", Some((1, 0, 3)), &[]),
    ("node-tap-zero", ZERO, &[]),
    ("pnpm-recursive", Some((4, 2, 4)), MEMBER),
    ("pytest-broken", None, &["cart.py:1 test failed: collecting tests/test_cart.py: SyntaxError: '(' was never closed"]),
    ("pytest-collect", ZERO, &[]),
    ("pytest-fail", Some((3, 2, 1)), PYTEST),
    ("pytest-no-traceback", Some((3, 2, 1)), &["tests/test_cart.py test failed: CartTest::test_bad_mean: Zero", "tests/test_cart.py test failed: CartTest::test_bad_sum"]),
    ("pytest-none", ZERO, &[]),
    ("pytest-pass", Some((1, 0, 0)), &[]),
    ("pytest-short", Some((3, 2, 1)), PYTEST),
    ("pytest-silent", Some((0, 0, 1)), &[]),
    ("pytest-skipped", Some((0, 0, 1)), &[]),
    ("pytest-subtests", Some((1, 0, 3)), &[]),
    ("pytest-zero", ZERO, &[]),
    ("python-crash", None, &[]),
    ("ruff-concise", None, RUFF),
    ("ruff-format", None, &["cart.py:9:25 [unformatted] File would be reformatted"]),
    ("ruff-full", None, RUFF),
    ("ruff-syntax", None, &["cart.py:1:19 [invalid-syntax] unexpected EOF"]),
    ("sarif-ruff", None, RUFF),
    ("tap-tape", Some((2, 1, 1)), &["cart.test.js:4:5 test failed: bad sum"]),
    ("tsc", None, TSC),
    ("tsc-pretty", None, TSC),
    ("turbo", Some((4, 2, 4)), MEMBER),
    ("unittest-broken", Some((1, 1, 0)), &["cart.py:1 test failed: tests.test_cart: SyntaxError: '(' was never closed"]),
    ("unittest-class-skipped", Some((0, 0, 1)), &[]),
    ("unittest-fail", Some((3, 2, 1)), UNITTEST),
    ("unittest-pass", Some((1, 0, 0)), &[]),
    ("unittest-skipped", Some((0, 0, 1)), &[]),
    ("unittest-zero", ZERO, &[]),
    ("vitest-broken", ZERO, &["cart.js:1:0 test failed: cart.test.js: Error: Failed to parse source"]),
    ("vitest-fail", Some((3, 2, 1)), JS_SUITE),
    ("vitest-pass", Some((1, 0, 3)), &[]),
    ("vitest-skipped", Some((0, 0, 4)), &[]),
    ("vitest-zero", ZERO, &[]),
];
