//! One-line programs, as in `python -c` and `node -e`, that touch nothing of the project.

/// Names that neither read the project nor raise.
const HARMLESS: &[&str] = &[
    "pass",
    "print",
    "puts",
    "import",
    "from",
    "sys",
    "os",
    "time",
    "sleep",
    "stdout",
    "write",
    "version",
    "exit",
    "_exit",
    "quit",
    "raise",
    "SystemExit",
    "assert",
    "True",
    "None",
    "true",
    "null",
    "undefined",
    "void",
    "console",
    "log",
    "info",
    "error",
    "warn",
    "process",
    "exitCode",
];

pub(super) fn is_trivial(program: &str, arguments: &[String]) -> bool {
    let flags: &[&str] = match program {
        _ if program.starts_with("python") || program == "py" => &["-c"],
        "node" | "nodejs" | "bun" => &["-e", "--eval", "-p", "--print"],
        "deno" => &["eval"],
        "ruby" | "perl" => &["-e"],
        _ => return false,
    };
    let code = arguments.iter().skip_while(|word| word.starts_with('-') && !flags.contains(&word.as_str()));
    matches!(code.take(2).collect::<Vec<_>>()[..], [flag, code]
        if flags.contains(&flag.as_str()) && does_nothing(code))
}

/// Whether a Python or JavaScript file only prints.
pub(crate) fn is_idle_program(text: &str) -> bool {
    let code: Vec<&str> = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
    // A JavaScript import names its module with a string, and runs it.
    let imports_file = code.iter().any(|line| line.contains("import") && line.contains(['"', '\'']));
    !imports_file && does_nothing(&code.join("\n"))
}

fn does_nothing(code: &str) -> bool {
    let interpolates = ["$(", "${", "#{", "f'", "f\""].iter().any(|mark| code.contains(mark));
    !interpolates && without_strings(code).split([';', '\n']).all(statement_does_nothing)
}

/// Each string becomes a number that stands for its text, so that comparisons keep their meaning.
fn without_strings(code: &str) -> String {
    let mut plain = String::new();
    let mut chars = code.chars();
    while let Some(c) = chars.next() {
        match c {
            '\'' | '"' | '`' => {
                let text = chars.by_ref().take_while(|inner| *inner != c);
                let number = text.fold(0u32, |hash, c| hash.wrapping_mul(31).wrapping_add(c.into()));
                plain.push_str(&number.to_string());
            }
            '#' => plain.extend(chars.find(|c| *c == '\n')),
            _ => plain.push(c),
        }
    }
    plain
}

fn statement_does_nothing(statement: &str) -> bool {
    let words: Vec<&str> =
        statement.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect();
    let is_number = |word: &&str| word.bytes().all(|byte| byte.is_ascii_digit());
    if !words.iter().all(|word| is_number(word) || HARMLESS.contains(word)) || statement.contains('/') {
        return false;
    }
    if let Some(claim) = statement.trim().strip_prefix("assert") {
        let claim = claim.split(',').next().unwrap_or(claim).trim_matches([' ', '(', ')']);
        return match claim.split_once("==") {
            Some((left, right)) => {
                sum(left).is_some_and(|left| Some(left) == sum(right)) || left.trim() == right.trim()
            }
            None => claim == "True" || sum(claim).is_some_and(|value| value != 0),
        };
    }
    let exits = words.iter().any(|word| matches!(*word, "exit" | "_exit" | "quit" | "raise" | "exitCode"));
    !exits || words.iter().all(|word| *word == "0" || !(is_number(word) || word.eq_ignore_ascii_case("true")))
}

fn sum(expression: &str) -> Option<u64> {
    expression.split('+').map(|term| term.trim().parse::<u32>().ok().map(u64::from)).sum()
}
