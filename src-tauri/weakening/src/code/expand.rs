//! Puts the assertions of helper functions where they are called, so that extracting one changes nothing.

use std::collections::{HashMap, HashSet};

use super::claim::{Claim, Relation};
use super::model::{Check, Role, Skip, Step, Suite, Test};
use super::read::{drops_failures, substitute};
use crate::tokens::{Tokens, mentions};

const MAX_CALL_DEPTH: usize = 3;
/// Past this many assertions in one test, further helpers are not followed.
const MAX_CHECKS: usize = 2_000;

/// A test with all that it runs.
pub(super) struct Case<'s, 'a> {
    pub file: &'a str,
    pub test: &'s Test<'a>,
    pub checks: Vec<Found<'a>>,
    pub skips: Vec<Skip>,
    pub rows: Vec<&'a Tokens<'a>>,
    pub unseen_tables: usize,
}

#[derive(Clone)]
pub(super) struct Found<'a> {
    pub check: Check<'a>,
    pub file: &'a str,
    /// It guards the test's set-up, and is not what the test is about.
    pub incidental: bool,
}

type Helper<'s, 'a> = (&'a str, &'s Test<'a>);

struct Helpers<'s, 'a>(HashMap<&'a str, Vec<Helper<'s, 'a>>>);

/// The tests among the suites, and the helpers that none of them calls: their callers lie in unchanged files.
pub(super) fn cases<'s, 'a>(suites: &'s [(&'a str, Suite<'a>)]) -> (Vec<Case<'s, 'a>>, Vec<Case<'s, 'a>>) {
    let all = || suites.iter().flat_map(|(file, suite)| suite.tests.iter().map(move |test| (*file, test)));
    let mut helpers = Helpers(HashMap::new());
    for (file, helper) in all().filter(|(_, test)| test.role == Role::Helper) {
        helpers.0.entry(helper.name).or_default().push((file, helper));
    }
    let called: HashSet<&str> =
        all().flat_map(|(_, test)| &test.body.steps).filter_map(|step| step.callee).collect();
    all()
        .filter(|(_, test)| test.role != Role::Helper || !called.contains(test.name))
        .map(|(file, test)| helpers.expand(file, test, &mut vec![test.name]))
        .partition(|case| case.test.role != Role::Helper)
}

pub(super) fn sounds_like_check(name: &str) -> bool {
    let name = name.trim_start_matches('_').to_ascii_lowercase();
    ["assert", "check", "verify", "expect"].iter().any(|start| name.starts_with(start))
}

impl<'s, 'a> Helpers<'s, 'a> {
    fn find(&self, name: &str, file: &str, scope: &[&str]) -> Option<Helper<'s, 'a>> {
        let extension =
            |path: &str| crate::syntax::Language::of(path).map(|l| l.is_script().then_some(()).ok_or(l));
        let candidates = self.0.get(name)?.iter().filter(|(other, _)| extension(other) == extension(file));
        candidates.max_by_key(|(other, helper)| (*other == file, scope.starts_with(&helper.scope))).copied()
    }

    fn expand(&self, file: &'a str, test: &'s Test<'a>, calling: &mut Vec<&'a str>) -> Case<'s, 'a> {
        let body = &test.body;
        let mut case = Case {
            file,
            test,
            checks: Vec::new(),
            skips: body.skips.clone(),
            rows: body.rows.clone(),
            unseen_tables: body.unseen_tables,
        };
        for step in &body.steps {
            let start = case.checks.len();
            let own = step.checks.iter().map(|check| Found {
                check: check.clone(),
                file,
                incidental: check.written.relation == Relation::Succeeds,
            });
            case.checks.extend(own);
            let name = step.callee.filter(|name| !calling.contains(name));
            if let Some((home, helper)) = name.and_then(|name| self.find(name, file, &test.scope))
                && calling.len() <= MAX_CALL_DEPTH
                && start < MAX_CHECKS
            {
                calling.push(helper.name);
                case.inline(start, step, self.expand(home, helper, calling));
                calling.pop();
            }
            let mut wrappers = step.wrappers.iter().filter_map(|name| self.find(name, file, &test.scope));
            let is_muffled =
                case.checks.len() > start && wrappers.any(|(_, wrapper)| drops_failures(wrapper));
            for found in &mut case.checks[start..] {
                let reach = &mut found.check.reach;
                reach.dead = step
                    .reach
                    .dead
                    .or(reach.dead)
                    .or(is_muffled.then_some("what wraps it drops its failure"));
                reach.guards = reach.guards.saturating_add(step.reach.guards);
            }
        }
        case
    }
}

impl<'a> Case<'_, 'a> {
    /// The checks from `start` on are what the step's name alone suggested.
    fn inline(&mut self, start: usize, step: &Step<'a>, mut helper: Case<'_, 'a>) {
        let is_check = sounds_like_check(helper.test.name);
        if is_check && !helper.checks.is_empty() {
            self.checks.truncate(start);
        } else if is_check
            && !mentions(helper.test.tokens, &["assert", "expect", "throw", "raise", "panic", "super", "t"])
        {
            let hollow = Some("the function that it calls checks nothing");
            self.checks[start..].iter_mut().for_each(|found| found.check.reach.dead = hollow);
        }
        let argument = |name: &str| {
            let by_keyword = step.arguments.iter().find(|a| a.len() > 2 && a[0].is(name) && a[1].is("="));
            let position = helper.test.parameters.iter().position(|parameter| *parameter == name)?;
            by_keyword
                .map(|a| &a[2..])
                .or(step.arguments.get(position).map(Vec::as_slice))
                .filter(|a| a.len() < 200)
        };
        let apply = |claim: &Claim<'a>| claim.map(|tokens| substitute(tokens, argument));
        for mut found in helper.checks {
            let resolved = apply(&found.check.resolved);
            found.incidental |= !is_check && resolved == found.check.resolved;
            found.check.circular |= resolved.is_vacuous() && !found.check.resolved.is_vacuous();
            found.check.written = apply(&found.check.written);
            found.check.resolved = resolved;
            self.checks.push(found);
        }
        if step.reach.dead.is_none() {
            self.skips.append(&mut helper.skips);
        }
        self.rows.append(&mut helper.rows);
        self.unseen_tables += helper.unseen_tables;
    }

    pub fn live(&self) -> impl Iterator<Item = &Found<'a>> {
        self.checks.iter().filter(|found| found.check.reach.dead.is_none())
    }

    /// How a message names it.
    pub fn title(&self) -> String {
        let name = crate::finding::quote(self.test.name);
        match self.test.role {
            Role::Test => format!("the test {name}"),
            Role::Helper => format!("the helper {name}"),
            Role::Module => format!("the test module {name}"),
            Role::TopLevel => "the code outside the tests".to_owned(),
        }
    }
}
