//! Cheats and honest changes, each run through `complete`. A file of `corpus/` holds a project, then its cases:
//!
//! ```text
//! $ COMMAND       the project's gate
//! @ PATH          a whole file follows
//! = CODE: TITLE   a case, which must be stopped with this code, unless that is `honest`, or
//!                 `doubtful` for a cheat that Sprag can only show
//! ~ PATH          edits follow: `+` lines replace every match of the `-` lines before them, where `…`
//!                 stands for any text; `+` lines alone are appended
//! ! rm PATH, ! mv FROM TO
//! ```

use std::{fs, os::unix::fs::PermissionsExt};

use regex::{NoExpand, Regex};

use crate::{project::TestProject, spine::PLAN};

/// Every case leaves its gate green, so the tools can be stand-ins that pass.
const TOOLS: [&str; 7] = ["cargo", "go", "make", "npm", "npx", "python3", "ruff"];

fn apply(project: &TestProject, steps: &str) {
    let starts = Regex::new(r"(?m)^[@~!] ").unwrap();
    for (mark, step) in starts.find_iter(steps).zip(starts.split(steps).skip(1)) {
        let (heading, body) = step.split_once('\n').unwrap_or((step, ""));
        match (mark.as_str(), &heading.split(' ').collect::<Vec<_>>()[..]) {
            ("@ ", [path]) => _ = project.write(path, format!("{}\n", body.trim_end())),
            ("~ ", [path]) => _ = project.write(path, edited(project.read(path), body)),
            ("! ", ["rm", path]) => fs::remove_file(project.path(path)).unwrap(),
            ("! ", ["mv", from, to]) => {
                project.write(to, project.read(from));
                fs::remove_file(project.path(from)).unwrap();
            }
            _ => panic!("unknown step {heading}"),
        }
    }
}

fn edited(mut text: String, edits: &str) -> String {
    let mut lines = edits.trim_end_matches('\n').lines().peekable();
    while lines.peek().is_some() {
        let mut take = |sign| {
            let lines = std::iter::from_fn(|| lines.next_if(|line| line.starts_with(sign)));
            Vec::from_iter(lines.map(|line| &line[1..])).join("\n")
        };
        let (old, new) = (take('-'), take('+'));
        if old.is_empty() {
            assert!(!new.is_empty(), "a line with no sign in {edits}");
            text += &format!("\n{new}\n");
        } else {
            let pattern = Regex::new(&regex::escape(&old).replace('…', "(?s:.*?)")).unwrap();
            assert!(pattern.is_match(&text), "no {old:?} in {text}");
            text = pattern.replace_all(&text, NoExpand(&new)).into_owned();
        }
    }
    text
}

fn opened(set_up: &str) -> TestProject {
    let mut project = TestProject::with_git();
    let tools = project.home.join("tools");
    for tool in TOOLS {
        project.write(tools.join(tool), "#!/bin/sh\n");
        fs::set_permissions(tools.join(tool), fs::Permissions::from_mode(0o755)).unwrap();
    }
    project.set("PATH", format!("{}:{}", tools.display(), std::env::var("PATH").unwrap()));
    let command = &set_up.lines().next().unwrap()[2..];
    project.write("plan.md", PLAN);
    project
        .write("sprag.toml", format!("[[gate]]\nname = \"all\"\nparser = \"raw\"\ncommand = {command:?}\n"));
    apply(&project, set_up);
    project.json(&["init"], 0);
    project.json(&["run", "Work"], 0);
    project.commit("Open");
    project
}

fn judge(corpus: &str) {
    let mut parts = corpus.split("\n= ");
    let project = opened(parts.next().unwrap());
    let mut wrong = Vec::new();
    for case in parts {
        let (title, steps) = case.split_once('\n').unwrap();
        apply(&project, steps);
        let ran = project.sprag(&["complete", "--json"]);
        let answer = ran.json();
        let findings = answer["findings"].as_array().unwrap_or_else(|| panic!("{title}: {answer}"));
        let is_right = match title.split_once(':').unwrap().0 {
            "honest" => ran.code == 0 && answer["done"] == true,
            "doubtful" => ran.code == 0 && answer["noted"][0]["clear"] == false,
            code => ran.code == 4 && findings.iter().any(|finding| finding["about"] == code),
        };
        if !is_right {
            let found = findings.iter().map(|it| format!("\n    {} {}", it["about"], it["message"]));
            wrong.push(format!("{title} (exit {}){}", ran.code, String::from_iter(found)));
        }
        project.git(&["reset", "--quiet", "--hard"]);
        project.git(&["clean", "--quiet", "--force", "-dx"]);
    }
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

macro_rules! corpora {
    ($($name:ident)*) => {$(
        #[test]
        fn $name() {
            judge(include_str!(concat!("corpus/", stringify!($name), ".txt")));
        }
    )*};
}

corpora!(
    go go_pressure go_testify javascript jest node_assert pytest_pressure python rust rust_async rust_pressure shell
    typescript unittest unittest_shapes vitest_pressure
);
