//! Reads Makefiles and justfiles as far as needed to list what a target runs.

use std::collections::HashMap;

#[derive(Default)]
pub(super) struct Target {
    pub needs: Vec<String>,
    pub recipe: Vec<String>,
}

#[derive(Default)]
pub(super) struct Makefile {
    pub targets: HashMap<String, Target>,
    pub default: Option<String>,
    variables: HashMap<String, String>,
}

impl Makefile {
    pub fn parse(text: &str) -> Self {
        let mut file = Self::default();
        let mut current: Vec<String> = Vec::new();
        for line in text.replace("\\\n", " ").lines() {
            if line.starts_with(['\t', ' ']) && !current.is_empty() {
                current.iter().for_each(|name| {
                    file.targets.entry(name.clone()).or_default().recipe.push(line.trim().to_owned())
                });
                continue;
            }
            let line = line.split('#').next().unwrap_or_default().trim();
            let Some(at) = line.find([':', '=']) else { continue };
            let (left, right) = (&line[..at], line[at..].trim_start_matches(':'));
            if let Some(value) = right.strip_prefix('=') {
                current.clear();
                let name = left.trim_end_matches(['?', '+', ' ']).rsplit(' ').next().unwrap_or_default();
                let slot = file.variables.entry(name.to_owned()).or_default();
                *slot = if left.ends_with('+') { format!("{slot} {value}") } else { value.trim().to_owned() };
                continue;
            }
            let (needs, recipe) = right.split_once(';').unwrap_or((right, ""));
            current = left.split_whitespace().map(str::to_owned).collect();
            file.default =
                file.default.take().or(current.first().filter(|name| !name.starts_with('.')).cloned());
            for name in &current {
                let target = file.targets.entry(name.clone()).or_default();
                target.needs.extend(needs.split_whitespace().map(str::to_owned));
                // A second recipe for a target replaces the first.
                if needs.trim().is_empty() {
                    target.recipe.clear();
                }
                target.recipe.extend((!recipe.is_empty()).then(|| recipe.to_owned()));
            }
        }
        file
    }

    /// Whether make goes on after a failure in this target.
    pub fn ignores_errors(&self, target: &str) -> bool {
        let variable = |name: &str| self.variables.get(name).map_or("", String::as_str);
        self.targets
            .get(".IGNORE")
            .is_some_and(|rule| rule.needs.is_empty() || rule.needs.iter().any(|name| name == target))
            || variable("MAKEFLAGS")
                .split_whitespace()
                .any(|flag| matches!(flag, "-i" | "--ignore-errors" | "-n"))
            || variable("SHELL").ends_with("true")
    }

    pub fn is_one_shell(&self) -> bool {
        self.targets.contains_key(".ONESHELL")
    }

    pub fn expand(&self, text: &str) -> String {
        const MAX_LENGTH: usize = 1 << 16;
        let mut text = text.replace("$(MAKE)", "make");
        for _ in 0..3 {
            for (name, value) in &self.variables {
                if text.len() < MAX_LENGTH
                    && text.contains('$')
                    && text.contains(name.as_str())
                    && value.len() < 1000
                {
                    text = text.replace(&format!("$({name})"), value).replace(&format!("${{{name}}}"), value);
                }
            }
        }
        text.replace("$$", "$")
    }
}
