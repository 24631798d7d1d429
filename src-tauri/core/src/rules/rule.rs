//! One rule, as it is asked for and as the log keeps it.

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_gates::Command;

use super::Origin;
use crate::{Error, ErrorCode, Project, Result, evidence::Runnable, packet::Scope, text};

/// Every command reads the rules, so they stay short.
const MAX_RULE_BYTES: usize = 1000;

/// The highest first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename = "RuleTier", rename_all = "kebab-case")]
pub enum Tier {
    NonNegotiable,
    Scope,
    #[default]
    Technical,
    Style,
}

/// What a rule's text is.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum RuleKind {
    /// A sentence for the briefing.
    #[default]
    Guidance,
    /// A phrase that no change may add, in any letter case.
    Banned,
    /// A phrase that no change may reword or remove.
    Fixed,
    /// A condition under which the agent stops and blocks.
    Stop,
    /// A role on the council.
    Reviewer,
    /// An action that the agent may take unasked.
    Allow,
    /// An action that it may take by a rehearsed procedure.
    Careful,
    /// An action that it must ask for.
    Ask,
    /// The path of the person's standards, which are pinned by hash.
    Standards,
    /// The name of a number that may get no worse.
    Measure,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum Better {
    Lower,
    Higher,
}

/// What a measurement is held to.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename = "MeasureBar")]
pub struct Bar {
    pub better: Better,
    /// How far it may fall behind the best value, in percent.
    pub tolerance: f64,
    /// Its value when the rule was made.
    pub start: f64,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, Type)]
#[serde(default, deny_unknown_fields)]
pub struct NewRule {
    pub kind: RuleKind,
    pub tier: Tier,
    pub text: String,
    /// The reason; for a reviewer what it looks for, and for a careful action its way back.
    pub detail: Option<String>,
    /// Rules on one topic conflict, and the higher tier wins.
    pub topic: Option<String>,
    /// Globs of the files that a phrase applies to; none means all.
    pub paths: Vec<String>,
    /// A reviewer's or a measurement's shell line.
    pub command: Option<String>,
    pub better: Option<Better>,
    pub tolerance: Option<f64>,
}

impl NewRule {
    pub fn new(kind: RuleKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), ..Self::default() }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Rule {
    pub id: String,
    pub kind: RuleKind,
    pub tier: Tier,
    pub text: String,
    pub detail: Option<String>,
    pub topic: Option<String>,
    pub paths: Vec<String>,
    pub run: Option<Runnable>,
    /// Of a standards file.
    pub hash: Option<String>,
    pub bar: Option<Bar>,
    /// It holds only while this track is active.
    pub track: Option<String>,
    /// The template, suggestion or import that it came from.
    pub source: Option<String>,
}

impl Rule {
    pub(super) fn new_id() -> String {
        format!("u{}", sprag_log::random_hex::<6>())
    }

    /// All that it demands, as the person reads it before signing.
    pub fn sentence(&self) -> String {
        let Self { text, .. } = self;
        let command = self.run.as_ref().map(|run| format!(" (`{}`)", run.shell_line())).unwrap_or_default();
        let within =
            if self.paths.is_empty() { String::new() } else { format!(" in {}", self.paths.join(", ")) };
        let demand = match self.kind {
            RuleKind::Guidance => text.clone(),
            RuleKind::Banned => format!("Never write “{text}”{within}"),
            RuleKind::Fixed => format!("Keep “{text}” word for word{within}"),
            RuleKind::Stop => format!("Stop if: {text}"),
            RuleKind::Reviewer => format!("Reviewed for {text}{command}"),
            RuleKind::Allow => format!("May do unasked: {text}"),
            RuleKind::Careful => format!("May do with a way back: {text}"),
            RuleKind::Ask => format!("Ask first: {text}"),
            RuleKind::Standards => format!("Keep to the standards in {text}"),
            RuleKind::Measure => {
                let bar = self.bar.map(|Bar { better, tolerance, start }| {
                    let side = if better == Better::Lower { "rise" } else { "fall" };
                    let slack = (tolerance > 0.0).then(|| format!(" by more than {tolerance}%"));
                    format!(" must not {side}{}; it began at {start}", slack.unwrap_or_default())
                });
                format!("{text}{command}{}", bar.unwrap_or_default())
            }
        };
        match &self.detail {
            Some(detail) => format!("{} ({detail})", demand.trim_end_matches('.')),
            None => demand,
        }
    }

    pub(super) fn says_the_same(&self, other: &Self) -> bool {
        let substance = |it: &Self| (it.kind, it.tier, it.sentence(), it.topic.clone(), it.hash.clone());
        self.track == other.track && substance(self) == substance(other)
    }

    /// A measurement or a standards file has one rule, so a second takes the place of the first.
    pub(super) fn replaces(&self, other: &Self) -> bool {
        matches!(self.kind, RuleKind::Measure | RuleKind::Standards)
            && (self.kind, &self.text) == (other.kind, &other.text)
    }
}

impl Project {
    /// Checks the rule, and fills in what is taken from the project as it is now.
    pub(super) fn make_rule(&self, new: NewRule, origin: &Origin) -> Result<Rule> {
        let bad = |message: &str, hint: &str| Err(Error::new(ErrorCode::BadInput, message, hint));
        let NewRule { kind, tier, paths, .. } = new;
        let mut text = text::required("rule", &new.text)?;
        let detail = text::optional("detail", new.detail.as_deref())?;
        let topic = text::optional("topic", new.topic.as_deref())?.map(|topic| topic.to_lowercase());
        let command = text::optional("command", new.command.as_deref())?;
        let parts = || [&text].into_iter().chain(&detail).chain(&topic).chain(&command).chain(&paths);
        parts().try_for_each(|part| self.privacy.refuse_secret(part))?;
        if parts().map(String::len).sum::<usize>() > MAX_RULE_BYTES {
            return Err(Error::new(
                ErrorCode::TooLarge,
                format!("A rule may hold {MAX_RULE_BYTES} bytes."),
                "Keep longer standards in a file: `sprag rule add --kind standards FILE`.",
            ));
        }
        Scope::new(&paths)?;
        if !paths.is_empty() && !matches!(kind, RuleKind::Banned | RuleKind::Fixed) {
            return bad("Only a banned or a fixed phrase takes paths.", "Name the files in the rule's text.");
        }
        if command.is_some() && !matches!(kind, RuleKind::Reviewer | RuleKind::Measure) {
            return bad(
                "Only a reviewer or a measurement takes a command.",
                "A check is a gate in sprag.toml.",
            );
        }
        if kind == RuleKind::Careful && detail.is_none() {
            return bad("A careful action needs its way back.", "Give the procedure as the rule's detail.");
        }
        let run = command.map(|line| self.runnable(&Command::Shell(line))).transpose()?;
        let mut hash = None;
        if kind == RuleKind::Standards {
            text = text.replace('\\', "/").trim_start_matches("./").into();
            let Some(standards) = self.read_standards(&text)? else {
                return bad(
                    &format!("The project has no file {text}."),
                    "Give its path from the project's root.",
                );
            };
            hash = Some(sprag_log::hash(standards));
        }
        let mut bar = None;
        if kind == RuleKind::Measure {
            let tolerance = new.tolerance.unwrap_or_default();
            let (Some(run), Some(better), 0.0..=100.0) = (&run, new.better, tolerance) else {
                return bad(
                    "A measurement needs a command, a direction, and a tolerance of 0 to 100 percent.",
                    "See `sprag measure --help`.",
                );
            };
            bar = Some(Bar { better, tolerance, start: self.take_reading(run)? });
        }
        let Origin { track, source } = origin.clone();
        Ok(Rule { id: Rule::new_id(), kind, tier, text, detail, topic, paths, run, hash, bar, track, source })
    }
}
