//! `hyperfixer.config.json`, where unknown keys are allowed unless they look like a slip.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::Duration;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Config, Gate, Source, Timeout};
use crate::parsers::Parser;
use crate::{Command, Error, Result};

const FILE_KEYS: &[&str] = &["gates", "failFast", "outDir"];
const GATE_KEYS: &[&str] =
    &["name", "cost", "command", "fixCommand", "inputs", "parser", "optional", "enabled", "timeoutMs"];
const REMARK_KEYS: &[&str] = &["description", "comment", "note", "notes"];

pub fn parse(source: Source<'_>) -> Result<Config> {
    let file = Object::parse(source, source.text)?;
    file.refuse_slips(FILE_KEYS)?;
    let mut gates = Vec::new();
    for written in file.get::<Vec<&RawValue>>("gates")?.unwrap_or_default() {
        let object = Object::parse(source, written.get())?;
        let gate = gate(&object)?;
        if let Some(problem) = gate.problem(&gates) {
            return Err(object.error(object.text, problem));
        }
        gates.push(gate);
    }
    Ok(Config {
        gates,
        wants_default_gates: !file.fields.contains_key("gates"),
        fail_fast: file.get("failFast")?.unwrap_or(true),
        out_dir: Some(file.get::<PathBuf>("outDir")?.unwrap_or_else(|| ".hyperfixer".into())),
    })
}

fn gate(object: &Object<'_>) -> Result<Gate> {
    object.refuse_slips(GATE_KEYS)?;
    let missing = |key| object.error(object.text, format!("a gate needs a `{key}`"));
    let command = |key| {
        Ok::<_, Error>(object.get::<Command>(key)?.filter(|command| *command != Command::Argv(Vec::new())))
    };
    let timeout = object.get::<f64>("timeoutMs")?.map(|milliseconds| {
        let limit =
            Duration::try_from_secs_f64(milliseconds.round() / 1000.0).ok().filter(|limit| !limit.is_zero());
        limit
            .map(Timeout)
            .ok_or_else(|| object.error(object.fields["timeoutMs"].get(), "`timeoutMs` must be above 0"))
    });
    let gate = Gate {
        name: object.get("name")?.ok_or_else(|| missing("name"))?,
        cost: object.get("cost")?.ok_or_else(|| missing("cost"))?,
        command: command("command")?,
        inputs: object.get("inputs")?.unwrap_or_default(),
        parser: object.get::<Parser>("parser")?,
        fix: command("fixCommand")?,
        optional: object.get("optional")?.unwrap_or(false),
        enabled: object.get("enabled")?.unwrap_or(true),
        timeout: timeout.transpose()?,
        // hyperfixer ignores `env`, so only a list of names is taken to be meant for Sprag.
        env: object.get("env").ok().flatten().unwrap_or_default(),
        cwd: None,
    };
    // `cmd` or `run` in place of `command` would silently turn the gate off.
    if gate.command.is_none()
        && gate.enabled
        && let Some((key, value)) = object.unknown(GATE_KEYS).next()
    {
        return Err(object.error(value.get(), format!("gate `{}` has `{key}` but no `command`", gate.name)));
    }
    Ok(gate)
}

/// A JSON object whose values are still slices of the file, and so know their line.
struct Object<'a> {
    source: Source<'a>,
    text: &'a str,
    fields: BTreeMap<String, &'a RawValue>,
}

impl<'a> Object<'a> {
    fn parse(source: Source<'a>, text: &'a str) -> Result<Self> {
        let mut object = Self { source, text, fields: BTreeMap::new() };
        object.fields = object.decode(text, "")?;
        Ok(object)
    }

    fn get<T: Deserialize<'a>>(&self, key: &str) -> Result<Option<T>> {
        self.fields.get(key).map_or(Ok(None), |value| self.decode(value.get(), &format!("`{key}`: ")))
    }

    fn decode<T: Deserialize<'a>>(&self, part: &'a str, context: &str) -> Result<T> {
        serde_json::from_str(part).map_err(|error| {
            let message = error.to_string();
            let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(start, _)| start);
            let line = self.line_of(part) + error.line().saturating_sub(1);
            self.source.error(Some(line), format!("{context}{message}"))
        })
    }

    fn unknown(&self, known: &[&str]) -> impl Iterator<Item = (&String, &&'a RawValue)> {
        self.fields.iter().filter(move |(key, _)| {
            let remark = REMARK_KEYS.contains(&key.as_str()) || !key.starts_with(char::is_alphabetic);
            !remark && !known.contains(&key.as_str())
        })
    }

    fn refuse_slips(&self, known: &[&str]) -> Result<()> {
        for (key, value) in self.unknown(known).filter(|(key, _)| key.len() < 32) {
            let resembles = |meant: &&&str| {
                let slips = strsim::osa_distance(&key.to_lowercase(), &meant.to_lowercase());
                slips <= if meant.len() > 5 { 2 } else { 1 } && !self.fields.contains_key(**meant)
            };
            if let Some(meant) = known.iter().find(resembles) {
                return Err(self.error(value.get(), format!("unknown key `{key}`; did you mean `{meant}`?")));
            }
        }
        Ok(())
    }

    fn line_of(&self, part: &str) -> usize {
        self.source.line_at(part.as_ptr().addr() - self.source.text.as_ptr().addr())
    }

    fn error(&self, part: &str, problem: impl Into<String>) -> Error {
        self.source.error(Some(self.line_of(part)), problem)
    }
}
