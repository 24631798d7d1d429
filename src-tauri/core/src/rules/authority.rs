//! What an agent may do unasked. Sprag answers the question; it is no sandbox.

use jiff::SignedDuration;
use serde::{Deserialize, Serialize};
use specta::Type;

use super::{Rule, RuleKind};
use crate::{
    Ending, Project, Result, Time,
    approval::Verdict,
    request::{Action, RequestView},
    text,
};

const PERMIT_TERM: SignedDuration = SignedDuration::from_hours(24);

/// The person's yes to exactly one action.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Permit {
    pub action: String,
    pub until: Time,
}

impl Permit {
    pub(super) fn from(action: String, time: Time) -> Self {
        Self { action, until: Time(time.0.checked_add(PERMIT_TERM).unwrap_or(time.0)) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Say {
    /// Act, then report.
    Go,
    /// Act by the rule's procedure.
    Careful,
    Ask,
    /// No rule speaks of it.
    Unknown,
    /// The person said no.
    Refused,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Ruling {
    pub say: Say,
    pub rule: Option<Rule>,
}

impl Ruling {
    /// Why a hook stops the command. One that no rule speaks of is left to the agent's host.
    pub fn refusal(&self) -> Option<String> {
        let rule = self.rule.as_ref().filter(|_| self.say == Say::Ask)?;
        Some(format!(
            "A rule says: {}. Ask with `sprag may 'THE EXACT COMMAND' --why TEXT`.",
            rule.sentence()
        ))
    }
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Permission {
    #[serde(flatten)]
    pub ruling: Ruling,
    pub summary: String,
    pub request: Option<RequestView>,
}

impl Permission {
    pub fn ending(&self) -> Ending {
        match self.ruling.say {
            Say::Go | Say::Careful => Ending::Fine,
            Say::Ask | Say::Unknown => Ending::Waiting,
            Say::Refused => Ending::Refused,
        }
    }
}

impl Project {
    /// What the rules say of a command line, or of an action in words. Records nothing.
    pub fn ruling(&self, action: &str) -> Result<Ruling> {
        let standing = self.standing()?;
        let (asked, now) = (self.privacy.clean(action.trim()), self.host.now());
        if standing.rulebook.permits.iter().any(|permit| permit.action == asked && permit.until > now) {
            return Ok(Ruling { say: Say::Go, rule: None });
        }
        let mut rules = Vec::new();
        for kind in [RuleKind::Ask, RuleKind::Careful, RuleKind::Allow] {
            rules.extend(self.rules_in_force(&standing, kind)?);
        }
        rules.sort_by_key(|rule| rule.tier);
        Ok(rule_on(action, &rules))
    }

    /// Asks the person where the rules do not allow the action.
    pub fn may(&self, action: &str, why: Option<&str>) -> Result<Permission> {
        let action = text::required("action", action)?;
        let why = text::optional("reason", why)?;
        self.privacy.refuse_secret(&action)?;
        let mut ruling = self.ruling(&action)?;
        let question = Action::Permit { action: self.privacy.clean(&action), why };
        let refusal = self
            .last_answer(&self.standing()?, &question.question())?
            .filter(|(it, decision)| decision.verdict == Verdict::Rejected && it.ask.action == question);
        let mut request = None;
        let summary = match (ruling.say, &ruling.rule, refusal) {
            (Say::Go, None, _) => "Yes: the person allowed it.".into(),
            (Say::Go | Say::Careful, Some(rule), _) => format!("Yes. {}", rule.sentence()),
            (.., Some((_, decision))) => {
                ruling.say = Say::Refused;
                format!("No. The person said: {}", decision.reason())
            }
            (_, rule, None) => {
                request = self.sign_or_ask(question, None)?;
                let cause = rule.as_ref().map_or_else(|| "No rule allows it".into(), Rule::sentence);
                format!("Not yet. {}. Ask again once the person has answered.", cause.trim_end_matches('.'))
            }
        };
        Ok(Permission { ruling, summary, request })
    }
}

/// Each command of the line gets the first rule that speaks of it, and the strictest answer stands.
fn rule_on(action: &str, rules: &[Rule]) -> Ruling {
    let rule_for = |words: Vec<String>| {
        let rule = rules.iter().find(|rule| speaks_of(rule, &words));
        let (rank, say) = match rule.map(|rule| rule.kind) {
            Some(RuleKind::Allow) => (0, Say::Go),
            Some(RuleKind::Careful) => (1, Say::Careful),
            None => (2, Say::Unknown),
            Some(_) => (3, Say::Ask),
        };
        (rank, Ruling { say, rule: rule.cloned() })
    };
    let strictest = commands(&action.to_lowercase(), 0).into_iter().map(rule_for).max_by_key(|it| it.0);
    strictest.map_or(Ruling { say: Say::Unknown, rule: None }, |(_, ruling)| ruling)
}

/// Leave covers a command that begins with the rule's words. A ban also finds them among options.
fn speaks_of(rule: &Rule, words: &[String]) -> bool {
    let text = rule.text.to_lowercase();
    let same = |wanted: &str, word: &str| match wanted.split_once('*') {
        Some((start, end)) => word.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
        None => word == wanted,
    };
    let mut words = words.iter();
    if rule.kind != RuleKind::Ask {
        return text.split_whitespace().all(|wanted| words.next().is_some_and(|word| same(wanted, word)));
    }
    text.split_whitespace().enumerate().all(|(at, wanted)| {
        let program =
            |word: &str| at == 0 && word.rsplit(['/', '\\']).next().is_some_and(|it| same(wanted, it));
        words.any(|word| same(wanted, word) || program(word))
    })
}

/// The words of each command in a shell line, those in `$(…)` and `sh -c '…'` included.
fn commands(line: &str, depth: u8) -> Vec<Vec<String>> {
    let (mut found, mut words, mut word) = (Vec::new(), Vec::<String>::new(), String::new());
    let (mut quote, mut last) = (None, ' ');
    for character in line.replace("\\\n", " ").chars().chain(['\n']) {
        let substitutes = quote != Some('\'') && (character == '`' || (last, character) == ('$', '('));
        let separates =
            matches!(character, ';' | '|' | '(' | ')' | '\n') || (character == '&' && last != '>');
        last = character;
        match (quote, character) {
            _ if substitutes => quote = None,
            (Some(open), _) if open == character => quote = None,
            (Some(_), _) => word.push(character),
            (None, '\'' | '"') => quote = Some(character),
            (None, _) if !separates && !character.is_whitespace() => word.push(character),
            _ => {}
        }
        if quote.is_none() && (substitutes || separates || character.is_whitespace()) && !word.is_empty() {
            let script = words.last().is_some_and(|it| ["-c", "-lc", "eval"].contains(&it.as_str()));
            if script && depth < 3 && word.contains(' ') {
                found.extend(commands(&word, depth + 1));
            }
            words.push(std::mem::take(&mut word));
        }
        if quote.is_none() && (substitutes || separates) && !words.is_empty() {
            found.push(std::mem::take(&mut words));
        }
    }
    // An apostrophe in prose opens a quotation that never ends.
    words.extend(word.split_whitespace().map(String::from));
    found.extend((!words.is_empty()).then_some(words));
    found
}
