//! docs/commands.md is every command's `--help`.

use crate::project::TestProject;

const PAGE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/commands.md");
const INTRODUCTION: &str = "\
# Commands

<!-- Generated from `--help`. Rewrite it with: SPRAG_REWRITE=1 cargo test --test cli reference -->

Every command takes `-C DIR` and `--json`. With `--json`, stdout is exactly one JSON object, and a failure to act is
`{\"error\": {\"code\", \"message\", \"hint\"}}`. Where several exit codes apply, the order is 2, 1, 3, 4.
";

/// Adds the help of `command`, and of each command that it lists.
fn describe(project: &TestProject, command: &[&str], page: &mut String) {
    let help = project.sprag(&[command, &["--help"]].concat()).exits(0).stdout;
    let is_global = |part: &&str| {
        ["-C <DIR>", "--json", "-h, --help"].iter().any(|flag| part.trim_start().starts_with(flag))
    };
    let (about, options) = help.split_once("\nOptions:\n").unwrap();
    let separator = if options.trim_start().lines().next().unwrap().contains("  ") { "\n" } else { "\n\n" };
    let own: Vec<&str> =
        options.split(separator).filter(|part| command.is_empty() || !is_global(part)).collect();
    let own = own.join(separator);
    let text = if own.trim().is_empty() { about.to_owned() } else { format!("{about}\nOptions:\n{own}") };
    let lines: Vec<&str> = text.trim_end().lines().map(str::trim_end).collect();
    *page +=
        &format!("\n## {}\n\n```text\n{}\n```\n", [&["sprag"], command].concat().join(" "), lines.join("\n"));

    let lists = about.split_once("Usage: ").unwrap().1.split("\n\n");
    for list in lists.filter(|list| command.is_empty() || list.starts_with("Commands:")) {
        let names = list.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        for name in names.filter(|name| !matches!(*name, "" | "help")) {
            describe(project, &[command, &[name]].concat(), page);
        }
    }
}

#[test]
fn the_command_reference_is_current() {
    let mut page = INTRODUCTION.to_owned();
    describe(&TestProject::new(), &[], &mut page);
    if std::env::var_os("SPRAG_REWRITE").is_some() {
        std::fs::write(PAGE, &page).unwrap();
    }
    let is_current = std::fs::read_to_string(PAGE).is_ok_and(|committed| committed == page);
    assert!(is_current, "docs/commands.md is stale. Run: SPRAG_REWRITE=1 cargo test --test cli reference");
}
