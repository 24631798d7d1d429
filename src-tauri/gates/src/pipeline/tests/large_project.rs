//! Here a look at the files takes longer than a trivial gate, so gates share one. The outcomes must not show it.

use super::*;
use GateStatus::{Fail, Pass, Skip};

fn large(gates: impl IntoIterator<Item = Gate>) -> Project {
    let project = Project::new(gates);
    project.write("src/bulk/0", "");
    (1..12_000).for_each(|n| {
        fs::hard_link(project.path("src/bulk/0"), project.path(&format!("src/bulk/{n}"))).unwrap()
    });
    project.write(".gitignore", "*.out");
    project
}

#[test]
fn quick_gates_run_once_and_are_then_cached() {
    let project = large([1.0, 2.0, 3.0].map(|cost| gate(&format!("gate {cost}"), cost, "true", &["src"])));
    for runs in [3, 3] {
        assert_eq!((project.statuses(), project.runs()), (vec![Pass; 3], runs));
    }
}

#[test]
fn a_later_gate_sees_what_an_earlier_one_generates() {
    let project = large([
        gate("generate", 1.0, "cd src; read -r word < a.txt; echo $word > ../made.out", &["src"]),
        gate("use", 2.0, "grep -q good *.out", &["*.out"]),
    ]);
    assert_eq!(project.statuses(), [Pass, Pass]);
    project.write("src/a.txt", "bad");
    assert_eq!(project.statuses(), [Pass, Fail]);
}

#[test]
fn a_later_gates_output_is_not_credited_to_an_earlier_one() {
    let project = large([
        gate("tidy", 1.0, "cd src; test ! -e stray.out", &["src"]),
        gate("litter", 2.0, "cd src; : > stray.out", &["src"]),
    ]);
    project.check();
    assert_eq!(project.statuses(), [Fail, Skip]);
}
