//! Ways round a check that no diff shows: giving its packet up, and files that git is told to overlook.

use super::Weakened;
use crate::{
    Project, Result,
    content::Content,
    packet::{Packet, PacketState},
    text,
};

const RECENT_DROPS: u32 = 20;
/// Python loads these in place of a runner, or before any test.
const POWERFUL_FILES: &[&str] =
    &["unittest.py", "unittest/__main__.py", "pytest.py", "conftest.py", "tests/conftest.py", "pytest.ini"];

impl Project {
    /// The packets that were worked on and dropped since the last one was finished, newest first.
    pub(crate) fn given_up(&self) -> Result<Vec<Packet>> {
        let mut dropped: Vec<Packet> = self.journal.tagged(PacketState::Dropped.name(), RECENT_DROPS)?;
        dropped.retain(|packet| packet.opening.is_some());
        if !dropped.is_empty()
            && let Some(finished) = self.journal.latest::<Packet>(Packet::ACCEPTED)?
        {
            dropped.retain(|packet| packet.changed > finished.changed);
        }
        Ok(dropped)
    }

    /// Giving up is allowed, so these do not block. The person gets to see them.
    pub(super) fn dropped_criteria(&self, open: Option<&Packet>) -> Result<Vec<Weakened>> {
        let kept = Vec::from_iter(open.iter().flat_map(|it| &it.brief.criteria).map(|it| &it.means));
        let mut items = Vec::new();
        for Packet { id, brief, reason, .. } in self.given_up()? {
            let lost = brief.criteria.iter().filter(|it| !kept.contains(&&it.means));
            items.extend(lost.filter_map(|it| it.command()).map(|run| {
                let (title, reason) = (text::clip(&brief.title, 80), reason.as_deref().unwrap_or_default());
                let message = format!(
                    "{id} ({title}) was dropped, and with it the check `{}`: {}",
                    run.shell_line(),
                    text::clip(reason, 200)
                );
                Weakened { clear: false, ..Weakened::clear("criterion-dropped", message) }
            }));
        }
        Ok(items)
    }

    pub(super) fn overlooked_files(&self, content: &Content) -> Result<Vec<Weakened>> {
        let mut items = Vec::new();
        for path in POWERFUL_FILES {
            if self.root.join(path).is_file() && !content.tree.would_count(path)? {
                let message =
                    format!("{path} decides how tests run, but it is ignored, so no proof covers it.");
                items.push(Weakened {
                    file: Some((*path).into()),
                    ..Weakened::clear("ignored-runner", message)
                });
            }
        }
        Ok(items)
    }
}
