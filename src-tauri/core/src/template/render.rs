//! From a template and its answers to packets.

use std::collections::HashMap;

use sprag_gates::Command;

use super::{Answers, CHECKPOINT, Step, Template};
use crate::{Error, ErrorCode, Result, claim::Claim, evidence::can_fail, packet::PacketOptions, text};

/// One packet. Its `after` holds the keys of others.
pub(super) struct Rendered {
    pub key: String,
    pub title: String,
    pub options: PacketOptions,
    /// The unanswered questions that it cannot be finished without.
    pub asks: Vec<String>,
}

/// What `{name}` stands for.
pub(super) struct Gaps<'a> {
    template: &'a Template,
    values: HashMap<&'a str, String>,
}

impl<'a> Gaps<'a> {
    pub fn new(template: &'a Template, answers: &Answers) -> Self {
        let value = |question: &'a super::Question| {
            Some((question.name.as_str(), answers.get(&question.name).or(question.default.as_ref())?.clone()))
        };
        Self { template, values: template.questions.iter().filter_map(value).collect() }
    }

    pub fn value(&self, name: &str) -> Option<&str> {
        self.values.get(name).map(String::as_str)
    }

    /// Also gives the questions that the text names and that have no answer. An answer is never searched for gaps.
    fn fill_with(&self, text: &str, spell: fn(&str) -> String) -> (String, Vec<String>) {
        let mut parts = text.split('{');
        let (mut filled, mut open) = (parts.next().unwrap_or_default().to_owned(), Vec::new());
        for part in parts {
            match part.split_once('}').map(|(name, rest)| (name, self.value(name), rest)) {
                Some((_, Some(value), rest)) => filled.extend([spell(value).as_str(), rest]),
                Some((name, None, rest)) if self.template.question(name).is_some() => {
                    filled.push_str(&format!("[{name}]{rest}"));
                    open.push(name.into());
                }
                _ => filled.extend(["{", part]),
            }
        }
        (filled, open)
    }

    pub fn fill(&self, text: &str) -> String {
        self.fill_with(text, on_one_line).0
    }

    /// None while an answer is lacking.
    fn exact(&self, text: &str, spell: fn(&str) -> String, open: &mut Vec<String>) -> Option<String> {
        let (filled, lacking) = self.fill_with(text, spell);
        let is_whole = lacking.is_empty();
        open.extend(lacking);
        is_whole.then_some(filled)
    }

    fn alone(&self, word: &str) -> Option<&str> {
        self.value(word.strip_prefix('{')?.strip_suffix('}')?)
    }

    /// The line is split into words first, so that no answer can change what the claim says.
    fn claim(&self, line: &str, open: &mut Vec<String>) -> Result<Option<Claim>> {
        let mut words = Some(Vec::new());
        for word in shlex::split(line).unwrap_or_default() {
            let filled = match self.alone(&word) {
                Some(value) => Some(Vec::from_iter(value.lines().map(String::from))),
                None => self.exact(&word, on_one_line, open).map(|word| vec![word]),
            };
            words = words.zip(filled).map(|(words, filled)| [words, filled].concat());
        }
        let claim = words.map(|words| Claim::from_words(&words)).transpose();
        claim.map_err(|error| Error { message: format!("`{line}`: {}", error.message), ..error })
    }

    /// An answer is a whole command, or else one quoted word of it.
    fn check(&self, line: &str, open: &mut Vec<String>) -> Option<String> {
        let quoted = |value: &str| shlex::try_quote(&on_one_line(value)).unwrap_or_default().into_owned();
        self.alone(line).map(Into::into).or_else(|| self.exact(line, quoted, open))
    }

    fn render(&self, step: &Step, key: String, phase: &str) -> Result<Rendered> {
        let mut open = Vec::from_iter(step.settles.iter().filter(|name| self.value(name).is_none()).cloned());
        let claims = step.claims.iter().map(|line| self.claim(line, &mut open));
        let claims = claims.collect::<Result<Vec<_>>>()?.into_iter().flatten().collect();
        let checks = Vec::from_iter(step.checks.iter().filter_map(|line| self.check(line, &mut open)));
        if let Some(line) = checks.iter().find(|line| !can_fail(&Command::Shell(line.to_string()))) {
            let message = format!("`{line}` cannot fail, so it would prove nothing.");
            return Err(Error::new(ErrorCode::CannotFail, message, "Answer with a command that can."));
        }
        let mut paths =
            |paths: &[String]| paths.iter().filter_map(|it| self.exact(it, on_one_line, &mut open)).collect();
        let options = PacketOptions {
            detail: step.detail.as_deref().map(|detail| self.fill(detail)),
            claims,
            checks,
            confirm: step.confirm.iter().map(|text| self.fill(text)).collect(),
            scope: paths(&step.scope),
            seals: paths(&step.seals),
            records: step.records.clone(),
            phase: Some(phase.into()),
            risk: step.risk,
            tools: step.tools.clone(),
            read_only: step.read_only,
            once: step.once,
            ..PacketOptions::default()
        };
        let needed = self.template.questions.iter().filter(|it| !it.optional && open.contains(&it.name));
        Ok(Rendered {
            key,
            title: self.fill(&step.title),
            options,
            asks: needed.map(|it| it.name.clone()).collect(),
        })
    }
}

pub(super) fn on_one_line(value: &str) -> String {
    Vec::from_iter(value.lines()).join(", ")
}

impl Template {
    pub(super) fn checkpoint_step(&self) -> Step {
        let file = self.checkpoint.file.as_deref().unwrap_or("scope.md");
        let table = [
            format!("rows '{file}' 1 Stated Found Verdict"),
            format!("every '{file}' Verdict is confirmed different missing new"),
            format!("every '{file}' Decision filled where Verdict is-not confirmed"),
        ];
        let opening = self.questions.iter().filter(|question| !self.settles_later(question));
        Step {
            key: CHECKPOINT.into(),
            title: "Compare the stated scope with what is really there".into(),
            detail: Some(format!(
                "{} Set each thing that was stated against what you found, in a table in {file} with the columns \
                 Stated, Found, Verdict and Decision.",
                self.checkpoint.look
            )),
            settles: opening.map(|question| question.name.clone()).collect(),
            claims: table.into_iter().chain(self.checkpoint.claims.iter().cloned()).collect(),
            confirm: vec!["The answers and the scope are right, and each difference is settled".into()],
            ..Step::default()
        }
    }

    pub(super) fn render(&self, answers: &Answers) -> Result<Vec<Rendered>> {
        let mut gaps = Gaps::new(self, answers);
        let checkpoint = self.checkpoint_step();
        let later = self.phases.iter().flat_map(|phase| phase.steps.iter().map(move |step| (phase, step)));
        // What stands for each step: its packets, or for one that is left out, what it would have come after.
        let mut made = HashMap::<&str, Vec<String>>::new();
        let (mut packets, mut previous) = (Vec::new(), Vec::new());
        for (phase, step) in [(&self.phases[0], &checkpoint)].into_iter().chain(later) {
            let after: Vec<String> = match &step.after {
                Some(keys) => keys.iter().flat_map(|key| made[key.as_str()].clone()).collect(),
                None => previous,
            };
            let condition = step.when.as_deref().and_then(|when| when.split_once('='));
            let items = match &step.each {
                _ if condition.is_some_and(|(name, value)| gaps.value(name) != Some(value)) => Vec::new(),
                Some(list) => {
                    gaps.value(list).unwrap_or_default().lines().map(|it| Some(it.to_owned())).collect()
                }
                None => vec![None],
            };
            let mut keys = Vec::new();
            for (number, item) in (1..).zip(items) {
                let mut key = step.key.clone();
                if let Some(item) = item {
                    key = format!("{key}:{}", text::slug(&item));
                    gaps.values.extend([
                        ("slug", text::slug(&item)),
                        ("number", format!("{number}")),
                        ("item", item),
                    ]);
                }
                let mut packet = gaps.render(step, key.clone(), &phase.title)?;
                packet.options.after.clone_from(&after);
                packets.push(packet);
                keys.push(key);
            }
            previous = if keys.is_empty() { after } else { keys };
            made.insert(&step.key, previous.clone());
        }
        Ok(packets)
    }
}
