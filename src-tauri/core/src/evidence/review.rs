//! A review: the agent's own judgement. It is a claim, shown as one, and never counts as proof.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use specta::Type;

use super::questions;
use crate::{
    Error, ErrorCode, Finding, FindingCode, Project, Result, Time,
    journal::{Recorded, Subject},
    stage::Stage,
    text,
};

/// The topic of a packet's review of itself.
pub const SELF_REVIEW: &str = "self";

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Judgement {
    /// An axis, or `self`.
    pub topic: String,
    pub text: String,
    /// Answers to the topic's set questions.
    pub answers: BTreeMap<String, String>,
    pub passed: bool,
    pub packet: Option<String>,
    pub digest: String,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum ReviewEvent {
    #[serde(rename = "review.given")]
    Given(Judgement),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Review {
    pub id: String,
    pub time: Time,
    pub actor: String,
    #[serde(flatten)]
    pub judgement: Judgement,
}

#[derive(Clone, Debug, Default)]
pub struct ReviewOptions {
    pub answers: BTreeMap<String, String>,
    pub failed: bool,
}

fn tag(topic: &str, digest: &str) -> String {
    format!("{topic}@{digest}")
}

impl Subject for Review {
    const PREFIX: &'static str = "v";
    const NOUN: &'static str = "review";
    type Event = ReviewEvent;

    fn fold(id: &str, history: Vec<Recorded<ReviewEvent>>) -> Option<Self> {
        let Recorded { time, actor, event: ReviewEvent::Given(judgement), .. } =
            history.into_iter().next()?;
        Some(Self { id: id.into(), time, actor, judgement })
    }

    fn tags(&self) -> Vec<String> {
        let Judgement { topic, digest, packet, .. } = &self.judgement;
        [topic.clone(), tag(topic, digest)].into_iter().chain(packet.clone()).collect()
    }
}

impl Project {
    /// Records the agent's review of the present content.
    pub fn add_review(&self, topic: &str, text: &str, options: ReviewOptions) -> Result<Review> {
        let text = text::required("review", text)?;
        let standing = self.standing()?;
        let topic = if topic.eq_ignore_ascii_case(SELF_REVIEW) {
            self.require_packet()?;
            SELF_REVIEW.to_owned()
        } else {
            let axis = standing.ladder.find_axis(topic)?;
            if !axis.judgement {
                let message =
                    format!("{} is not a matter of judgement: only a command proves it.", axis.title);
                return Err(Error::new(
                    ErrorCode::NotReady,
                    message,
                    format!("Run `sprag verify --axis {} -- COMMAND`.", axis.id),
                ));
            }
            axis.id.clone()
        };
        let counts = topic != SELF_REVIEW || standing.current().self_review;
        let answers = questions::checked(&topic, options.answers, counts && !options.failed)?;
        let passed = !options.failed && !questions::fall_short(&answers);
        let digest = self.scan()?.digest;
        let mut writer = self.writer()?;
        let packet = self.own_packet()?.map(|packet| packet.id);
        let judgement = Judgement { topic, text, answers, passed, packet, digest };
        let id = writer.start::<Review>(ReviewEvent::Given(judgement))?;
        writer.commit()?;
        self.journal.find(&id)
    }

    /// From Service Quality on a packet needs a pass. Before that, only the agent's own fail stands in its way.
    pub(crate) fn self_review_finding(&self, stage: &Stage, digest: &str) -> Result<Option<Finding>> {
        let message = match self.journal.latest::<Review>(&tag(SELF_REVIEW, digest))? {
            Some(Review { judgement, .. }) if !judgement.passed => {
                format!(
                    "Your own review says that the work falls short: {}",
                    text::clip(&judgement.text, 300)
                )
            }
            None if stage.self_review => {
                format!("At {} a packet needs a passing self review of these files.", stage.title)
            }
            _ => return Ok(None),
        };
        let hint = format!("Weigh the work against the plan: {}.", questions::command_for(SELF_REVIEW));
        Ok(Some(Finding::new(FindingCode::SelfReviewMissing, SELF_REVIEW, message).with_hint(hint)))
    }

    /// The latest review of this content on the topic, if it is a pass.
    pub(crate) fn passing_review(&self, topic: &str, digest: &str) -> Result<Option<Review>> {
        Ok(self.journal.latest::<Review>(&tag(topic, digest))?.filter(|review| review.judgement.passed))
    }
}
