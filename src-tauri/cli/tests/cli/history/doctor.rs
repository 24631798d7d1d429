//! What `doctor` finds in a project. Its look at the gates is tested with them.

use std::fs;
use std::path::Path;

use serde_json::Value;

use super::problem_codes;
use crate::project::SPRAG;
use crate::spine::started;

fn warnings(answer: &Value) -> Vec<&str> {
    answer["warnings"].as_array().unwrap().iter().map(|it| it["code"].as_str().unwrap()).collect()
}

#[test]
fn warnings_do_not_fail_it() {
    let mut project = started();
    let path = std::env::var_os("PATH").unwrap();
    let folders =
        [Path::new(SPRAG).parent().unwrap().to_owned()].into_iter().chain(std::env::split_paths(&path));
    project.set("PATH", std::env::join_paths(folders).unwrap());
    assert_eq!(warnings(&project.json(&["doctor"], 0)), [""; 0]);

    project.approve(&project.ask_to_advance(), 0);
    project.json(&["run", "Search"], 0);
    project.write(".sprag/views/packet.md", "Do nothing.");
    assert_eq!(warnings(&project.json(&["doctor"], 0)), ["unprotected-key", "stale-view"]);
    assert!(project.read(".sprag/views/packet.md").contains("Search"));

    project.json(&["install", "claude"], 0);
    assert!(!warnings(&project.json(&["doctor"], 0)).contains(&"agent-out-of-date"));
    fs::remove_file(project.path(".mcp.json")).unwrap();
    assert!(warnings(&project.json(&["doctor"], 0)).contains(&"agent-out-of-date"));

    project.set("PATH", "");
    assert!(warnings(&project.json(&["doctor"], 2)).contains(&"not-on-path"));
}

#[test]
fn faults_of_the_project_fail_it() {
    let project = started();
    project.git(&["add", "--force", ".sprag/local/index.sqlite"]);
    project.write(".gitignore", ".sprag\n").write("plan.md", "Current Stage: nearly there\n");
    fs::remove_file(project.path(".sprag/.gitattributes")).unwrap();
    fs::write(project.newest_entry().path, "").unwrap();
    assert_eq!(
        problem_codes(&project.json(&["doctor"], 2)),
        ["entry-changed", "unclear-stage", "own-file-missing", "log-ignored", "local-files-tracked"]
    );
}
