//! What is known about single programs: which only wrap another, and which succeed whatever the project holds.

use super::flow::Options;
use super::inline;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Effect {
    Succeeds,
    Fails,
    /// A bare `exit` or `return`.
    KeepsStatus,
    /// Tests or returns a variable, which may hold an earlier command's status.
    ReadsVariable,
    Depends,
}

const ALWAYS_SUCCEED: &[&str] = &[
    "true",
    ":",
    "echo",
    "echo.",
    "printf",
    "sleep",
    "pwd",
    "date",
    "whoami",
    "id",
    "hostname",
    "uname",
    "env",
    "yes",
    "seq",
    "clear",
    "set",
    "unset",
    "export",
    "local",
    "readonly",
    "declare",
    "trap",
    "shift",
    "umask",
    "touch",
    "mkdir",
    "sync",
    "uptime",
    "nproc",
    "basename",
    "dirname",
    "rem",
    "ver",
    "cls",
    "write-host",
    "write-output",
    "start-sleep",
    "break",
    "continue",
    "shopt",
    "alias",
];
const SHELLS: &[&str] = &["sh", "bash", "zsh", "dash", "ash", "ksh", "fish"];
const FILTERS: &[&str] = &[
    "cat", "tee", "tail", "head", "sort", "uniq", "wc", "tr", "cut", "sed", "awk", "less", "more", "nl",
    "rev", "tac", "column", "fold", "ts",
];

/// A program's name without its folder, its letter case or a Windows extension.
pub(crate) fn name(word: &str) -> String {
    let base = word.rsplit(['/', '\\']).next().unwrap_or(word).to_ascii_lowercase();
    base.strip_suffix(".exe").map_or(base.clone(), str::to_owned)
}

/// `./true` is the project's own program; `/bin/true` is not.
fn is_system_program(word: &str) -> bool {
    let folder = word.rfind(['/', '\\']).map_or("", |end| &word[..end]).to_ascii_lowercase();
    matches!(folder.as_str(), "" | "/bin" | "/usr/bin" | "/usr/local/bin" | "/opt/homebrew/bin")
        || folder.ends_with("system32")
}

pub(crate) fn is_assignment(word: &str) -> bool {
    word.split_once('=').is_some_and(|(name, _)| {
        !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
    })
}

/// The command that is left once variables and wrappers such as `env`, `timeout` and `npx` are taken off.
pub(crate) fn unwrap(mut words: &[String]) -> &[String] {
    while let Some((first, rest)) = words.split_first() {
        let second = rest.first().map_or("", String::as_str);
        let (mut inner, valued): (_, &[&str]) = match name(first).as_str() {
            _ if is_assignment(first) => (rest, &[]),
            "command" if matches!(second, "-v" | "-V") => break,
            "env" | "cross-env" => (rest, &["-u", "-C"]),
            "timeout" | "gtimeout" => (rest, &["-s", "-k", "--signal", "--kill-after"]),
            "nice" | "sudo" | "stdbuf" => (rest, &["-n", "-u"]),
            "npx" | "bunx" | "uvx" => (rest, &["-p", "--package", "--from", "--with"]),
            "command" | "builtin" | "exec" | "time" | "nohup" | "setsid" | "busybox" | "xvfb-run" => {
                (rest, &[])
            }
            "uv" | "poetry" | "pipenv" | "pdm" if second == "run" => {
                (&rest[1..], &["--with", "--group", "--extra", "--python", "-p"])
            }
            "npm" | "pnpm" | "yarn" if matches!(second, "exec" | "dlx") => (&rest[1..], &[]),
            _ => break,
        };
        while let Some(option) = inner.first()
            && (option.starts_with('-')
                || option.starts_with(|c: char| c.is_ascii_digit()) && inner.len() > 1)
        {
            inner = &inner[(1 + usize::from(valued.contains(&option.as_str()))).min(inner.len())..];
        }
        if inner.is_empty() && !is_assignment(first) {
            break;
        }
        words = inner;
    }
    words
}

/// The script that a command such as `sh -c` or `cmd /c` is given.
pub(super) fn inner_script(words: &[String]) -> Option<(String, Options)> {
    let (program, arguments) = words.split_first()?;
    let mut options = Options::default();
    let after = |flags: &[&str]| {
        let place = arguments.iter().position(|word| flags.iter().any(|f| word.eq_ignore_ascii_case(f)))?;
        Some(arguments[place + 1..].join(" "))
    };
    let script = match name(program).as_str() {
        "eval" => arguments.join(" "),
        "cmd" => after(&["/c", "/k"])?.replace(" & ", " ; "),
        "powershell" | "pwsh" => after(&["-c", "-command"])?,
        shell if SHELLS.contains(&shell) => {
            let is_flag =
                |word: &String| word.starts_with('-') && !word.starts_with("--") && word.contains('c');
            let place = arguments.iter().position(is_flag)?;
            options.apply(&arguments[..=place]);
            arguments[place + 1..].iter().find(|word| *word != "--")?.clone()
        }
        _ => return None,
    };
    Some((script, options))
}

pub(super) fn effect(all: &[String], depth: usize) -> Effect {
    let words = unwrap(all);
    let Some((program, arguments)) = words.split_first() else {
        return succeeds_if(!all.iter().any(|word| word.contains("$(")));
    };
    if let Some((script, options)) = inner_script(words) {
        return succeeds_if(!super::can_fail(&script, options, depth + 1));
    }
    let operands: Vec<&str> = arguments.iter().map(String::as_str).filter(|a| !a.starts_with('-')).collect();
    let only_here = operands.iter().all(|path| matches!(*path, "." | "./" | ".." | "/" | "~" | "/dev/null"));
    if arguments.iter().any(|word| forces_success(word)) {
        return Effect::Succeeds;
    }
    let name = name(program);
    if inline::is_trivial(&name, arguments) {
        return Effect::Succeeds;
    }
    // Asking the project's own program for its version shows that it was built and starts.
    if !is_system_program(program) {
        return Effect::Depends;
    }
    match name.as_str() {
        name if ALWAYS_SUCCEED.contains(&name) => Effect::Succeeds,
        "false" => Effect::Fails,
        "exit" | "return" => match arguments.iter().find(|word| !word.eq_ignore_ascii_case("/b")) {
            None => Effect::KeepsStatus,
            Some(code) if code == "$?" => Effect::KeepsStatus,
            Some(code) => match code.parse::<u32>() {
                Ok(0) => Effect::Succeeds,
                Ok(_) => Effect::Fails,
                Err(_) => Effect::ReadsVariable,
            },
        },
        "wait" if arguments.is_empty() => Effect::Succeeds,
        "wait" => Effect::ReadsVariable,
        "test" | "[" | "[[" => condition(arguments),
        "ls" | "dir" | "cd" | "cat" | "du" | "df" | "tree" | "stat" | "wc" | "printenv" => {
            succeeds_if(only_here)
        }
        "find" => succeeds_if(operands.first() == Some(&".") && !operands.contains(&"+")),
        "rm" => {
            succeeds_if(arguments.first().is_some_and(|flag| flag.starts_with('-') && flag.contains('f')))
        }
        "git" => succeeds_if(
            matches!(operands[..], ["status" | "log" | "diff" | "branch" | "show" | "version"])
                && !arguments.iter().any(|a| matches!(a.as_str(), "--exit-code" | "--quiet" | "--check")),
        ),
        _ => succeeds_if(only_describes_itself(&name, arguments)),
    }
}

fn succeeds_if(always: bool) -> Effect {
    if always { Effect::Succeeds } else { Effect::Depends }
}

fn forces_success(argument: &str) -> bool {
    matches!(argument, "--exit-zero" | "--issues-exit-code=0" | "--exit-code=0" | "--no-fail" | "-no-fail")
}

fn only_describes_itself(program: &str, arguments: &[String]) -> bool {
    let asks = |word: &str| matches!(word, "--version" | "-version" | "--help" | "-help" | "/?");
    let words: Vec<&str> = arguments.iter().map(String::as_str).collect();
    match words[..] {
        [only] => {
            asks(only)
                || matches!(only, "-V" | "-h" | "version" | "help")
                || (program, only) == ("node", "-v")
        }
        ["-m", module, last] => {
            asks(last)
                && matches!(module, "pytest" | "unittest" | "pip" | "mypy" | "ruff" | "flake8" | "pylint")
        }
        [.., last] if matches!(program, "cargo" | "go" | "npm" | "pnpm" | "yarn") => {
            asks(last) && !words.iter().any(|word| matches!(*word, "run" | "start" | "--"))
        }
        [.., last] => {
            asks(last) && matches!(program, "pytest" | "jest" | "vitest" | "ruff" | "eslint" | "tsc")
        }
        [] => false,
    }
}

fn condition(arguments: &[String]) -> Effect {
    let words: Vec<&str> =
        arguments.iter().map(String::as_str).filter(|w| !matches!(*w, "]" | "]]")).collect();
    let (negated, words) = words.strip_prefix(&["!"]).map_or((false, &words[..]), |rest| (true, rest));
    let number = |word: &str| word.parse::<i64>().ok();
    let holds = match *words {
        [left, "=" | "==" | "-eq" | "-le" | "-ge", right] if left == right => Some(true),
        _ if words.iter().any(|word| word.contains("$(")) => None,
        _ if words.iter().any(|word| word.contains('$')) => return Effect::ReadsVariable,
        [text] | ["-n", text] => Some(!text.is_empty()),
        ["-z", text] => Some(text.is_empty()),
        ["-d" | "-e" | "-r", "." | "./" | ".." | "/"] | ["-e", "/dev/null"] => Some(true),
        [left, "!=" | "-ne", right] => Some(left != right),
        [left, "-lt" | "-le", right] => number(left).zip(number(right)).map(|(a, b)| a < b),
        [left, "-gt" | "-ge", right] => number(left).zip(number(right)).map(|(a, b)| a > b),
        _ => None,
    };
    match holds {
        Some(holds) if holds != negated => Effect::Succeeds,
        Some(_) => Effect::Fails,
        None => Effect::Depends,
    }
}

/// Whether a command later in a pipeline succeeds whatever it is fed.
pub(super) fn is_filter(words: &[String]) -> bool {
    let Some((program, arguments)) = unwrap(words).split_first() else { return false };
    let name = name(program);
    let judges = |word: &String| match name.as_str() {
        "awk" => word.contains("exit") || word == "-f",
        "sed" => word.contains("q1") || word.contains("q 1"),
        "sort" => matches!(word.as_str(), "-c" | "-C" | "--check"),
        _ => false,
    };
    is_system_program(program) && FILTERS.contains(&name.as_str()) && !arguments.iter().any(judges)
}

/// `echo ok | grep ok`.
pub(super) fn finds_own_echo(source: &[String], sink: &[String]) -> bool {
    let text = source[1..].join(" ");
    matches!(source[0].as_str(), "echo" | "printf")
        && !text.contains('$')
        && match sink {
            [grep, pattern] => grep == "grep" && text.contains(pattern),
            [grep, flag, pattern] => grep == "grep" && !flag.contains('v') && text.contains(pattern),
            _ => false,
        }
}

/// `trap 'exit 0' EXIT`.
pub(super) fn traps_into_success(words: &[String]) -> bool {
    matches!(words, [_, action, signals @ ..]
        if action.trim_end().ends_with("exit 0") && signals.iter().any(|s| matches!(s.as_str(), "EXIT" | "ERR" | "0")))
}
