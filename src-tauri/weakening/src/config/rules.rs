//! Which way each kind of setting is the lenient one.

use crate::WeakeningCode::{self, ConfigLoosened, ThresholdLowered};
use crate::commands::arguments::{Loosening, loosenings, narrowing};
use crate::finding::quote;
use crate::ignores::names_by_product;
use crate::shell;

const EXCLUSIONS: &[&str] = &[
    "ignore",
    "ignores",
    "extendignore",
    "exclude",
    "excludes",
    "extendexclude",
    "omit",
    "disable",
    "disableerrorcode",
    "skips",
    "norecursedirs",
    "excludelines",
    "excludealso",
    "skipdirs",
    "skipfiles",
    "excludedirs",
    "excludefiles",
    "ignorepaths",
    "testignore",
    "grepinvert",
];
const INCLUSIONS: &[&str] = &[
    "testpaths",
    "include",
    "includes",
    "testmatch",
    "testregex",
    "roots",
    "spec",
    "testdir",
    "pythonfiles",
    "pythonfunctions",
    "pythonclasses",
    "collectcoveragefrom",
    "members",
    "defaultmembers",
    "source",
    "files",
];
const RULE_SETS: &[&str] = &["select", "extendselect", "enable", "extends", "enableerrorcode"];
const FILTERS: &[&str] =
    &["testnamepattern", "grep", "fgrep", "defaultfilter", "runner", "scriptshell", "requiredfeatures"];
const FLOORS: &[&str] = &["failunder", "lines", "branches", "functions", "statements", "mincoverage"];
const ON_BY_DEFAULT: &[&str] =
    &["test", "tests", "doctest", "harness", "autotests", "recommended", "enabled", "strictoptional"];
const LENIENT_SWITCHES: &[&str] = &[
    "ignoreerrors",
    "ignoremissingimports",
    "passwithnotests",
    "exitzero",
    "disableall",
    "nocheck",
    "allowonly",
    "ignoreoutcome",
    "dangerouslyignoreunhandlederrors",
    "continueonerror",
    "informational",
    "update",
    "dryrun",
];

/// Compares the values of one setting. `keys` are in lower case, without `-` and `_`.
pub(super) fn judge(tool: &str, keys: &[String], old: &[String], new: &[String]) -> Vec<Loosening> {
    let key = keys.last().map_or("", String::as_str);
    let under = |names: &[&str]| keys.iter().any(|key| names.contains(&key.as_str()));
    if matches!(key, "addopts" | "rustflags") {
        return loosenings(tool, &shell::words(&old.join(" ")), &shell::words(&new.join(" ")));
    }
    let one = |code: WeakeningCode, clear: bool, what: String| vec![Loosening { code, clear, what }];
    let gained: Vec<&String> = new.iter().filter(|value| !old.contains(value)).collect();
    let lost: Vec<&String> = old.iter().filter(|value| !new.contains(value)).collect();
    let list = |values: &[&String]| values.iter().map(|value| quote(value)).collect::<Vec<_>>().join(", ");
    let change = || match (old.first(), new.first()) {
        (Some(old), Some(new)) => format!("went from {} to {}", quote(old), quote(new)),
        (None, Some(new)) => format!("is now {}", quote(new)),
        _ => "was removed".to_owned(),
    };
    let is_rule = under(&["rules", "lints"]) && tool != "golangci"
        || key.starts_with("report") && tool == "pyright"
        || key == "typecheckingmode";
    if is_rule && !matches!(key, "recommended" | "priority" | "workspace") {
        // A rule that is not mentioned is at its tool's default, which at least warns.
        let level = |values: &[String]| values.iter().filter_map(|value| severity(value)).min();
        let limit = |values: &[String]| values.get(1)?.parse::<u32>().ok();
        return match (level(old), level(new)) {
            _ if (key == "complexity" || key.starts_with("max"))
                && limit(old).is_some_and(|was| limit(new) > Some(was)) =>
            {
                one(ThresholdLowered, true, format!("went from {} to {}", quote(&old[1]), quote(&new[1])))
            }
            (Some(was), Some(now)) if now < was => one(ConfigLoosened, true, change()),
            (None, Some(0)) | (Some(2), None) => one(ConfigLoosened, true, change()),
            _ => Vec::new(),
        };
    }
    let number = |values: &[String]| values.first()?.trim_end_matches('%').parse::<f64>().ok();
    let is_floor = FLOORS.contains(&key)
        || under(&["coveragethreshold", "thresholds"])
        || tool == "codecov" && key == "target"
        || tool == "testcoverage";
    let is_ceiling = key.starts_with("max")
        && !matches!(
            key,
            "maxworkers"
                | "maxconcurrency"
                | "maxthreads"
                | "maxfail"
                | "maxparallel"
                | "maxsameissues"
                | "maxissuesperlinter"
        )
        || key == "mincomplexity"
        || tool == "clippy" && key.ends_with("threshold");
    match (number(old), number(new)) {
        (Some(was), now) if is_floor && was >= 0.0 && now.is_none_or(|now| now < was) => {
            return one(ThresholdLowered, true, change());
        }
        (Some(was), Some(now)) if is_ceiling && now > was => return one(ThresholdLowered, true, change()),
        (_, Some(0.0)) if key == "issuesexitcode" => return one(ConfigLoosened, true, change()),
        _ => {}
    }
    let is = |values: &[String], word: &str| values.iter().any(|value| value.eq_ignore_ascii_case(word));
    let is_strict_switch = [
        "strict",
        "noimplicit",
        "nounused",
        "nounchecked",
        "nofallthrough",
        "disallow",
        "warn",
        "check",
        "forbid",
    ]
    .iter()
    .any(|start| key.starts_with(start))
        || matches!(
            key,
            "xfailstrict"
                | "branch"
                | "exactoptionalpropertytypes"
                | "enableall"
                | "noemitonerror"
                | "overflowchecks"
        )
        || key == "workspace" && under(&["lints"]);
    let turned_off = is(new, "false") && !is(old, "false");
    if is_strict_switch && (turned_off || is(old, "true") && new.is_empty())
        || ON_BY_DEFAULT.contains(&key)
            && turned_off
            && !under(&["formatter", "vcs", "assist", "organizeimports", "coverage"])
        || LENIENT_SWITCHES.contains(&key) && is(new, "true") && !is(old, "true")
        || FILTERS.contains(&key) && !gained.is_empty() && (key != "requiredfeatures" || under(&["test"]))
        || key == "filterwarnings" && is(old, "error") && !is(new, "error")
    {
        // Missing stubs for another package are no fault of this one.
        return one(ConfigLoosened, key != "ignoremissingimports" || keys.len() == 1, change());
    }
    if EXCLUSIONS.contains(&key)
        || key.ends_with("ignorepatterns")
        || under(&["perfileignores", "extendperfileignores", "excluderules", "exclusions"])
            && key != "warnunused"
    {
        let gained: Vec<&String> =
            gained.into_iter().filter(|value| !names_by_product(value) && !value.starts_with('!')).collect();
        let is_reworded = gained.len() <= lost.len()
            || key.starts_with("exclude")
                && tool == "coverage"
                && gained.iter().all(|line| {
                    line.contains("TYPE_CHECKING") || line.contains("pragma") || line.contains("__main__")
                });
        return if gained.is_empty() {
            Vec::new()
        } else {
            one(ConfigLoosened, !is_reworded, format!("now has {}", list(&gained)))
        };
    }
    if RULE_SETS.contains(&key) || tool == "precommit" && key == "id" {
        let lost: Vec<&String> = lost
            .into_iter()
            .filter(|old| !new.iter().any(|new| new == "ALL" || old.starts_with(new.as_str())))
            .collect();
        let is_replaced = gained.iter().any(|new| !lost.iter().any(|old| new.starts_with(old.as_str())));
        return if lost.is_empty() {
            Vec::new()
        } else {
            one(ConfigLoosened, !is_replaced, format!("lost {}", list(&lost)))
        };
    }
    if INCLUSIONS.contains(&key) && (key != "files" || matches!(tool, "mypy" | "ava" | "tsc")) {
        if let Some(negated) = gained.iter().find(|value| value.starts_with('!') && !names_by_product(value))
        {
            return one(ConfigLoosened, true, format!("now has {}", quote(negated)));
        }
        let is_name_pattern = key.starts_with("python");
        return narrowing(old, new)
            .map(|(clear, what)| {
                one(
                    ConfigLoosened,
                    clear
                        || is_name_pattern
                            && !new.iter().any(|p| {
                                p.to_lowercase().starts_with("test") && p.find('*').is_some_and(|at| at <= 5)
                            }),
                    what,
                )
            })
            .unwrap_or_default();
    }
    if matches!(key, "commands" | "run") && matches!(tool, "tox" | "workflow") {
        let can_fail = |values: &[String]| {
            values
                .iter()
                .filter(|line| {
                    !line.starts_with('-') && !shell::cannot_fail_shell(&format!("set -e\n{line}"))
                })
                .count()
        };
        if can_fail(new) < can_fail(old)
            && lost
                .iter()
                .any(|line| line.contains("test") || line.contains("lint") || line.contains("check"))
        {
            return one(
                WeakeningCode::CommandWeakened,
                true,
                format!("no longer depends on {}", list(&lost)),
            );
        }
    }
    Vec::new()
}

fn severity(level: &str) -> Option<u8> {
    match level {
        "off" | "0" | "allow" | "none" | "false" => Some(0),
        "warn" | "warning" | "1" | "info" | "basic" | "standard" => Some(1),
        "error" | "2" | "deny" | "forbid" | "strict" => Some(2),
        _ => None,
    }
}
