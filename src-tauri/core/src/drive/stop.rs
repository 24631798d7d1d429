//! Why a drive stops.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{
    Ending, Error, ErrorCode, NextAction, Project, Result,
    journal::ALL,
    next::{Step, Work},
    packet::{Packet, PacketState, PacketView},
    request::Action,
};

/// More than a drive works on at once.
const MAX_TAKEABLE: u32 = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum StopReason {
    TargetProven,
    NoMoreWork,
    PacketBudget,
    TimeBudget,
    CostBudget,
    Paused,
    Interrupted,
    Request,
    Blocked,
    Policy,
    SafetyFloor,
    NoProgress,
    Conflict,
    AgentFailed,
    UsageLimit,
    ToolError,
}

impl StopReason {
    pub fn ending(self) -> Ending {
        use StopReason::*;
        match self {
            TargetProven | NoMoreWork | PacketBudget | TimeBudget | CostBudget | Paused | Interrupted => {
                Ending::Fine
            }
            Request | Blocked | Policy | SafetyFloor => Ending::Waiting,
            AgentFailed | UsageLimit | ToolError => Ending::Tool,
            NoProgress | Conflict => Ending::Refused,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename = "DriveStop")]
pub struct Stop {
    pub reason: StopReason,
    pub message: String,
    /// The way on.
    pub hint: String,
    pub packet: Option<String>,
}

impl Stop {
    pub fn new(reason: StopReason, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self { reason, message: message.into(), hint: hint.into(), packet: None }
    }

    /// For an error that only says that the rules hold the work back.
    pub fn for_refusal(error: Error) -> Result<Self> {
        let reason = match error.code {
            ErrorCode::Paused => StopReason::Policy,
            ErrorCode::CapabilityGap => StopReason::Blocked,
            _ => return Err(error),
        };
        Ok(Self::new(reason, error.message, error.hint))
    }

    pub fn at(self, packet: &str) -> Self {
        Self { packet: Some(packet.into()), ..self }
    }

    pub fn blocked(id: &str, reason: Option<&str>) -> Self {
        let message = format!("{id} is blocked: {}", reason.unwrap_or_default());
        Self::new(StopReason::Blocked, message, "Clear that up and close its loop, then drive again.").at(id)
    }
}

impl Project {
    /// What forbids unattended work now. Repeated findings do not: a drive counts its own agents' failures.
    pub fn halt(&self) -> Result<Option<Stop>> {
        let situation = self.situation(None)?;
        let next = situation.next()?;
        let said = next.text.trim_start_matches("Stop: ").trim_start_matches("Wait: ");
        let mut letters = said.chars();
        let said: String = letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect();
        let (standing, ladder) = (&situation.standing, &situation.standing.ladder);
        let reason = match (next.action, &situation.packet) {
            (NextAction::Wait, None) if self.waiting_request(Action::GO_ON)?.is_some() => StopReason::Policy,
            (NextAction::Wait, Some(open))
                if !self.escalations(open, situation.content.digest()?)?.is_empty() =>
            {
                StopReason::SafetyFloor
            }
            (NextAction::Wait, _) => StopReason::Request,
            (NextAction::Stop, Some(open)) if open.spent_check().is_some() => StopReason::SafetyFloor,
            (NextAction::Stop, None) => match self.journal.latest::<Packet>(Packet::WORKED_ON)? {
                Some(last) if last.state == PacketState::Blocked => {
                    return Ok(Some(Stop::blocked(&last.id, last.reason.as_deref())));
                }
                _ if self.own_packet().is_err() => StopReason::Blocked,
                _ if situation
                    .target()
                    .is_some_and(|it| ladder.position(it) <= ladder.position(&standing.stage)) =>
                {
                    StopReason::TargetProven
                }
                _ => StopReason::NoMoreWork,
            },
            _ => return Ok(None),
        };
        let (message, hint) =
            said.split_once(". ").map_or((said.clone(), ""), |(it, rest)| (format!("{it}."), rest));
        Ok(Some(Stop { packet: situation.packet.map(|open| open.id), ..Stop::new(reason, message, hint) }))
    }

    /// Whether `run` would make up a packet for a missing axis, for want of one that somebody asked for.
    pub fn would_aim(&self) -> Result<bool> {
        Ok(matches!(self.situation(None)?.step()?, Step::Open(work) if matches!(*work, Work::Aim(_))))
    }

    /// The packets that could be opened now: those whose blocker has gone, then the planned ones that are ready.
    pub fn takeable_packets(&self) -> Result<Vec<PacketView>> {
        let mut packets = Vec::new();
        for blocked in self.journal.tagged::<Packet>(PacketState::Blocked.name(), ALL)? {
            if !blocked.waits_on.as_deref().map_or(Ok(false), |id| self.is_loop_open(id))? {
                packets.push(self.packet(&blocked.id)?);
            }
        }
        packets.extend(self.ready_packets(MAX_TAKEABLE)?);
        Ok(packets)
    }
}
