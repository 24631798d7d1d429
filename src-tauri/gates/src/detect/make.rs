//! The usual targets of a Makefile.

use super::survey::Survey;
use super::{Kind, Proposal, Stack, argv};

static STACK: Stack = Stack { name: "make", env: &[], caches: &[] };

const TARGETS: [(Kind, &[&str]); 4] = [
    (Kind::Format, &["fmt-check", "format-check", "check-format"]),
    (Kind::Lint, &["lint"]),
    (Kind::Typecheck, &["typecheck"]),
    (Kind::Test, &["test", "tests", "check"]),
];

/// Adds the targets for which the root has no gate yet. The others mostly run the same tool again.
pub fn fill_gaps(survey: &Survey, proposals: &mut Vec<Proposal>) {
    let root = survey.root();
    let Some(file) = ["GNUmakefile", "makefile", "Makefile"].into_iter().find(|file| root.has(file)) else {
        return;
    };
    let makefile = root.read(file);
    let defined: Vec<_> = makefile.lines().flat_map(targets).collect();
    for (kind, names) in TARGETS {
        let rival = |proposal: &Proposal| proposal.kind == kind && proposal.gate.cwd.is_none();
        let covered = proposals.iter().any(|proposal| rival(proposal) && proposal.gate.enabled);
        if let Some(target) = names.iter().find(|name| !covered && defined.contains(name)) {
            proposals.retain(|proposal| !rival(proposal));
            proposals.push(STACK.propose(root, kind, argv(&format!("make {target}"))));
        }
    }
}

fn targets(line: &str) -> impl Iterator<Item = &str> {
    let rule = line.split_once(':').filter(|(names, rest)| {
        !names.starts_with('\t')
            && !names.contains(['=', '#'])
            && !rest.trim_start_matches(':').starts_with('=')
    });
    rule.into_iter().flat_map(|(names, _)| names.split_whitespace())
}
