//! The first `sprag.toml` of a project.

use serde::Serialize;
use toml_edit::ser::ValueSerializer;

use crate::config::Gate;

const OPENING: &str = "\
# Gates are the checks that all work in this project must pass. `sprag check` runs them:
# the cheapest first, and those of equal cost side by side.
#
# A gate that passed is not run again until its command, a variable named in `env` or a file
# matched by `inputs` changes. Ignored files count too, and `!` leaves a folder out. Narrow
# `inputs` only to what you are sure of: a file that is missing there can hide a failure.
#
# A gate may also have: fix, cwd, parser, optional, enabled, timeout = \"10m\".
";

const EXAMPLE: &str = "
# No checks were found here. Add yours, like this one:
#
# [[gate]]
# name = \"test\"
# cost = 30
# command = [\"make\", \"test\"]   # or one string, for the shell
# inputs = [\"**\"]
";

/// Lists longer than this get a line for each item.
const MAX_WIDTH: usize = 100;

/// The text of a `sprag.toml` that holds `gates`.
pub fn draft(gates: &[Gate]) -> String {
    let tables: String = gates.iter().map(table).collect();
    format!("{OPENING}{}", if gates.is_empty() { EXAMPLE } else { &tables })
}

/// One gate, to go at the end of a `sprag.toml`.
pub fn table(gate: &Gate) -> String {
    let fields = gate.serialize(ValueSerializer::new()).expect("a gate holds only what TOML can spell");
    let mut text = String::from("\n[[gate]]\n");
    for (key, value) in fields.as_inline_table().into_iter().flatten() {
        let mut spelt = value.to_string();
        if key == "cost" {
            spelt = spelt.trim_end_matches(".0").to_owned();
        } else if key == "enabled" {
            spelt.push_str("   # a run of no tests fails, so remove this line once there is a test");
        } else if let Some(items) = value.as_array().filter(|_| key == "inputs" && spelt.len() > MAX_WIDTH) {
            let lines: String =
                items.iter().map(|item| format!("    {},\n", item.to_string().trim())).collect();
            spelt = format!("[\n{lines}]");
        }
        text.push_str(&format!("{key} = {}\n", spelt.trim()));
    }
    text
}
