//! The ladder for software, with Hyper Run's stage and axis names.

use super::{Axis, Ladder, Stage};
use crate::plan::software_stage_names;

/// The axis that a passing test run counts for when it names none.
pub const TESTS_AXIS: &str = "validation_coverage";

/// Each stage's axes, its work, and what it leaves for later.
const STAGES: [(&str, &str, &str); 5] = [
    (
        "product_completeness core_ux validation_coverage",
        "Make the one flow that matters work from end to end, by the shortest honest path, with a test that shows it.",
        "Second features, polish, configuration, and abstractions for later.",
    ),
    (
        "core_ux persistence error_handling validation_coverage",
        "Make the main flow fit for daily use: data survives a restart, and bad input gets a clear answer.",
        "New areas of the product, deployment, and tuning for scale.",
    ),
    (
        "validation_coverage security_baseline deployment_readiness operations_docs reference_benchmark product_satisfaction",
        "Make it safe to hand to strangers: installable, documented, guarded, and as good as what they use today.",
        "Rewrites, and features that no outside user needs yet.",
    ),
    (
        "validation_coverage security_baseline deployment_readiness operations_docs maintainability reference_benchmark \
         product_satisfaction sustained_quality",
        "Make it something to depend on: repeatable releases, a way back from failure, and code that others can change.",
        "Wider scope before the present one is dependable.",
    ),
    (
        "validation_coverage operations_docs maintainability product_satisfaction sustained_quality",
        "Keep it dependable: remove the friction or failure that recurs most, and leave a check that keeps it away.",
        "Change for its own sake.",
    ),
];

/// Id, title, other names, aim, and whether it is a matter of judgement.
const AXES: [(&str, &str, &str, &str, bool); 12] = [
    (
        "product_completeness",
        "Product clarity",
        "product completeness",
        "The product does what the plan's MVP and success criteria say",
        true,
    ),
    ("core_ux", "Core UX", "ux core flow", "The main flow works from start to finish", false),
    (
        "persistence",
        "Persistence",
        "data storage data_persistence",
        "Data is still there after a restart",
        false,
    ),
    (
        "error_handling",
        "Error handling",
        "errors error",
        "Bad input and failures get a clear answer and lose nothing",
        false,
    ),
    (
        TESTS_AXIS,
        "Validation",
        "tests test coverage",
        "Tests cover the main flow and fail when it breaks",
        false,
    ),
    (
        "security_baseline",
        "Security",
        "",
        "Secrets, permissions and untrusted input are handled safely",
        false,
    ),
    (
        "deployment_readiness",
        "Deployment",
        "deploy release",
        "It builds and runs outside the development checkout",
        false,
    ),
    (
        "operations_docs",
        "Operations and docs",
        "ops docs operations",
        "The documented steps to set up, run and recover work",
        false,
    ),
    ("maintainability", "Maintainability", "maintenance", "Someone new can change the code safely", false),
    (
        "reference_benchmark",
        "Reference benchmark",
        "benchmark reference",
        "It meets the baseline set by three to five comparable products",
        true,
    ),
    (
        "product_satisfaction",
        "Product satisfaction",
        "satisfaction",
        "The plan's users would choose to keep using it",
        true,
    ),
    (
        "sustained_quality",
        "Sustained quality",
        "sustained quality",
        "A standing check catches the failures that recur",
        false,
    ),
];

impl Default for Ladder {
    fn default() -> Self {
        let words = |text: &str| text.split_whitespace().map(String::from).collect();
        let stages = software_stage_names().into_iter().zip(STAGES).enumerate().map(
            |(rung, (name, (axes, work, avoid)))| Stage {
                id: name.id,
                title: name.title,
                aliases: name.aliases,
                axes: words(axes),
                work: work.into(),
                avoid: avoid.into(),
                own_commands: rung >= 2,
                self_review: rung >= 3,
                endless: rung == 4,
            },
        );
        let axes = AXES.map(|(id, title, aliases, aim, judgement)| Axis {
            id: id.into(),
            title: title.into(),
            aliases: words(aliases),
            aim: aim.into(),
            judgement,
        });
        Self { stages: stages.collect(), axes: axes.into() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_needed_axis_is_defined_and_answers_to_short_names() {
        let ladder = Ladder::default();
        for id in ladder.stages.iter().flat_map(|stage| &stage.axes) {
            assert_eq!(&ladder.find_axis(id).unwrap().id, id);
        }
        for (typed, id) in
            [("UX", "core_ux"), ("security", "security_baseline"), ("Error-Handling", "error_handling")]
        {
            assert_eq!(ladder.find_axis(typed).unwrap().id, id);
        }
        assert_eq!(ladder.find_stage("Usable_MVP").unwrap().id, "usable-mvp");
        assert!(ladder.find_stage("alpha").unwrap_err().hint.contains("tiny-mvp, usable-mvp, beta"));
    }
}
