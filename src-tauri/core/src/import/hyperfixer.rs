//! hyperfixer: its gates become a `sprag.toml`.

use serde::Serialize;
use sprag_gates::config::{Config, Gate};

use super::haul::Haul;
use crate::Result;

pub(super) fn read(text: &str, haul: &mut Haul) -> Result<()> {
    let mut config = Config::from_hyperfixer(text)?;
    if config.wants_default_gates {
        haul.unmapped
            .push("It lists no gates, so `sprag check` goes on reading it for the default ones.".into());
        return Ok(());
    }
    let idle =
        Vec::from_iter(config.gates.extract_if(.., |gate| gate.command.is_none()).map(|gate| gate.name));
    haul.leave("These gates have no command, and were left out", &idle);
    let verdicts = config
        .out_dir
        .iter()
        .map(|folder| format!("Verdicts go to .sprag/local, no longer to {}.", folder.display()));
    haul.unmapped.extend(verdicts);
    haul.config = Some(config);
    Ok(())
}

pub(super) fn as_toml(config: &Config) -> String {
    #[derive(Serialize)]
    struct File<'a> {
        #[serde(skip_serializing_if = "Clone::clone")]
        fail_fast: bool,
        #[serde(skip_serializing_if = "<[_]>::is_empty")]
        gate: &'a [Gate],
    }
    let file = File { fail_fast: config.fail_fast, gate: &config.gates };
    let gates = toml_edit::ser::to_string_pretty(&file).expect("a gate holds only what TOML can spell");
    format!(
        "# The checks that every packet must pass. `sprag check` runs them, the cheapest first.\n\n{gates}"
    )
}
