//! Requests: questions that only a person may answer.
//!
//! The answer is not here but in the project's own chain, where its signature is checked.

mod describe;
mod enact;
mod inbox;
mod present;
mod review;

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_gates::tree::Baseline;

pub use inbox::{DecisionView, Inbox, RequestState, RequestView};
pub(crate) use present::Present;
pub use review::{ProofView, RequestReview};

use crate::{
    Time,
    approval::Standing,
    checks::{Checks, Weakened},
    evidence::Runnable,
    journal::{Recorded, Subject},
    rules::{Policy, Rule},
};

/// What happens if the person approves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(tag = "kind", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Action {
    Advance {
        from: String,
        to: String,
        retire: Vec<Retired>,
    },
    /// Current Stage was edited by hand.
    SetStage {
        from: String,
        to: String,
    },
    /// The stage was reached under a grant.
    ReviewStage {
        from: String,
        to: String,
    },
    Grant {
        up_to: String,
        until: Time,
    },
    /// `checks` replace the pinned ones.
    Waiver {
        packet: Option<String>,
        items: Vec<Weakened>,
        checks: Option<Checks>,
    },
    SignOff {
        packet: String,
    },
    /// None stands for the main track.
    SwitchTrack {
        from: Option<String>,
        to: Option<String>,
        why: Option<String>,
    },
    /// New terms that ask less of a planned packet.
    EditPacket {
        packet: String,
        #[specta(type = BriefTitle)]
        brief: Box<crate::packet::Brief>,
    },
    DropPacket {
        packet: String,
        reason: String,
    },
    /// Other answers to a template's questions than those that were given.
    Answer {
        track: String,
        answers: crate::template::Answers,
    },
    Spawn {
        workstream: crate::program::Workstream,
    },
    Retire {
        member: String,
        reason: Option<String>,
    },
    Enrol {
        key: String,
    },
    RemoveApprover {
        key: String,
    },
    ChangeRules {
        add: Vec<Rule>,
        remove: Vec<Rule>,
    },
    ChangePolicy {
        policy: Policy,
    },
    /// Ends the pause after a finished packet.
    GoOn {
        after: String,
        reasons: Vec<String>,
    },
    /// Leave for one action that no rule allows.
    Permit {
        action: String,
        why: Option<String>,
    },
    /// The person's word to whichever agent is at work.
    Direct {
        text: String,
    },
    /// Signed by the new key alone, so everyone else sees that key as unverified.
    ResetKey,
    /// `copy` is the hash of the cleaned line that stands in for the entry.
    Redact {
        entry: String,
        copy: String,
    },
    /// Entries or blobs that are lost for good, or that lack authority, and that `audit` is to stop naming.
    WriteOff {
        hashes: Vec<String>,
    },
}

/// All that the window is told to expect of a packet's terms. It is shown the rest in words.
#[derive(Serialize, Type)]
pub struct BriefTitle {
    pub title: String,
}

/// A criterion of finished packets that no longer has to hold.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Retired {
    pub command: String,
    pub packets: Vec<String>,
}

impl Action {
    /// Asking the same question again refreshes the waiting request, and files no second one.
    pub(crate) fn question(&self) -> String {
        match self {
            Self::Advance { .. } => Self::ADVANCE.into(),
            Self::SetStage { .. } => Self::SET_STAGE.into(),
            Self::ReviewStage { to, .. } => Self::review_question(to),
            Self::Grant { .. } => Self::GRANT.into(),
            Self::Waiver { packet, .. } => Self::waiver_question(packet.as_deref()),
            Self::SignOff { packet } => Self::sign_off_question(packet),
            Self::SwitchTrack { .. } => Self::SWITCH_TRACK.into(),
            Self::EditPacket { packet: id, .. }
            | Self::DropPacket { packet: id, .. }
            | Self::Retire { member: id, .. } => {
                format!("{}:{id}", self.kind())
            }
            Self::Answer { track, answers } => {
                format!("answer:{track}:{}", Vec::from_iter(answers.keys().cloned()).join(","))
            }
            Self::Spawn { workstream } => format!("spawn:{}", crate::text::slug(&workstream.name)),
            Self::Enrol { key } | Self::RemoveApprover { key } => format!("approver:{key}"),
            Self::ChangeRules { add, remove } => {
                // A replacement is asked for again with a newer value, and stays the same question.
                let rules = if remove.is_empty() { add } else { remove };
                let sentences = String::from_iter(rules.iter().map(Rule::sentence));
                format!("rules:{}", &sprag_log::hash(format!("{} {sentences}", add.len()))[..16])
            }
            Self::ChangePolicy { .. } => "policy".into(),
            Self::GoOn { .. } => Self::GO_ON.into(),
            Self::Permit { action, .. } => format!("permit:{}", &sprag_log::hash(action)[..16]),
            Self::Direct { .. } => "directive".into(),
            Self::ResetKey => "reset-key".into(),
            Self::Redact { .. } | Self::WriteOff { .. } => self.kind(),
        }
    }

    pub(crate) const ADVANCE: &str = "advance";
    pub(crate) const GO_ON: &str = "go-on";
    pub(crate) const GRANT: &str = "grant";
    pub(crate) const SWITCH_TRACK: &str = "switch-track";
    pub(crate) const SET_STAGE: &str = "set-stage";

    pub(crate) fn waiver_question(packet: Option<&str>) -> String {
        format!("waiver:{}", packet.unwrap_or_default())
    }

    pub(crate) fn sign_off_question(packet: &str) -> String {
        format!("sign-off:{packet}")
    }

    pub(crate) fn review_question(stage: &str) -> String {
        format!("review-stage:{stage}")
    }

    pub(crate) fn kind(&self) -> String {
        serde_json::to_value(self)
            .ok()
            .and_then(|action| Some(action["kind"].as_str()?.into()))
            .unwrap_or_default()
    }

    pub(crate) fn packet(&self) -> Option<&str> {
        match self {
            Self::Waiver { packet, .. } => packet.as_deref(),
            Self::SignOff { packet } => Some(packet),
            _ => None,
        }
    }

    /// Whether the answer is about the project's files as they are now.
    pub(crate) fn follows_content(&self) -> bool {
        matches!(self, Self::Advance { .. } | Self::Waiver { .. } | Self::SignOff { .. })
    }
}

/// A command that the person is shown, and that approving runs again.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Proof {
    pub run: Runnable,
    pub axes: Vec<String>,
    /// Finished packets that have it as a criterion.
    pub packets: Vec<String>,
}

/// All that the person decides on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ask {
    pub action: Action,
    /// The content that it is about, and the content that its diff starts from.
    pub content: Option<Baseline>,
    pub since: Option<Baseline>,
    pub proofs: Vec<Proof>,
    /// The agent's reviews that stand in for proof.
    pub reviews: Vec<String>,
}

impl From<Action> for Ask {
    fn from(action: Action) -> Self {
        Self { action, content: None, since: None, proofs: Vec::new(), reviews: Vec::new() }
    }
}

impl Ask {
    pub fn digest(&self) -> Option<&str> {
        self.content.as_ref().map(|content| content.digest.as_str())
    }

    /// Differs whenever the person would be deciding something else. A commit alone does not move it.
    pub fn revision(&self) -> String {
        let parts = (&self.action, self.digest(), &self.proofs, &self.reviews);
        sprag_log::hash(serde_json::to_string(&parts).expect("a request is plain data"))[..16].into()
    }
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum RequestEvent {
    #[serde(rename = "request.filed")]
    Filed(Ask),
    #[serde(rename = "request.refreshed")]
    Refreshed(Ask),
    /// Decided, or no longer needed.
    #[serde(rename = "request.closed")]
    Closed { withdrawn: bool },
    /// An agent ended a pause, as the policy lets it.
    #[serde(rename = "request.lifted")]
    Lifted { reason: String },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Request {
    pub id: String,
    pub ask: Ask,
    pub filed: Time,
    pub actor: String,
    pub refreshed: Option<Time>,
    pub open: bool,
}

impl Request {
    pub const OPEN: &str = "open";

    pub fn open_on(question: &str) -> String {
        format!("open:{question}")
    }

    /// A merge can bring in the answer, or a move of the stage that leaves nothing to ask.
    pub(crate) fn is_waiting(&self, standing: &Standing) -> bool {
        let overtaken = matches!(&self.ask.action, Action::Advance { from, .. } | Action::SetStage { from, .. } if *from != standing.stage);
        let switched = matches!(&self.ask.action, Action::SwitchTrack { to, .. } if *to == standing.track);
        self.open && !overtaken && !switched && standing.decision(&self.id).is_none()
    }
}

impl Subject for Request {
    const PREFIX: &'static str = "r";
    const NOUN: &'static str = "request";
    type Event = RequestEvent;

    fn fold(id: &str, history: Vec<Recorded<RequestEvent>>) -> Option<Self> {
        let mut request: Option<Self> = None;
        for Recorded { event, time, actor, .. } in history {
            match (event, &mut request) {
                (RequestEvent::Filed(ask), None) => {
                    request =
                        Some(Self { id: id.into(), ask, filed: time, actor, refreshed: None, open: true });
                }
                (RequestEvent::Refreshed(ask), Some(request)) if request.open => {
                    request.ask = ask;
                    request.refreshed = Some(time);
                }
                (RequestEvent::Closed { .. } | RequestEvent::Lifted { .. }, Some(request)) => {
                    request.open = false
                }
                _ => {}
            }
        }
        request
    }

    fn tags(&self) -> Vec<String> {
        let question = self.ask.action.question();
        if self.open { vec![Self::OPEN.into(), Self::open_on(&question), question] } else { vec![question] }
    }
}
