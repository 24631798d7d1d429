mod drafting;
mod reading;
mod rewriting;

use super::*;

fn try_parse(text: &str) -> Result<Plan, PlanError> {
    Plan::parse(text, &software_stage_names())
}

#[track_caller]
fn parse(text: &str) -> Plan {
    try_parse(text).unwrap_or_else(|error| panic!("{error} in {text:?}"))
}
