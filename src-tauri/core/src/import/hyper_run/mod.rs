//! Hyper Run: goals, verified commands, memories and capabilities under `.hyper`.

mod goals;
mod lessons;

use std::collections::HashMap;

use serde_json::Value;
use sprag_gates::{
    Command,
    config::{Config, Gate},
};

use super::{
    folder::Folder,
    haul::{Happening, Haul},
    json::{self, Loose},
    markdown,
};
use crate::{
    Result,
    plan_file::{PLAN, parse_plan},
    rules::{NewRule, RuleKind},
    stage::Ladder,
    text,
};

/// How much of a command's output is kept, from its end.
const OUTPUT_BYTES: usize = 4000;

pub(super) fn read(folder: &Folder, haul: &mut Haul) -> Result<()> {
    let state: Value = serde_json::from_str(&folder.page(".hyper/state.json")?).unwrap_or_default();
    let ladder = Ladder::default();
    let stated = ladder.find_stage(&state["stage"].words()).ok();
    let drafted = || Some(crate::plan::draft("this project", state["project"].as_str(), &stated?.title));
    haul.plan = folder.text(PLAN)?.or_else(drafted);
    if let Some(plan) = &haul.plan {
        let plan = parse_plan(plan.as_bytes(), &ladder)?;
        let until = ladder.find_stage(&state["run_until"].words()).ok().map(|stage| &stage.id);
        if let Some(until) = until.filter(|until| plan.target_stage.as_ref() != Some(until)) {
            haul.unmapped
                .push(format!("Its run aimed at {until}. To go on with that: `sprag run --until {until}`."));
        }
        haul.stage = plan.current_stage;
    }
    let endings = logs(folder, haul)?;
    let remembered = lessons::from_memories(folder, haul)?;
    goals::read(folder, &state["current_goal_id"].words(), &endings, &remembered, haul)?;
    lessons::merge_repeats(haul);
    evidence(folder, haul)?;
    capabilities(folder, haul)
}

/// Keeps each advance, and gives the state that each goal was last closed in.
fn logs(folder: &Folder, haul: &mut Haul) -> Result<HashMap<String, String>> {
    let mut events = Vec::new();
    for name in folder.list(".hyper/logs").iter().filter(|name| !name.starts_with("verified")) {
        let text = folder.page(&format!(".hyper/logs/{name}"))?;
        events.extend(json::lines(&text).filter_map(|(_, line)| serde_json::from_str::<Value>(line).ok()));
    }
    events.sort_by_cached_key(|event| event["created_at"].time());
    let mut endings = HashMap::new();
    for event in &events {
        let goal = event["goal_id"].words();
        match event["type"].words().as_str() {
            "runtime_packet_closed" => drop(endings.insert(goal, event["state"].keyword())),
            "state_repaired" => drop(endings.insert(goal, event["to_status"].keyword())),
            "stage_advanced" => {
                let (from, to) = (event["from_stage"].words(), event["to_stage"].words());
                let id = format!("{goal} to {to}");
                if haul.records.iter().all(|known| known.id != id) {
                    let text = format!("Advanced from {from} to {to}, which nobody signed");
                    haul.records.push(Happening {
                        id,
                        time: event["created_at"].time(),
                        text,
                        ..Happening::default()
                    });
                }
            }
            _ => {}
        }
    }
    Ok(endings)
}

fn evidence(folder: &Folder, haul: &mut Haul) -> Result<()> {
    let mut unread = Vec::new();
    for name in folder.list(".hyper/verified-evidence") {
        let Some(id) = name.strip_suffix(".json") else { continue };
        let page = |ending: &str| folder.page(&format!(".hyper/verified-evidence/{id}.{ending}"));
        let Ok(run @ Value::Object(_)) = serde_json::from_str(&page("json")?) else {
            unread.push(name);
            continue;
        };
        let axis = run["axis"].said().map(|axis| format!(", for {axis}")).unwrap_or_default();
        let (command, status) = (Command::Argv(run["command"].each()), run["status"].words());
        let output = page("stdout.txt")? + &page("stderr.txt")?;
        // Cut between lines, so that no secret loses the name that marks it.
        let cut = output.ceil_char_boundary(output.len().saturating_sub(OUTPUT_BYTES));
        let from = output[..cut].rfind('\n').filter(|_| !output.contains("PRIVATE KEY")).unwrap_or(0);
        haul.records.push(Happening {
            id: id.into(),
            time: run["finished_at"].time(),
            text: format!("`{command}` {status} with exit code {}{axis}", run["exit_code"].words()),
            detail: output[from..].into(),
            task: run["goal_id"].said(),
            claim: None,
        });
    }
    haul.leave("These records of commands cannot be read", &unread);
    Ok(())
}

/// An active validator becomes a gate, and a candidate a gate that is switched off.
fn capabilities(folder: &Folder, haul: &mut Haul) -> Result<()> {
    let mut config = Config { gates: Vec::new(), fail_fast: true, out_dir: None, wants_default_gates: false };
    let (mut idle, mut left) = (Vec::new(), Vec::new());
    for state in ["active", "candidates"] {
        let home = format!(".hyper/capabilities/{state}");
        for kind in folder.list(&home) {
            for file in folder.list(&format!("{home}/{kind}")) {
                let Some(name) = file.strip_suffix(".md") else { continue };
                if config.gates.iter().any(|gate| gate.name == name) {
                    continue;
                }
                let text = folder.page(&format!("{home}/{kind}/{file}"))?;
                let parts = markdown::parts(&text);
                let part =
                    |heading: &str| parts.iter().find(|part| part.is(heading)).map(|part| part.body.as_str());
                let signal =
                    markdown::labelled(&text, "Signal").or(part("Required Behavior")).unwrap_or(&text);
                let quoted = part("How To Run")
                    .into_iter()
                    .chain([signal])
                    .flat_map(|it| it.split('`').skip(1).step_by(2));
                let command =
                    quoted.into_iter().find(|it| !it.trim().is_empty() && !it.starts_with("hyper "));
                match (command.filter(|_| kind == "validator"), state == "active") {
                    (Some(command), enabled) => {
                        idle.extend((!enabled).then(|| name.to_owned()));
                        config
                            .gates
                            .push(Gate { enabled, ..Gate::new(name, 10.0, Command::Shell(command.into())) })
                    }
                    (None, true) => {
                        haul.rules.push((None, NewRule::new(RuleKind::Guidance, text::clip(signal, 4000))))
                    }
                    (None, false) => left.push(name.to_owned()),
                }
            }
        }
    }
    haul.leave("These validators were only candidates, so their gates are switched off", &idle);
    haul.leave("These were only candidates, and were left out", &left);
    haul.config = Some(config).filter(|config| !config.gates.is_empty());
    Ok(())
}
