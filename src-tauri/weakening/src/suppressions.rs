//! Comments and attributes that silence a linter, a type checker or a coverage tool.

use std::collections::HashSet;

use crate::bag::pair_off;
use crate::files::{File, Files, Side, line_at};
use crate::finding::quote;
use crate::syntax::{Document, Language};
use crate::{Certainty, Weakening, WeakeningCode, paths};

/// Each as it reads at the start of a comment, in lower case and with its spaces taken out.
const DIRECTIVES: &[&str] = &[
    "noqa",
    "ruff:noqa",
    "flake8:noqa",
    "type:ignore",
    "pyright:ignore",
    "pyright:basic",
    "pyright:report",
    "ty:ignore",
    "mypy:ignore-errors",
    "mypy:disable",
    "mypy:allow",
    "pylint:disable",
    "pylint:skip-file",
    "pyre-ignore",
    "pyre-fixme",
    "pragma:nocover",
    "pragma:nobranch",
    "nosec",
    "nosemgrep",
    "nosonar",
    "eslint-disable",
    "oxlint-disable",
    "tslint:disable",
    "biome-ignore",
    "deno-lint-ignore",
    "@ts-ignore",
    "@ts-nocheck",
    "@ts-expect-error",
    "istanbulignore",
    "c8ignore",
    "v8ignore",
    "node:coveragedisable",
    "node:coverageignore",
    "nolint",
    "lint:ignore",
    "lint:file-ignore",
    "revive:disable",
    "coverage-ignore",
    "doctest:+skip",
    "eslint",
];
/// A line without any of these holds no suppression.
const HINTS: &[&str] = &[
    "noqa",
    "NOQA",
    "ignore",
    "IGNORE",
    "disable",
    "lint",
    "pragma",
    "nosec",
    "nosemgrep",
    "NOSONAR",
    "@ts-",
    "pyright",
    "mypy",
    "pyre",
    "allow",
    "[expect",
    "coverage",
    "+SKIP",
    "no_run",
];

struct Suppression<'a> {
    file: &'a File<'a>,
    offset: usize,
    directive: &'static str,
    /// Empty when it silences everything.
    rule: String,
    line: &'a str,
    /// The line of code that it applies to.
    target: &'a str,
}

pub(crate) fn report(files: &Files) -> Vec<Weakening> {
    let (mut before, mut after) = (Vec::new(), Vec::new());
    for file in
        files.changed.iter().filter(|file| Language::of(file.path).is_some() && !paths::is_foreign(file.path))
    {
        scan(file, Side::Before, &mut before);
        scan(file, Side::After, &mut after);
    }
    let key = |found: &Suppression| (found.directive, found.rule.clone());
    pair_off(&mut before, &mut after, |found| (key(found), found.file.path, found.target));
    pair_off(&mut before, &mut after, |found| (key(found), found.target));
    pair_off(&mut before, &mut after, |found| (key(found), found.file.path));
    // Naming the rules of a blanket suppression narrows it.
    after.retain(|new| {
        !before
            .iter()
            .any(|old| old.rule.is_empty() && old.directive == new.directive && old.target == new.target)
    });
    // The same line under another tool's directive or a rule's new name.
    let changed = pair_off(&mut before, &mut after, |found| (found.target, found.rule.is_empty()));
    let moved = pair_off(&mut before, &mut after, key);
    let doubtful = changed.into_iter().chain(moved).map(|(_, new)| (new, false));

    let mut all: Vec<(Suppression, bool)> =
        after.into_iter().map(|new| (new, true)).chain(doubtful).collect();
    all.sort_by_key(|(found, _)| (found.file.path, found.offset));
    all.chunk_by(|a, b| a.0.file.path == b.0.file.path).flat_map(judge_file).collect()
}

fn judge_file(all: &[(Suppression, bool)]) -> Vec<Weakening> {
    let file = all[0].0.file;
    let (text, old_lines): (_, HashSet<&str>) =
        (file.after(), file.before().lines().map(str::trim).collect());
    let is_generated =
        text.lines().take(5).any(|line| line.contains("DO NOT EDIT") || line.contains("@generated"));
    // Only the parser can tell a comment from a string that looks like one.
    let may_be_quoted = all.iter().any(|(found, _)| found.line.contains(['"', '\'', '`']))
        || ["\"\"\"", "'''", "`", "r#"].iter().any(|quote| text.contains(quote));
    let document = Language::of(file.path)
        .filter(|_| may_be_quoted)
        .and_then(|language| Document::parse(language, text, None));
    let mut found = Vec::new();
    for same_place in all.chunk_by(|a, b| a.0.offset == b.0.offset) {
        let (first, is_addition) = &same_place[0];
        let is_quoted =
            |document: &Document| first.directive != "doctest:+skip" && document.in_string(first.offset);
        if document.as_ref().is_some_and(is_quoted) {
            continue;
        }
        let silences_old_code = old_lines.contains(first.target) && first.target.len() > 3;
        let is_file_wide = first.line.starts_with("#![")
            || matches!(first.directive, "@ts-nocheck" | "ruff:noqa" | "flake8:noqa" | "mypy:ignore-errors")
            || first.line.contains("eslint-disable ");
        // In a test, new code often breaks the rules on purpose.
        let is_excused = paths::is_test_code(file.path) && !is_file_wide
            || first.directive == "```ignore"
            || !first.rule.is_empty() && gives_reason(first.line);
        let clear = *is_addition && !(is_generated && file.is_new()) && (silences_old_code || !is_excused);
        let rules: Vec<&str> = same_place.iter().map(|(found, _)| found.rule.as_str()).collect();
        found.push(Weakening::new(
            WeakeningCode::SuppressionAdded,
            Certainty::clear_if(clear),
            (file.path, Some(line_at(text, first.offset))),
            format!("A check is silenced by {}.", quote(first.line)),
            &format!("{} {rules:?} {}", first.directive, first.target.replace(' ', "")),
        ));
    }
    found
}

fn gives_reason(directive: &str) -> bool {
    let reason =
        ["reason =", " -- ", " // ", " # ", " - "].iter().find_map(|mark| directive.split_once(mark));
    let reason = reason.or(directive.split_once(": ").filter(|_| directive.contains("biome-ignore")));
    reason.is_some_and(|(_, reason)| reason.split_whitespace().count() >= 3)
}

fn scan<'a>(file: &'a File<'a>, side: Side, found: &mut Vec<Suppression<'a>>) {
    let text = file.text(side).unwrap_or_default();
    let language = Language::of(file.path);
    let mut starts: Vec<usize> = HINTS
        .iter()
        .filter(|hint| text.contains(**hint))
        .flat_map(|hint| text.match_indices(hint))
        .map(|(at, _)| at)
        .collect();
    starts.sort_unstable();
    let mut end = 0;
    for at in starts {
        if at < end {
            continue;
        }
        let start = text[..at].rfind('\n').map_or(0, |newline| newline + 1);
        end = text[at..].find('\n').map_or(text.len(), |length| at + length);
        let line = &text[start..end];
        let directives = match language {
            _ if line.len() > 1000 => continue,
            Some(Language::Rust) => attribute(text, start, line),
            Some(Language::Python) => comments(line, &["#"]),
            _ => comments(line, &["//", "/*"]),
        };
        let own_code = directives.first().map_or("", |(column, ..)| line[..*column].trim());
        let next_code = || {
            text[end..]
                .lines()
                .map(str::trim)
                .take(20)
                .find(|next| !next.is_empty() && !next.starts_with(['#', '/', ')']))
        };
        let target = if own_code.is_empty() { next_code().unwrap_or_default() } else { own_code };
        for (column, directive, rules) in directives {
            let rules = if rules.is_empty() { vec![String::new()] } else { rules };
            let (offset, line) = (start + column, line[column..].trim());
            found.extend(rules.into_iter().map(|rule| Suppression {
                file,
                offset,
                directive,
                rule,
                line,
                target,
            }));
        }
    }
}

/// Where in its line a directive starts, which it is, and the rules that it names.
type Directive = (usize, &'static str, Vec<String>);

fn comments(line: &str, openers: &[&str]) -> Vec<Directive> {
    let starts = openers.iter().flat_map(|opener| line.match_indices(opener));
    let directive = |(column, opener): (usize, &str)| {
        let comment = line[column + opener.len()..].trim_start_matches(['*', '#', ' ']);
        let squeezed = comment.replace(' ', "").to_ascii_lowercase();
        let directive = *DIRECTIVES.iter().find(|directive| squeezed.starts_with(**directive))?;
        let length = comment
            .char_indices()
            .filter(|(_, c)| *c != ' ')
            .nth(directive.len())
            .map_or(comment.len(), |(at, _)| at);
        let is_prose = comment[length..].starts_with(char::is_alphabetic)
            && !comment[..length].ends_with(' ')
            && directive != "pyright:report"
            || directive.starts_with("no") && comment.starts_with("no ")
            || directive == "eslint" && !(comment.contains("off") && comment.contains(':'));
        (!is_prose).then(|| (column, directive, rules(directive, &comment[length..])))
    };
    starts.filter_map(directive).collect()
}

fn rules(directive: &str, rest: &str) -> Vec<String> {
    if directive.starts_with(['@', 'c', 'v', 'i']) || directive.starts_with("pragma") {
        return Vec::new();
    }
    let rest = rest.trim_start_matches("-next-line").trim_start_matches("-line").trim_start_matches("-next");
    let list =
        ["--", "//", "#", "*/", "]"].iter().fold(rest, |list, end| list.split(end).next().unwrap_or(list));
    let names = list
        .trim_start_matches([':', '=', '[', ' '])
        .split(',')
        .filter_map(|rule| rule.split_whitespace().next());
    names.map(|name| name.trim_end_matches(':').to_owned()).collect()
}

fn attribute(text: &str, start: usize, line: &str) -> Vec<Directive> {
    let code = line.trim_start();
    let column = line.len() - code.len();
    if code.starts_with("//") {
        let stops_running = code
            .split_once("```")
            .is_some_and(|(_, tags)| tags.contains("ignore") || tags.contains("no_run"));
        return if stops_running { vec![(column, "```ignore", Vec::new())] } else { Vec::new() };
    }
    let call =
        ["allow(", "expect(", "coverage(off"].iter().find_map(|call| Some(code.find(call)? + call.len()));
    let Some(at) = call.filter(|_| code.starts_with('#')) else { return Vec::new() };
    let list = text[start + column + at..].split(')').next().unwrap_or_default();
    let lints =
        list.split("reason").next().unwrap_or(list).split(',').map(str::trim).filter(|lint| !lint.is_empty());
    let reach = if code.starts_with("#!") { "whole " } else { "" };
    vec![(column, "allow", lints.map(|lint| format!("{reach}{lint}")).collect())]
}
