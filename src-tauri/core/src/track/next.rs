//! What the active track says about the next action, once none of its packets is ready.

use crate::{
    Finding, FindingCode, Next, Project, Result, approval::Standing, next::Situation, packet::Packet,
    request::Action, text,
};

impl Project {
    /// The unfinished packets that belong to this stage or an earlier one keep the project in it.
    pub(crate) fn holding_the_stage(&self, standing: &Standing) -> Result<Option<Finding>> {
        let track = self.active_track_id(standing)?;
        let mut count = 0;
        for stage in standing.ladder.up_to(&standing.stage) {
            count += self.journal.count_tagged::<Packet>(&Packet::holding(track.as_deref(), &stage.id))?;
        }
        Ok((count > 0).then(|| {
            let message = format!(
                "{} has {}.",
                standing.current().title,
                text::count(count as usize, "unfinished packet")
            );
            Finding::new(FindingCode::PacketsUnfinished, "packets", message)
                .with_hint("`sprag run` takes them in order.")
        }))
    }

    /// Whether the active track is work that the project's stages say nothing about.
    pub(crate) fn is_beside_the_ladder(&self, standing: &Standing) -> Result<bool> {
        Ok(!standing.ladder.axes.is_empty() && self.active_track(standing)?.is_some_and(|it| it.about.prose))
    }
}

impl Situation<'_> {
    /// None where the stage decides. `axes_missing` says that the stage has work of its own to offer.
    pub(crate) fn track_next(&self, axes_missing: bool) -> Result<Option<Next>> {
        let (project, standing) = (self.project, &self.standing);
        if let Some(request) = project.waiting_request(Action::SWITCH_TRACK)? {
            return Ok(Some(Next::wait(&request, "switch tracks")));
        }
        let stuck = || {
            Some(Next::stop(
                "Stop: each packet that is left is blocked, or waits for one that is. `sprag loop list` shows on what.",
            ))
        };
        if project.holding_the_stage(standing)?.is_some() && !axes_missing {
            return Ok(stuck());
        }
        let Some(track) = project.active_track(standing)?.filter(|it| it.about.template.is_some()) else {
            return Ok(None);
        };
        if standing.ladder.axes.is_empty() && standing.ladder.after(&standing.stage).is_some() {
            return Ok(None);
        }
        if project.tally(Some(&track.id))?.unfinished() > 0 {
            return Ok(stuck());
        }
        let title = text::clip(&track.about.title, 120);
        Ok(Some(Next::stop(match project.cycle_of(&track)? {
            Some(cycle) => format!(
                "Stop: “{title}” rests until {}. `sprag cycle start {}` begins a round.",
                cycle.due, cycle.id
            ),
            None => format!("Stop: “{title}” is finished. `sprag track archive` closes it."),
        })))
    }
}
