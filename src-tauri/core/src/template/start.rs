//! A track from a template, and keeping its packets true to the answers.

use std::collections::HashMap;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_log::Signer;

use super::{Answers, CHECKPOINT, QuestionKind, Template, render::Gaps, render::on_one_line};
use crate::{
    Ending, Error, ErrorCode, Next, Project, Result,
    approval::Standing,
    journal::{ALL, Recorded, Subject, Writer},
    loops::{Loop, LoopEvent, NewLoop},
    packet::{Brief, Packet, PacketEvent, PacketState, rank},
    request::{Action, RequestView},
    rules, text,
    timeline::{Sentence, Telling, Told},
    track::{NewTrack, Track, TrackChange, TrackEvent},
};

/// Why a packet that an answer did away with was dropped. Should the answer change back, it is planned anew.
const UNANSWERED_FOR: &str = "The answers no longer call for it.";

/// The template as it was when its track began, so that a later version or another machine changes nothing.
/// It is apart from the track because everyday commands read that.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blueprint {
    track: String,
    source: String,
    /// The loop of its cycle.
    cycle: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum BlueprintEvent {
    #[serde(rename = "template.kept")]
    Kept(Blueprint),
}

impl Subject for Blueprint {
    const PREFIX: &'static str = "g";
    const NOUN: &'static str = "track's template";
    type Event = BlueprintEvent;

    fn fold(_: &str, history: Vec<Recorded<BlueprintEvent>>) -> Option<Self> {
        history.into_iter().next().map(|Recorded { event: BlueprintEvent::Kept(kept), .. }| kept)
    }

    fn tags(&self) -> Vec<String> {
        vec![self.track.clone()]
    }
}

impl Told for Blueprint {
    fn tell(_: BlueprintEvent, _: &Telling) -> Result<Option<Sentence>> {
        Ok(None)
    }
}

#[derive(Clone, Debug, Default, Deserialize, Type)]
#[serde(rename = "TemplateStart")]
pub struct StartOptions {
    /// The template's name, or its file.
    pub template: String,
    /// The track's title; by default the template's.
    pub title: Option<String>,
    pub answers: Answers,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct AnsweredQuestion {
    pub name: String,
    pub ask: String,
    pub kind: QuestionKind,
    pub choices: Vec<String>,
    pub default: Option<String>,
    pub optional: bool,
    /// The work itself finds the answer.
    pub later: bool,
    pub answer: Option<String>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Answered {
    pub questions: Vec<AnsweredQuestion>,
    /// Filed when an answer that the work rests on would change.
    pub request: Option<RequestView>,
    pub next: Next,
}

impl Answered {
    pub fn ending(&self) -> Ending {
        if self.request.is_some() { Ending::Waiting } else { Ending::Fine }
    }
}

impl Template {
    pub(super) fn answered(&self, answers: &Answers) -> Vec<AnsweredQuestion> {
        let view = |question: &super::Question| {
            let super::Question { name, ask, kind, choices, default, optional, .. } = question.clone();
            let (later, answer) = (self.settles_later(question), answers.get(&name).cloned());
            AnsweredQuestion { name, ask, kind, choices, default, optional, later, answer }
        };
        self.questions.iter().map(view).collect()
    }
}

/// Refuses what `start_template` would, before there is a project.
pub(crate) fn admit(
    options: &StartOptions,
    folder: &std::path::Path,
    host: &crate::Host,
) -> Result<Template> {
    let template = super::find(&options.template, host)?;
    let privacy = crate::privacy::Privacy::new(folder, host);
    options.answers.values().chain(&options.title).try_for_each(|text| privacy.refuse_secret(text))?;
    template.render(&template.checked_answers(&options.answers)?)?;
    Ok(template)
}

impl Project {
    /// Adds the track and makes it active, or asks the person to.
    pub fn start_template(&self, options: &StartOptions, signer: Option<&Signer>) -> Result<TrackChange> {
        let template = super::find(&options.template, &self.host)?;
        let id = self.add_templated_track(&template, options)?;
        self.switch_track(&id, None, signer)
    }

    fn add_templated_track(&self, template: &Template, options: &StartOptions) -> Result<String> {
        let answers = template.checked_answers(&options.answers)?;
        let gaps = Gaps::new(template, &answers);
        let mut writer = self.writer()?;
        let about = NewTrack {
            title: text::optional("title", options.title.as_deref())?
                .unwrap_or_else(|| template.title.clone()),
            goal: Some(template.rule.clone()),
            template: Some(template.name.clone()),
            prose: !template.code,
            private: template.questions.iter().filter(|it| it.private).map(|it| it.name.clone()).collect(),
            origin: None,
        };
        let id = writer.start::<Track>(about.event()?)?;
        if !answers.is_empty() {
            writer.add::<Track>(&id, TrackEvent::Answered { answers: answers.clone() })?;
        }
        let mut ids = HashMap::new();
        let height = writer.height()?;
        for (at, (key, brief)) in self.briefs(template, &id, &answers, &mut ids)?.into_iter().enumerate() {
            writer
                .add::<Packet>(&ids[&key], PacketEvent::Planned(Brief { rank: rank(height, at), ..brief }))?;
        }
        let origin = rules::Origin { track: Some(id.clone()), source: Some(template.name.clone()) };
        self.put_rules(&mut writer, template.rules.clone(), &origin)?;
        let mut cycle = None;
        if let Some(round) = &template.cycle {
            let (text, every) = (round.text.clone(), Some(gaps.fill(&round.every)));
            let id = self.put_loop(&mut writer, &NewLoop { text, every, ..NewLoop::default() })?;
            writer.add::<Loop>(&id, recurrence(round, &gaps, &ids))?;
            cycle = Some(id);
        }
        let kept = Blueprint { track: id.clone(), source: template.source.clone(), cycle };
        writer.start::<Blueprint>(BlueprintEvent::Kept(kept))?;
        writer.commit()?;
        Ok(id)
    }

    /// Each packet's terms by its key. `ids` gains one for each key that has none.
    fn briefs(
        &self,
        template: &Template,
        track: &str,
        answers: &Answers,
        ids: &mut HashMap<String, String>,
    ) -> Result<IndexMap<String, Brief>> {
        let standing = self.standing()?;
        let has_its_stages = template.ladder().is_some_and(|ladder| ladder == standing.ladder);
        let mut briefs = IndexMap::new();
        for packet in template.render(answers)? {
            ids.entry(packet.key.clone()).or_insert_with(Packet::new_id);
            let brief = Brief {
                title: text::required("title", &packet.title)?,
                track: Some(track.into()),
                stage: packet.options.phase.as_deref().filter(|_| has_its_stages).map(text::slug),
                after: packet.options.after.iter().map(|key| ids[key].clone()).collect(),
                step: Some(packet.key.clone()),
                asks: packet.asks,
                ..self.unlinked_brief(&standing, &packet.options, None)?
            };
            briefs.insert(packet.key, brief);
        }
        Ok(briefs)
    }

    pub(super) fn blueprint(&self, track: &Track) -> Result<Option<(Template, Option<String>)>> {
        let name = track.about.template.as_deref().unwrap_or_default();
        let parse = |kept: Blueprint| Ok((Template::parse(name, &kept.source)?, kept.cycle));
        self.journal.latest(&track.id)?.map(parse).transpose()
    }

    /// The track's cycle, while it runs.
    pub(crate) fn cycle_of(&self, track: &Track) -> Result<Option<Loop>> {
        let id = self.journal.latest::<Blueprint>(&track.id)?.and_then(|kept| kept.cycle);
        Ok(id.map(|id| self.journal.get::<Loop>(&id)).transpose()?.flatten().filter(|it| it.closed.is_none()))
    }

    fn templated(&self, track: Option<Track>) -> Result<(Track, Template, Option<String>)> {
        let kept = track.as_ref().map(|track| self.blueprint(track)).transpose()?.flatten();
        track.zip(kept).map(|(track, (template, cycle))| (track, template, cycle)).ok_or_else(|| {
            let hint = "`sprag template start NAME` starts one that has.";
            Error::new(ErrorCode::NotFound, "This track has no template, so it has no questions.", hint)
        })
    }

    fn named_or_active(&self, standing: &Standing, track: Option<&str>) -> Result<Option<Track>> {
        track.map_or_else(|| self.active_track(standing), |typed| self.find_track(typed))
    }

    /// Of the active track, unless another is named.
    pub fn questions(&self, track: Option<&str>) -> Result<Vec<AnsweredQuestion>> {
        let (track, template, _) = self.templated(self.named_or_active(&self.standing()?, track)?)?;
        Ok(template.answered(&track.answers))
    }

    /// Giving an answer is free. Changing one changes what the work is held to, so a person signs that.
    pub fn answer(&self, track: Option<&str>, typed: &Answers, signer: Option<&Signer>) -> Result<Answered> {
        let mut writer = self.writer()?;
        let standing = self.standing()?;
        let (track, template, _) = self.templated(self.named_or_active(&standing, track)?)?;
        // Once the person has seen the defaults, they are answers like any other.
        let checkpoint = self.journal.latest::<Packet>(&Packet::of_step(&track.id, CHECKPOINT))?;
        let seen = checkpoint.is_some_and(|it| standing.signed_off.iter().any(|(id, _)| *id == it.id));
        let gaps = Gaps::new(&template, &track.answers);
        let mut given = template.checked_answers(typed)?;
        given.retain(|name, answer| track.answers.get(name) != Some(answer));
        template.render(&track.answers.clone().into_iter().chain(given.clone()).collect())?;
        let (changed, new): (Answers, Answers) = given.into_iter().partition(|(name, answer)| {
            track.answers.contains_key(name) || (seen && gaps.value(name).is_some_and(|it| it != answer))
        });
        if !new.is_empty() {
            self.put_answers(&mut writer, &track.id, &new)?;
            writer.commit()?;
        }
        drop(writer);
        let mut request = None;
        if !changed.is_empty() {
            request =
                self.sign_or_ask(Action::Answer { track: track.id.clone(), answers: changed }, signer)?;
        }
        let situation = self.situation(None)?;
        situation.write_packet_view()?;
        Ok(Answered { questions: self.questions(Some(&track.id))?, request, next: situation.next()? })
    }

    /// Records the answers, and restates each packet that they change. A finished one whose criteria change is stale.
    pub(crate) fn put_answers(&self, writer: &mut Writer, track: &str, given: &Answers) -> Result<()> {
        let (track, template, cycle) = self.templated(self.find_track(track)?)?;
        let answers =
            Answers::from_iter(track.answers.clone().into_iter().chain(template.checked_answers(given)?));
        let mut known = HashMap::new();
        let mut packets: Vec<Packet> = self.journal.tagged(&Packet::of_step(&track.id, ""), ALL)?;
        packets.retain(|it| it.reason.as_deref() != Some(UNANSWERED_FOR));
        // A cycle's copies have their model's key.
        packets.sort_by_key(|packet| packet.planned);
        for packet in packets {
            known.entry(packet.brief.step.clone().unwrap_or_default()).or_insert(packet);
        }
        let mut ids = known.iter().map(|(key, packet)| (key.clone(), packet.id.clone())).collect();
        let before = self.briefs(&template, &track.id, &track.answers, &mut ids)?;
        let after = self.briefs(&template, &track.id, &answers, &mut ids)?;

        writer.add::<Track>(&track.id, TrackEvent::Answered { answers: given.clone() })?;
        let reason = format!("The answers changed: {}.", describe(given));
        let reordered = before.keys().ne(after.keys());
        let height = writer.height()?;
        for (at, (key, brief)) in after.iter().enumerate() {
            let (id, mut brief) = (&ids[key], brief.clone());
            let (Some(packet), Some(old)) = (known.get(key), before.get(key)) else {
                writer.add::<Packet>(id, PacketEvent::Planned(Brief { rank: rank(height, at), ..brief }))?;
                continue;
            };
            if reordered && packet.state == PacketState::Planned {
                writer.add::<Packet>(id, PacketEvent::Moved { rank: rank(height, at) })?;
            }
            if brief == *old || packet.state == PacketState::Dropped {
                continue;
            }
            if packet.state == PacketState::Done && brief.criteria != old.criteria {
                writer.add::<Packet>(id, PacketEvent::Reopened { reason: reason.clone() })?;
            }
            let is_added =
                |it: &&crate::packet::Criterion| old.criteria.iter().all(|own| own.means != it.means);
            brief.criteria.extend(packet.brief.criteria.iter().filter(is_added).cloned());
            writer.add::<Packet>(id, PacketEvent::Restated(brief))?;
        }
        for (_, packet) in known.iter().filter(|(key, it)| !after.contains_key(*key) && !it.is_settled()) {
            self.put_drop(writer, packet, UNANSWERED_FOR)?;
        }
        if let Some((id, round)) = cycle.zip(template.cycle.as_ref()) {
            let gaps = Gaps::new(&template, &answers);
            if gaps.fill(&round.every) != Gaps::new(&template, &track.answers).fill(&round.every) {
                writer.add::<Loop>(&id, recurrence(round, &gaps, &ids))?;
            }
        }
        Ok(())
    }

    /// What the track's packets are told of it.
    pub(crate) fn track_lines(&self, track: Option<&str>) -> Result<Vec<String>> {
        let Some(track) = track.map(|id| self.journal.get::<Track>(id)).transpose()?.flatten() else {
            return Ok(Vec::new());
        };
        let goal = track.about.goal.map(|goal| format!(": {goal}")).unwrap_or_default();
        let answers = (!track.answers.is_empty())
            .then(|| format!("Answers (`sprag template answer`): {}", describe(&track.answers)));
        Ok([format!("{}{goal}", track.about.title)].into_iter().chain(answers).collect())
    }
}

fn recurrence(round: &super::Cycle, gaps: &Gaps, ids: &HashMap<String, String>) -> LoopEvent {
    let packets = round.packets.iter().filter_map(|key| ids.get(key).cloned()).collect();
    LoopEvent::Recurs { every: gaps.fill(&round.every), packets }
}

pub(crate) fn describe(answers: &Answers) -> String {
    Vec::from_iter(answers.iter().map(|(name, answer)| format!("{name} = {}", on_one_line(answer))))
        .join("; ")
}
