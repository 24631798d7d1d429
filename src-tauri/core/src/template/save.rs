//! Keeping a track as a template of the user's own.

use std::{collections::HashMap, fs, path::PathBuf};

use super::{Checkpoint, Phase, Step, Template, library::own_folder};
use crate::{
    Error, ErrorCode, Project, Result,
    error::At,
    journal::ALL,
    packet::{Packet, PacketDraft, PacketState, dependencies_first},
    rules::{NewRule, RuleKind},
    text,
};

impl Project {
    /// Saves the active track, unless another is named, and gives the file. A track that came from a template
    /// keeps its questions and none of its answers, and gains the packets and rules that were added to it.
    pub fn save_template(&self, name: &str, track: Option<&str>) -> Result<PathBuf> {
        let view = self.track(track)?;
        let standing = self.standing()?;
        let track = self.find_track(&view.id)?;
        let kept = track.as_ref().map(|track| self.blueprint(track)).transpose()?.flatten();
        let mut template = kept.map(|(template, _)| template).unwrap_or_else(|| Template {
            summary: view.about.goal.clone().unwrap_or_default(),
            code: !standing.ladder.axes.is_empty(),
            checkpoint: Checkpoint {
                look: "Look at what is there already for each packet of this track.".into(),
                ..Checkpoint::default()
            },
            ..Template::default()
        });
        template.title = text::required("name", name)?;
        let id = track.map(|track| track.id);
        self.add_steps(&mut template, id.as_deref())?;
        let added = standing.rulebook.rules.iter().filter(|rule| rule.source.is_none() && rule.run.is_none());
        template.rules.extend(added.filter(|rule| rule.kind != RuleKind::Standards).cloned().map(|rule| {
            NewRule {
                tier: rule.tier,
                detail: rule.detail,
                topic: rule.topic,
                paths: rule.paths,
                ..NewRule::new(rule.kind, rule.text)
            }
        }));

        let name = text::slug(name);
        let source = toml_edit::ser::to_string_pretty(&template).expect("a template is plain data");
        Template::parse(&name, &source)?;
        let folder = own_folder(&self.host).filter(|_| !name.is_empty()).ok_or_else(|| {
            Error::new(
                ErrorCode::Usage,
                "The template has no name, or you have no data folder.",
                "Name it in letters.",
            )
        })?;
        let path = folder.join(format!("{name}.toml"));
        if path.exists() {
            let message = format!("{} exists already.", path.display());
            return Err(Error::new(
                ErrorCode::BadInput,
                message,
                "Choose another name, or delete that file.",
            ));
        }
        fs::create_dir_all(&folder).and_then(|()| fs::write(&path, source)).at(&path)?;
        Ok(path)
    }

    /// Adds the track's own packets, each to its phase or to the latest phase that it depends on.
    fn add_steps(&self, template: &mut Template, track: Option<&str>) -> Result<()> {
        let mut packets: Vec<Packet> = Vec::new();
        for state in [PacketState::Done, PacketState::Open, PacketState::Blocked, PacketState::Planned] {
            packets.extend(self.journal.tagged::<Packet>(&Packet::on_track(track, state), ALL)?);
        }
        packets.sort_by_cached_key(|packet| (packet.planned, packet.brief.rank.clone()));
        let places = HashMap::<_, _>::from_iter(packets.iter().enumerate().map(|(at, it)| (&it.id, at)));
        let before = |packet: &Packet| {
            Vec::from_iter(packet.brief.after.iter().filter_map(|id| places.get(id).copied()))
        };
        let edges = Vec::from_iter(packets.iter().map(before));
        let order = dependencies_first(&edges).unwrap_or_else(|_| (0..packets.len()).collect());

        // Each packet's key and phase in the template.
        let mut placed = HashMap::<usize, (String, usize)>::new();
        for at in order {
            let packet = &packets[at];
            let titled = template.phases.iter().position(|it| Some(&it.title) == packet.brief.phase.as_ref());
            if let Some(step) = &packet.brief.step {
                placed.insert(
                    at,
                    (step.split(':').next().unwrap_or_default().into(), titled.unwrap_or_default()),
                );
                continue;
            }
            let own = titled.unwrap_or_else(|| {
                let title = packet.brief.phase.clone().or(template.phases.is_empty().then(|| "Work".into()));
                template.phases.extend(title.map(|title| Phase { title, ..Phase::default() }));
                template.phases.len() - 1
            });
            let after = Vec::from_iter(edges[at].iter().filter_map(|other| placed.get(other)));
            let phase = after.iter().map(|(_, phase)| *phase).fold(own, usize::max);
            let after = after
                .iter()
                .map(|(key, _)| key.clone())
                .chain(after.is_empty().then(|| super::CHECKPOINT.into()));
            let PacketDraft { title, options, .. } = packet.draft();
            let key = format!("{}-{}", text::slug(&text::clip(&title, 24)), template.steps().count() + 1);
            let step = Step {
                key: key.clone(),
                title,
                detail: options.detail,
                after: Some(after.collect()),
                claims: options.claims.iter().map(|claim| claim.line()).collect(),
                checks: options.checks,
                confirm: options.confirm,
                records: options.records,
                seals: options.seals,
                scope: options.scope,
                tools: options.tools,
                risk: options.risk,
                read_only: options.read_only,
                once: options.once,
                ..Step::default()
            };
            template.phases[phase].steps.push(step);
            placed.insert(at, (key, phase));
        }
        Ok(())
    }
}
