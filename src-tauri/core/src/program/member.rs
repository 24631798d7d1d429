//! A program's workstreams, and the steps from one status to the next.

use std::{fs, path::PathBuf};

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_log::Signer;

use super::{relative, resolved};
use crate::{
    Ending, Error, ErrorCode, Project, Result, Time,
    backlog::{Idea, IdeaEvent},
    error::At,
    init::InitOptions,
    journal::{ALL, ANY, Recorded, Subject, Writer},
    note::tag,
    request::{Action, RequestView},
    template::{self, StartOptions},
    text,
    timeline::{Sentence, Telling, Told, Tone, Voice},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Type)]
#[serde(rename_all = "kebab-case")]
pub enum MemberState {
    Active,
    Parked,
    /// It has given way to a workstream that grew out of it.
    Promoted,
    Done,
    Retired,
}

impl MemberState {
    fn may_become(self, next: Self) -> bool {
        use MemberState::*;
        matches!(
            (self, next),
            (Active, Parked | Promoted | Retired | Done) | (Parked, Active | Retired) | (Promoted, Retired)
        )
    }
}

/// What the caller says about a new workstream.
#[derive(Clone, Debug, Default, Deserialize, Type)]
pub struct NewMember {
    pub name: String,
    /// By default a folder of its name beside the program's.
    pub folder: Option<PathBuf>,
    pub purpose: Option<String>,
    pub template: Option<String>,
    /// The workstream or the idea in the backlog that is promoted to it.
    pub from: Option<String>,
}

/// What the person approves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Workstream {
    pub name: String,
    /// From the program's root.
    pub path: String,
    pub purpose: Option<String>,
    pub template: Option<String>,
    pub from: Option<String>,
    /// The packet that proposed it.
    pub packet: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum MemberEvent {
    #[serde(rename = "member.joined")]
    Joined(Workstream),
    /// Holds only where the step is a legal one.
    #[serde(rename = "member.moved")]
    Moved { state: MemberState, reason: Option<String> },
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
pub struct Member {
    pub id: String,
    #[serde(flatten)]
    pub workstream: Workstream,
    pub state: MemberState,
    pub reason: Option<String>,
    pub joined: Time,
}

impl Subject for Member {
    const PREFIX: &'static str = "j";
    const NOUN: &'static str = "workstream";
    type Event = MemberEvent;

    fn fold(id: &str, history: Vec<Recorded<MemberEvent>>) -> Option<Self> {
        let mut member: Option<Self> = None;
        for Recorded { event, time, .. } in history {
            match (event, &mut member) {
                (MemberEvent::Joined(workstream), None) => {
                    let state = MemberState::Active;
                    member = Some(Self { id: id.into(), workstream, state, reason: None, joined: time });
                }
                (MemberEvent::Moved { state, reason }, Some(member)) if member.state.may_become(state) => {
                    (member.state, member.reason) = (state, reason);
                }
                _ => {}
            }
        }
        member
    }

    fn tags(&self) -> Vec<String> {
        Vec::from_iter(self.workstream.packet.as_deref().map(tag::in_packet))
    }
}

impl Told for Member {
    fn tell(event: MemberEvent, telling: &Telling) -> Result<Option<Sentence>> {
        let name = telling.project.member_name(telling.subject)?;
        let text = match event {
            MemberEvent::Joined(it) => format!("Registered the workstream “{name}”, in {}", it.path),
            MemberEvent::Moved { state, reason } => {
                let reason = reason.map(|reason| format!(": {reason}")).unwrap_or_default();
                format!("Marked “{name}” as {}{reason}", text::name_of(&state))
            }
        };
        Ok(Some(Sentence::new(Voice::Claim, Tone::Plain, text)))
    }
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct MemberChange {
    /// None while a new one waits for the person.
    pub member: Option<Member>,
    pub request: Option<RequestView>,
}

impl MemberChange {
    pub fn ending(&self) -> Ending {
        if self.request.is_some() { Ending::Waiting } else { Ending::Fine }
    }
}

impl Project {
    /// The oldest first.
    pub(super) fn members(&self) -> Result<Vec<Member>> {
        let mut members: Vec<Member> = self.journal.tagged(ANY, ALL)?;
        members.sort_by_key(|member| member.joined);
        Ok(members)
    }

    fn find_member(&self, typed: &str) -> Result<Member> {
        let named =
            self.members()?.into_iter().rfind(|it| text::slug(&it.workstream.name) == text::slug(typed));
        let found = named.map_or_else(|| self.journal.find(typed), Ok);
        found.map_err(|error| Error { hint: "`sprag program list` shows them.".into(), ..error })
    }

    pub(crate) fn member_name(&self, id: &str) -> Result<String> {
        Ok(self.journal.get::<Member>(id)?.map_or_else(|| id.into(), |it| it.workstream.name))
    }

    /// Proposes a workstream. Approving it makes its folder a project, unless it is one, and registers it.
    pub fn spawn(&self, new: &NewMember, signer: Option<&Signer>) -> Result<MemberChange> {
        let name = text::required("name", &new.name)?;
        let path = match &new.folder {
            Some(folder) => self.path_to(folder)?,
            None => format!("../{}", text::slug(&name)),
        };
        let origin = |typed: &str| {
            self.find_member(typed)
                .map(|it| it.id)
                .or_else(|error| self.waiting_idea(typed).map(|it| it.id).map_err(|_| error))
        };
        let workstream = Workstream {
            name: name.clone(),
            path,
            purpose: text::optional("purpose", new.purpose.as_deref())?,
            template: new.template.clone(),
            from: new.from.as_deref().map(origin).transpose()?,
            packet: self.own_packet().ok().flatten().map(|packet| packet.id),
        };
        self.admit_workstream(&workstream)?;
        let request = self.sign_or_ask(Action::Spawn { workstream }, signer)?;
        Ok(MemberChange { member: request.is_none().then(|| self.find_member(&name)).transpose()?, request })
    }

    /// Gives its folder.
    fn admit_workstream(&self, workstream: &Workstream) -> Result<PathBuf> {
        let Workstream { name, path, template, from, .. } = workstream;
        let folder = resolved(&self.root.join(path));
        if folder.starts_with(&self.root) || self.root.starts_with(&folder) {
            let message = format!("{} and the program's folder lie one within the other.", folder.display());
            let hint = "Put the workstream beside the program, where the program's agent cannot write.";
            return Err(Error::new(ErrorCode::BadInput, message, hint));
        }
        let clashes =
            |it: &Member| text::slug(&it.workstream.name) == text::slug(name) || it.workstream.path == *path;
        if let Some(known) =
            self.members()?.into_iter().find(|it| it.state != MemberState::Retired && clashes(it))
        {
            let message =
                format!("The program has “{}” in {} already.", known.workstream.name, known.workstream.path);
            return Err(Error::new(ErrorCode::BadInput, message, "Choose another name and folder."));
        }
        template.iter().try_for_each(|name| template::find(name, &self.host).map(drop))?;
        if let Some(from) = from.as_ref().filter(|id| id.starts_with(Member::PREFIX)) {
            require_step(&self.journal.find(from)?, MemberState::Promoted)?;
        }
        Ok(folder)
    }

    /// The one time that Sprag writes in a workstream for its program: at its birth, on the person's signature.
    pub(crate) fn put_member(
        &self,
        writer: &mut Writer,
        workstream: &Workstream,
        signer: &Signer,
    ) -> Result<()> {
        let folder = self.admit_workstream(workstream)?;
        if !Self::exists(&folder) {
            fs::create_dir_all(&folder).at(&folder)?;
            let title = Some(workstream.name.clone());
            let template = workstream.template.clone().map(|template| StartOptions {
                template,
                title,
                ..StartOptions::default()
            });
            let options = InitOptions { approver: Some(signer.public_key().clone()), template };
            let (member, _) = Self::init(&folder, self.host.clone(), options)?;
            member.put_subscription(None, relative(member.root(), &self.root).unwrap_or_default())?;
        }
        let id = writer.start::<Member>(MemberEvent::Joined(workstream.clone()))?;
        match &workstream.from {
            Some(from) if from.starts_with(Member::PREFIX) => {
                let reason = Some(format!("It grew into “{}”.", workstream.name));
                writer.add::<Member>(from, MemberEvent::Moved { state: MemberState::Promoted, reason })
            }
            Some(idea) => writer.add::<Idea>(&self.waiting_idea(idea)?.id, IdeaEvent::Promoted { to: id }),
            None => Ok(()),
        }
    }

    /// Parks a workstream, takes it up again, or marks it done. Retiring it is the person's decision.
    pub fn move_member(
        &self,
        typed: &str,
        state: MemberState,
        reason: Option<&str>,
        signer: Option<&Signer>,
    ) -> Result<MemberChange> {
        let reason = text::optional("reason", reason)?;
        let Member { id, workstream, .. } = &require_step(&self.find_member(typed)?, state)?.clone();
        let mut request = None;
        match state {
            MemberState::Retired => {
                request = self.sign_or_ask(Action::Retire { member: id.clone(), reason }, signer)?
            }
            MemberState::Promoted => {
                let hint = "Name that one: `sprag program promote FROM NAME`.";
                return Err(Error::new(ErrorCode::Usage, "A workstream is promoted to another.", hint));
            }
            MemberState::Done if self.glance(&workstream.path)?.packets.unfinished() > 0 => {
                let message = format!("“{}” has unfinished packets.", workstream.name);
                return Err(Error::new(ErrorCode::NotReady, message, "Finish them there, or retire it."));
            }
            _ => {
                let mut writer = self.writer()?;
                writer.add::<Member>(id, MemberEvent::Moved { state, reason })?;
                writer.commit()?;
            }
        }
        Ok(MemberChange { member: Some(self.journal.find(id)?), request })
    }

    pub(crate) fn put_retirement(
        &self,
        writer: &mut Writer,
        id: &str,
        reason: &Option<String>,
    ) -> Result<()> {
        require_step(&self.journal.find(id)?, MemberState::Retired)?;
        writer.add::<Member>(id, MemberEvent::Moved { state: MemberState::Retired, reason: reason.clone() })
    }
}

fn require_step(member: &Member, state: MemberState) -> Result<&Member> {
    if member.state.may_become(state) {
        return Ok(member);
    }
    let (from, to) = (text::name_of(&member.state), text::name_of(&state));
    Err(Error::new(
        ErrorCode::NotReady,
        format!("“{}” is {from}, so it cannot become {to}.", member.workstream.name),
        "An active one may be parked, promoted, retired or done; a parked one active or retired; a promoted one retired.",
    ))
}
