//! What a letter may ask for: each is one call of `Project`, so the rules are those of the command line.

use serde::Deserialize;
use serde_json::{Value, json};
use sprag_gates::Command;

use crate::{
    Project, Result,
    evidence::VerifyOptions,
    loops::NewLoop,
    note::{HypothesisState, LedgerQuery, NewNote},
    packet::{CompleteOptions, PacketOptions, RunOptions},
};

#[derive(Deserialize)]
#[serde(tag = "do", rename_all = "kebab-case", deny_unknown_fields)]
pub enum Letter {
    Status {},
    Handoff {},
    Ledger(LedgerQuery),
    Note(NewNote),
    Hypothesis {
        id: String,
        state: HypothesisState,
        evidence: Option<String>,
        reason: Option<String>,
    },
    Cite {
        notes: Vec<String>,
    },
    OpenLoop(NewLoop),
    CloseLoop {
        id: String,
        resolution: Option<String>,
    },
    Acknowledge {
        id: String,
        reply: String,
    },
    Block {
        reason: String,
    },
    Claim {
        claim: String,
        axis: Option<String>,
    },
    Run {
        focus: Option<String>,
        #[serde(default)]
        checks: Vec<String>,
    },
    Verify {
        command: Command,
        axis: Option<String>,
    },
    Complete {
        next: Option<String>,
    },
    Advance {},
}

impl Letter {
    pub fn runs_commands(&self) -> bool {
        let is_command =
            |line: &String| line.parse().is_ok_and(|claim: crate::claim::Claim| claim.runs_a_command());
        match self {
            Self::Run { .. } | Self::Verify { .. } | Self::Complete { .. } | Self::Advance {} => true,
            Self::Note(NewNote { claim: Some(claim), .. }) | Self::Claim { claim, .. } => is_command(claim),
            _ => false,
        }
    }

    pub fn carry_out(self, project: &Project) -> Result<Value> {
        let for_axis = |axis| VerifyOptions { axis, ..VerifyOptions::default() };
        Ok(match self {
            Self::Status {} => json!(project.status()?),
            Self::Handoff {} => json!(project.handoff()?),
            Self::Ledger(query) => {
                json!(project.ledger(&LedgerQuery { limit: query.limit.or(Some(50)), ..query })?)
            }
            Self::Note(new) => json!({ "note": project.add_note(new)? }),
            Self::Hypothesis { id, state, evidence, reason } => {
                json!({ "note": project.judge_hypothesis(&id, state, evidence.as_deref(), reason.as_deref())? })
            }
            Self::Cite { notes } => json!({ "packet": project.cite(None, &notes)? }),
            Self::OpenLoop(new) => json!({ "loop": project.open_loop(&new)? }),
            Self::CloseLoop { id, resolution } => {
                json!({ "loop": project.close_loop(&id, resolution.as_deref(), None)? })
            }
            Self::Acknowledge { id, reply } => json!({ "directive": project.acknowledge(&id, &reply)? }),
            Self::Block { reason } => json!(project.block(&reason)?),
            Self::Claim { claim, axis } => json!(project.claim(claim.parse()?, for_axis(axis))?),
            Self::Run { focus, checks } => {
                let packet = PacketOptions { checks, ..PacketOptions::default() };
                json!(project.run(RunOptions { focus, packet, ..RunOptions::default() })?)
            }
            Self::Verify { command, axis } => json!(project.verify(&command, for_axis(axis))?),
            Self::Complete { next } => {
                json!(project.complete(CompleteOptions { next, ..CompleteOptions::default() })?)
            }
            Self::Advance {} => json!(project.advance(Default::default())?),
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_example_in_the_guide_is_a_letter() {
        let examples =
            Vec::from_iter(include_str!("guide.md").lines().filter(|line| line.starts_with("    {")));
        assert_eq!(examples.len(), 15);
        for example in examples {
            serde_json::from_str::<super::Letter>(example).expect(example);
        }
    }
}
