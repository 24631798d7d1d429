//! What the rules say of a packet's work.

use sprag_gates::tree::{Baseline, Content as Side};

use super::{Directive, Rule, RuleKind, RuleState, phrase::Folded};
use crate::{
    Finding, FindingCode, Project, Result, approval::Standing, content::Content, packet::Scope,
    plan_file::PLAN, project::read_up_to,
};

/// How much of a file is searched for phrases.
const MAX_SEARCHED_BYTES: usize = 64 << 20;
const MAX_FINDINGS: usize = 20;

/// What the changes did to one phrase.
struct Tally {
    rule: Rule,
    scope: Scope,
    gained: i64,
    /// Where it went the way that the rule forbids.
    places: Vec<(String, Option<u32>)>,
}

impl Project {
    /// `since` is the content that was last accepted, so dropping a packet launders no phrase.
    pub(crate) fn broken_rules(
        &self,
        standing: &Standing,
        since: Option<&Baseline>,
        content: &Content,
    ) -> Result<Vec<Finding>> {
        let mut findings = Vec::from_iter(standing.rulebook.directives.iter().map(Directive::finding));
        for view in self.ranked_rules(standing)? {
            let (id, RuleState::Clashes(other)) = (&view.rule.id, &view.standing) else { continue };
            let message =
                format!("The rule {id} ({}) clashes with {other}, and neither wins.", view.sentence);
            let hint = "Ask the person to remove one of them: `sprag rule remove ID`.";
            findings.push(Finding::new(FindingCode::RuleClash, id, message).with_hint(hint));
        }
        let standards = self.rules_in_force(standing, RuleKind::Standards)?;
        for Rule { text: path, hash, .. } in &standards {
            if self.read_standards(path)?.map(sprag_log::hash) != *hash {
                let message = format!("{path} no longer holds the standards that were pinned.");
                let hint = format!(
                    "Undo that, or ask the person to pin them anew: `sprag rule add --kind standards {path}`."
                );
                findings.push(Finding {
                    file: Some(path.clone()),
                    ..Finding::new(FindingCode::StandardsChanged, path, message).with_hint(hint)
                });
            }
        }
        if let Some(since) = since {
            // These files are where a person would name the very phrases.
            let exempt = |path: &str| path == PLAN || standards.iter().any(|rule| rule.text == path);
            findings.extend(self.broken_phrases(standing, since, content, exempt)?);
        }
        Ok(findings)
    }

    /// Counts over all changed files, so that moving a passage is free.
    fn broken_phrases(
        &self,
        standing: &Standing,
        since: &Baseline,
        content: &Content,
        exempt: impl Fn(&str) -> bool,
    ) -> Result<Vec<Finding>> {
        let mut tallies = Vec::new();
        for kind in [RuleKind::Banned, RuleKind::Fixed] {
            for rule in self.rules_in_force(standing, kind)? {
                tallies.push(Tally { scope: Scope::new(&rule.paths)?, rule, gained: 0, places: Vec::new() });
            }
        }
        if tallies.is_empty() {
            return Ok(Vec::new());
        }
        let comparison = self.compare(since, content)?;
        for path in comparison.changes.paths().filter(|path| !exempt(path)) {
            let now = match comparison.current(path)? {
                Side::TooLarge => {
                    read_up_to(&self.root.join(path), MAX_SEARCHED_BYTES)?.map_or(Side::Absent, Side::Bytes)
                }
                side => side,
            };
            let (before, now) = (folded(comparison.old(path)?), folded(now));
            for tally in tallies.iter_mut().filter(|tally| tally.scope.allows(path)) {
                let (had, has) = (before.lines_with(&tally.rule.text), now.lines_with(&tally.rule.text));
                tally.gained += has.len() as i64 - had.len() as i64;
                match tally.rule.kind {
                    RuleKind::Banned if has.len() > had.len() => {
                        tally.places.push((path.into(), has.into_iter().find(|line| !had.contains(line))))
                    }
                    RuleKind::Fixed if has.len() < had.len() => tally.places.push((path.into(), None)),
                    _ => {}
                }
            }
        }
        let mut findings = Vec::new();
        for Tally { rule, gained, places, .. } in tallies {
            let (code, fault) = match rule.kind {
                RuleKind::Banned if gained > 0 => (FindingCode::BannedPhrase, "A banned phrase was added"),
                RuleKind::Fixed if gained < 0 => (FindingCode::FixedPhraseLost, "A fixed phrase was changed"),
                _ => continue,
            };
            let hint =
                format!("Mend it, or ask the person to lift the rule: `sprag rule remove {}`.", rule.id);
            findings.extend(places.into_iter().map(|(path, line)| Finding {
                file: Some(self.privacy.clean(&path)),
                line,
                ..Finding::new(code, &rule.id, format!("{fault}. {}.", rule.sentence())).with_hint(&hint)
            }));
        }
        findings.truncate(MAX_FINDINGS);
        Ok(findings)
    }
}

fn folded(side: Side) -> Folded {
    match side {
        Side::Bytes(bytes) | Side::FromCommit(bytes) => {
            Folded::new(&crate::text::decode(&bytes).unwrap_or_default())
        }
        Side::Absent | Side::TooLarge | Side::Lost => Folded::new(""),
    }
}
