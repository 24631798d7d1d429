//! Where the project stands, and the one thing to do next.

use serde::Serialize;
use specta::Type;

use crate::{
    Ending, Error, ErrorCode, Project, Result,
    approval::{Standing, Verdict},
    content::{Content, LazyContent},
    finding::ending_of,
    packet::{Packet, PacketState, STALL_AFTER},
    plan::Plan,
    request::{Action, Request},
    stage::{Axis, AxisState, Readiness},
    text,
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum NextAction {
    Run,
    Continue,
    Fix,
    Advance,
    Wait,
    Stop,
}

#[derive(Clone, Debug, PartialEq, Serialize, Type)]
pub struct Next {
    pub action: NextAction,
    /// A sentence or two, which name the command.
    pub text: String,
    pub command: Option<String>,
}

impl Next {
    fn new(action: NextAction, text: impl Into<String>, command: Option<&str>) -> Self {
        Self { action, text: text.into(), command: command.map(Into::into) }
    }

    pub(crate) fn fix(command: &str) -> Self {
        Self::new(NextAction::Fix, format!("Fix the findings, then run `{command}` again."), Some(command))
    }

    pub(crate) fn stop(text: impl Into<String>) -> Self {
        Self::new(NextAction::Stop, text, None)
    }

    pub(crate) fn wait(request: &Request, what: &str) -> Self {
        Self::new(
            NextAction::Wait,
            format!("Wait: only a person can {what}, in the app or with `sprag approve {}`.", request.id),
            None,
        )
    }
}

/// What `run` would open.
pub(crate) enum Work {
    Take(Box<Packet>),
    Focus { title: String, answers: Option<String> },
    Aim(Axis),
}

pub(crate) enum Step {
    Open(Box<Work>),
    Other(Next),
}

pub(crate) struct Situation<'a> {
    pub project: &'a Project,
    pub standing: Standing,
    pub plan: Plan,
    pub content: LazyContent<'a>,
    pub packet: Option<Packet>,
    /// Why it is not known which packet is this checkout's.
    undecided: Option<Error>,
}

impl Project {
    /// `content` saves a scan where the caller has just made one.
    pub(crate) fn situation<'a>(&'a self, content: Option<&'a Content>) -> Result<Situation<'a>> {
        let standing = self.standing()?;
        let (packet, undecided) = match self.own_packet() {
            Err(several @ Error { code: ErrorCode::SeveralPackets, .. }) => (None, Some(several)),
            packet => (packet?, None),
        };
        let plan = self.plan(&standing.ladder)?;
        Ok(Situation {
            project: self,
            standing,
            plan,
            content: LazyContent::new(self, content),
            packet,
            undecided,
        })
    }

    pub fn next(&self) -> Result<Next> {
        self.situation(None)?.next()
    }
}

impl Situation<'_> {
    pub fn target(&self) -> Option<&String> {
        self.standing.target.as_ref().or(self.plan.target_stage.as_ref())
    }

    pub fn readiness(&self) -> Result<Vec<Readiness>> {
        if self.project.is_beside_the_ladder(&self.standing)? {
            return Ok(Vec::new());
        }
        self.project.readiness(&self.standing.ladder, self.standing.current(), &self.content)
    }

    pub fn next(&self) -> Result<Next> {
        let work = match self.step()? {
            Step::Open(work) => work,
            Step::Other(next) => return Ok(next),
        };
        let what = match &*work {
            Work::Take(packet) => text::clip(&packet.brief.title, 120),
            Work::Focus { title, .. } => text::clip(title, 120),
            Work::Aim(axis) => format!("prove {}", axis.title),
        };
        // A plain `run` would return to the plan's target.
        let command = if self.standing.target.is_some() { "sprag run --auto" } else { "sprag run" };
        Ok(Next::new(
            NextAction::Run,
            format!("Run `{command}` to open the next packet: {what}"),
            Some(command),
        ))
    }

    pub fn step(&self) -> Result<Step> {
        let open = |work| Ok(Step::Open(Box::new(work)));
        let project = self.project;
        if let Some(Error { message, hint, .. }) = &self.undecided {
            return Ok(Step::Other(Next::stop(format!("{message} {hint}"))));
        }
        if let Some(next) = self.held()? {
            return Ok(Step::Other(next));
        }
        if let Some(packet) = &self.packet {
            return self.within(packet).map(Step::Other);
        }
        if project.is_driven()? {
            return Ok(Step::Other(Next::stop(
                "Stop here: the drive gives the next packet to a fresh agent.",
            )));
        }
        let track = project.active_track_id(&self.standing)?;
        let last = project.journal.latest::<Packet>(Packet::WORKED_ON)?.filter(|it| it.brief.track == track);
        if let Some(blocked) = last.clone().filter(|packet| packet.state == PacketState::Blocked) {
            if !blocked.waits_on.as_deref().map_or(Ok(false), |id| project.is_loop_open(id))? {
                return open(Work::Take(blocked.into()));
            }
            let (id, reason) = (&blocked.id, text::clip(blocked.reason.as_deref().unwrap_or_default(), 200));
            let text = format!(
                "Stop: {id} is blocked ({reason}). Go on with `sprag resume {id}`, or `sprag run FOCUS` for other work."
            );
            return Ok(Step::Other(Next::stop(text)));
        }
        if let Some(work) = self.unanswered_rejection()? {
            return open(work);
        }

        let rows = self.readiness()?;
        // Every change outdates a review, so one that has been given is renewed last.
        let missing = rows.iter().filter(|row| row.needs_work()).min_by_key(|row| row.reviewed);
        if let Some(request) = project.waiting_request(Action::ADVANCE)?.filter(|_| missing.is_none())
            && project.holding_the_stage(&self.standing)?.is_none()
        {
            let granted = matches!(&request.ask.action, Action::Advance { to, retire, .. }
                if project.usable_grant(&self.standing, to, &request.ask.reviews, !retire.is_empty())?.is_some());
            let advance = || {
                Next::new(
                    NextAction::Advance,
                    "Run `sprag advance`: a grant now covers it.",
                    Some("sprag advance"),
                )
            };
            return Ok(Step::Other(if granted {
                advance()
            } else {
                Next::wait(&request, "approve the stage")
            }));
        }
        if let Some(request) = project.waiting_request(&Action::waiver_question(None))? {
            return Ok(Step::Other(Next::wait(&request, "accept weaker checks")));
        }
        let planned = project.first_ready_packet(&self.standing)?;
        let (ladder, stage) = (&self.standing.ladder, self.standing.current());
        let following = ladder.after(&stage.id);
        let beyond_target =
            self.target().filter(|target| ladder.position(target) < ladder.position(&stage.id));
        let named = last
            .and_then(|packet| packet.acceptance?.1.next)
            .map(|title| Work::Focus { title, answers: None });
        let has_work =
            planned.is_some() || (beyond_target.is_none() && (missing.is_some() || following.is_none()));
        if let Some(work) = named.filter(|_| has_work).or(planned.map(|packet| Work::Take(packet.into()))) {
            return open(work);
        }
        if let Some(next) = self.track_next(missing.is_some())? {
            return Ok(Step::Other(next));
        }

        let stale = rows.iter().any(|row| row.state == AxisState::Stale);
        let at_target = self
            .target()
            .filter(|target| **target == stage.id && missing.is_none() && !stale && following.is_some());
        if let Some(target) = beyond_target.or(at_target) {
            let text = format!(
                "Stop: the target, {}, is proven. Raise Target Stage in plan.md to go on.",
                ladder.stage(target).title
            );
            return Ok(Step::Other(Next::stop(text)));
        }
        let advance =
            |text: String| Ok(Step::Other(Next::new(NextAction::Advance, text, Some("sprag advance"))));
        match (missing.and_then(|row| ladder.axis(&row.axis)), following) {
            (Some(_), _) if self.plan.is_empty() => {
                let text = "Say in plan.md what is being built, then run `sprag run`.";
                Ok(Step::Other(Next::new(NextAction::Run, text, Some("sprag run"))))
            }
            (Some(axis), _) => open(Work::Aim(axis.clone())),
            (None, _) if stale => advance("Run `sprag advance`: it runs the stale proofs again.".into()),
            (None, Some(following)) => advance(format!(
                "{} is proven. Run `sprag advance` to ask for {}.",
                stage.title, following.title
            )),
            (None, None) if self.target().is_some() && stage.endless => {
                open(Work::Focus { title: stage.work.clone(), answers: None })
            }
            (None, None) => Ok(Step::Other(Next::stop(format!(
                "Stop: {} is proven. `sprag run FOCUS` opens more work.",
                stage.title
            )))),
        }
    }

    fn within(&self, packet: &Packet) -> Result<Next> {
        let complete = Some("sprag complete");
        let Some(refusal) = &packet.refusal else {
            return Ok(Next::new(NextAction::Continue, "Do the work, then run `sprag complete`.", complete));
        };
        let unchanged = refusal.digest == self.content.digest()?;
        if ending_of(&refusal.findings) == Ending::Waiting {
            for (question, what) in [
                (Action::waiver_question(Some(&packet.id)), "accept weaker checks"),
                (Action::sign_off_question(&packet.id), "sign the work off"),
            ] {
                if let Some(request) = self.project.waiting_request(&question)?.filter(|_| unchanged) {
                    return Ok(Next::wait(&request, what));
                }
                if let Some((_, decision)) = self.project.last_answer(&self.standing, &question)?
                    && decision.verdict == Verdict::Rejected
                {
                    let text = format!(
                        "The person refused: {} Act on that, then run `sprag complete`.",
                        decision.reason()
                    );
                    return Ok(Next::new(NextAction::Fix, text, complete));
                }
            }
            return Ok(Next::new(NextAction::Continue, "Run `sprag complete` again.", complete));
        }
        if unchanged && packet.repeats >= STALL_AFTER {
            let text = format!(
                "Stop: the same findings came back {} times with no change. Say what is in the way: `sprag block REASON`.",
                packet.repeats
            );
            return Ok(Next::stop(text));
        }
        if let Some((check, times)) = packet.spent_check() {
            return Ok(Next::stop(format!(
                "Stop: `{check}` has failed {times} times in a row, so its retries are spent. Say what is in the way: `sprag block REASON`."
            )));
        }
        let Next { action, text, command } = Next::fix("sprag complete");
        Ok(Next { action, text: format!("{text} If you cannot, say why: `sprag block REASON`."), command })
    }

    /// The person's reason for refusing a stage is the next packet's focus.
    fn unanswered_rejection(&self) -> Result<Option<Work>> {
        for question in
            [Action::ADVANCE.into(), Action::GO_ON.into(), Action::review_question(&self.standing.stage)]
        {
            let Some((request, decision)) = self.project.last_answer(&self.standing, &question)? else {
                continue;
            };
            let outdated =
                matches!(&request.ask.action, Action::Advance { from, .. } if *from != self.standing.stage);
            if decision.verdict == Verdict::Rejected
                && !outdated
                && self.project.journal.latest::<Packet>(&Packet::answering(&request.id))?.is_none()
            {
                return Ok(Some(Work::Focus { title: decision.reason().into(), answers: Some(request.id) }));
            }
        }
        Ok(None)
    }
}
