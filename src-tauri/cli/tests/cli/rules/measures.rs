use super::*;

fn measured(tolerance: &str) -> TestProject {
    let project = started();
    project.write("size.txt", "size: 1,000 kB\n").commit("Size");
    let command = "git grep -h size: size.txt";
    project.json(&["measure", "add", "size", command, "--better", "lower", "--tolerance", tolerance], 0);
    project
}

impl TestProject {
    #[track_caller]
    fn complete_at(&self, size: &str, code: i32) -> Value {
        self.json(&["run", "Change the size"], 0);
        self.write("size.txt", format!("size: {size}\n")).json(&["complete"], code)
    }
}

#[test]
fn a_measurement_is_held_to_its_best_so_a_tolerance_cannot_creep() {
    let project = measured("10");
    project.complete_at("800", 0);
    project.complete_at("880", 0);
    let refused = project.complete_at("900", 1);
    assert_eq!(codes(&refused), ["measure-worse"]);
    assert_eq!(refused["findings"][0]["message"], "size is 900, and was 800.");
    assert_eq!(codes(&project.complete_at("unknown", 1)), ["measure-worse"]);
    assert_eq!(codes(&project.complete_at("7 of 900", 1)), ["measure-worse"]);
}

#[test]
fn only_the_person_accepts_a_worse_value() {
    let project = measured("0");
    project.complete_at("1200", 1);
    project.json(&["measure", "add", "size", "echo 1", "--better", "lower"], 4);
    let asked = project.json(&["measure", "reset", "size"], 4);
    project.json(&["complete"], 1);
    project.approve(&id(&asked["request"]), 0);
    project.json(&["complete"], 0);
    assert_eq!(project.json(&["measure", "list"], 0)["measures"][0]["best"], 1200.0);
}

#[test]
fn a_stage_does_not_advance_on_a_worse_value() {
    let project = measured("0");
    project.write("size.txt", "size: 1001\n").prove(&crate::spine::FIRST_AXES);
    assert_eq!(codes(&project.json(&["advance"], 1)), ["measure-worse"]);
}
