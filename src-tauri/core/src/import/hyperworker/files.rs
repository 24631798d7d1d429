//! What HyperWorker keeps only in files: a project's objective, its rules, and its tasks' instructions.

use std::collections::HashMap;

use super::super::{
    folder::Folder,
    haul::Haul,
    markdown::{self, Part, Yaml},
};
use crate::{
    Result,
    rules::{NewRule, RuleKind, Tier},
};

const TIERS: [Tier; 4] = [Tier::NonNegotiable, Tier::Scope, Tier::Technical, Tier::Style];

pub(super) fn read(folder: &Folder, haul: &mut Haul) -> Result<()> {
    let mut instructions = HashMap::new();
    for at in 0..haul.tracks.len() {
        let (project, home) = (haul.tracks[at].id.clone(), format!("projects/{}", haul.tracks[at].id));
        let parts = markdown::parts(&folder.page(&format!("{home}/PROJECT.md"))?);
        let under = |word: &str| {
            let part = parts.iter().find(|part| part.level > 1 && part.heading.to_lowercase().contains(word));
            part.map_or("", |part| part.body.as_str())
        };
        let line = &mut haul.tracks[at];
        line.goal = under("objective").into();
        if haul.active == Some(at) {
            let product = if line.goal.is_empty() { &line.title } else { &line.goal };
            let fields = [
                ("Product", product.as_str()),
                ("MVP", under("included")),
                ("Non-goals", under("excluded")),
                ("Constraints", under("constraint")),
                ("Success Criteria", under("completion")),
                ("Current Stage", "Tiny MVP"),
            ];
            let fields = fields.iter().filter(|(_, text)| !text.is_empty());
            haul.plan = Some(format!(
                "# Plan\n{}",
                String::from_iter(fields.map(|(name, text)| format!("\n## {name}\n\n{text}\n")))
            ));
        }
        if !line.archived {
            let page = folder.page(&format!("{home}/00-REFERENCE-rules.md"))?;
            haul.rules.extend(markdown::parts(&page).iter().flat_map(rules).map(|rule| (Some(at), rule)));
        }
        for place in [format!("{home}/done"), format!("{home}/tasks")] {
            for name in folder.list(&place) {
                let path = if name.ends_with(".md") {
                    format!("{place}/{name}")
                } else {
                    format!("{place}/{name}/task.md")
                };
                let text = folder.page(&path)?;
                let (front, body) = Yaml::front_matter(&text);
                let from_name = || Vec::from_iter(name.trim_end_matches(".md").split('-').take(2)).join("-");
                instructions.insert(
                    format!("{project}/{}", front.one("id").unwrap_or_else(from_name)),
                    body.to_owned(),
                );
            }
        }
    }
    for task in &mut haul.tasks {
        task.tell("", &instructions.remove(&task.id).unwrap_or_default());
    }
    Ok(())
}

/// A tier's list, the table of banned phrases, or the table of facts. What is still in brackets was never filled in.
fn rules(part: &Part) -> Vec<NewRule> {
    let heading = part.heading.to_lowercase();
    let tier = |text: &str| {
        TIERS.get(text.chars().find_map(|it| it.to_digit(10))?.checked_sub(1)? as usize).copied()
    };
    let phrase =
        |cell: Option<&String>| cell.map_or("", |it| it.trim_matches(['"', '`', '“', '”'])).to_owned();
    let mut rules = Vec::new();
    if let Some(tier) = tier(&heading).filter(|_| heading.starts_with("tier")) {
        rules.extend(
            part.items().into_iter().map(|text| NewRule { tier, ..NewRule::new(RuleKind::Guidance, text) }),
        );
    } else if heading.starts_with("banned") {
        rules.extend(part.rows().iter().map(|row| {
            let banned = phrase(row.first());
            // As in "— (em dash)".
            let banned = banned.split_once(" (").map_or(banned.as_str(), |(token, _)| token);
            NewRule {
                tier: row.get(2).and_then(|cell| tier(cell)).unwrap_or(Tier::Style),
                detail: Some(phrase(row.get(1)))
                    .filter(|it| !it.is_empty())
                    .map(|it| format!("instead: {it}")),
                ..NewRule::new(RuleKind::Banned, banned)
            }
        }));
    } else if heading.starts_with("canonical facts") {
        rules.extend(part.rows().iter().map(|row| NewRule::new(RuleKind::Fixed, phrase(row.get(1)))));
    }
    rules.retain(|rule| !(rule.text.is_empty() || (rule.text.starts_with('[') && rule.text.ends_with(']'))));
    rules
}
