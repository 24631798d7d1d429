//! Runs the tutorial as it is written. A line that says `# exits N` must, and any other must succeed.

use std::path::Path;

use regex::Regex;

use crate::project::{SPRAG, TestProject};

#[test]
fn the_tutorial_reaches_usable_mvp() {
    let page = include_str!("../../../../docs/tutorial.md");
    let blocks = page.split("```sh\n").skip(1).map(|block| block.split("```").next().unwrap());
    let expecting = Regex::new(r"(?m)^(.*?) +# exits (\d)$").unwrap();
    let script = String::from_iter(blocks);
    let script = expecting.replace_all(&script, "code=0; $1 || code=$$?; test $$code = $2");

    let mut project = TestProject::new();
    let folder = Path::new(SPRAG).parent().unwrap();
    project.set("PATH", format!("{}:{}", folder.display(), std::env::var("PATH").unwrap()));
    project.run(project.command("sh").args(["-exc", &script])).exits(0);
    assert_eq!(project.json(&["-C", "tally", "status"], 0)["stage"], "usable-mvp");
}
