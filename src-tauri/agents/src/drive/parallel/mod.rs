//! `--jobs`: ready packets side by side, each in a git worktree, landing one at a time.

mod aside;
mod git;
mod landing;
mod worktree;

use std::{
    collections::BTreeSet,
    path::PathBuf,
    sync::{Mutex, mpsc},
    thread,
};

use sprag_core::{
    Error, ErrorCode, Project, Result,
    drive::Stop,
    packet::{PacketState, PacketView},
};

use super::{Driver, course::Tally, packet::Outcome};
use git::Checkout;
use worktree::Worktree;

/// What all jobs share.
struct Yard<'a> {
    driver: &'a Driver<'a>,
    main: Checkout,
    /// Held from a merge to its landing, so that what lands is what was proven.
    queue: Mutex<()>,
    /// Held while the person's files or git's list of worktrees are read or changed.
    files: Mutex<()>,
}

impl Driver<'_> {
    /// Outside the project, where its own tools would find a second copy of every test.
    fn worktree_folder(&self, id: &str) -> Option<PathBuf> {
        let name = self.root.file_name().unwrap_or_default().to_string_lossy();
        let project = crate::short_hash(self.root.as_os_str().as_encoded_bytes());
        Some(self.host.data.as_ref()?.join("worktrees").join(project).join(format!("{name}-{id}")))
    }

    /// Work goes on where it was begun, however many jobs there are now.
    pub(super) fn needs_worktree(&self, packet: &PacketView) -> bool {
        (self.settings.jobs > 1 && packet.state == PacketState::Planned)
            || self.worktree_folder(&packet.id).is_some_and(|folder| worktree::record_file(&folder).exists())
    }

    /// Returns once no packet is ready or under way. After a stop, those under way are still seen through.
    pub(super) fn side_by_side(&self, tally: &mut Tally) -> Result<Option<Stop>> {
        let main =
            Checkout::at(&self.root, &self.host.environment).and_then(|main| main.head().map(|_| main));
        let main = main.map_err(|cause| {
            let message = format!("Several jobs need a git repository with a commit. {}", cause.message);
            Error::new(ErrorCode::Usage, message, "Commit the project, or drive with one job.")
        })?;
        let yard = &Yard { driver: self, main, queue: Mutex::default(), files: Mutex::default() };
        let (sender, outcomes) = mpsc::channel();
        let (mut taken, mut running) = (BTreeSet::new(), 0);
        let mut ended: Result<Option<Stop>> = Ok(None);
        thread::scope(|scope| {
            loop {
                let ready = if matches!(ended, Ok(None)) { self.ready() } else { Ok(Vec::new()) };
                let ready = ready.map_err(|error| ended = Err(error)).unwrap_or_default();
                for packet in ready {
                    let has_room = running < self.settings.jobs && tally.taken < self.settings.max_packets;
                    if has_room && taken.insert(packet.id.clone()) {
                        (running, tally.taken, tally.followed_plan) = (running + 1, tally.taken + 1, true);
                        let sender = sender.clone();
                        scope
                            .spawn(move || sender.send(self.on_board(&packet, || yard.job(&packet))).is_ok());
                    }
                }
                if running == 0 {
                    return ended;
                }
                running -= 1;
                let stop =
                    outcomes.recv().expect("a sender is held here").map(|outcome| tally.count(outcome));
                let weight = |it: &Result<Option<Stop>>| match it {
                    Ok(stop) => (false, stop.as_ref().map(|stop| stop.reason.ending())),
                    Err(_) => (true, None),
                };
                if weight(&stop) > weight(&ended) {
                    ended = stop;
                }
            }
        })
    }

    fn ready(&self) -> Result<Vec<PacketView>> {
        let project = self.open(&self.root)?;
        if self.spent().is_some() || project.halt()?.is_some() || project.bounds()?.is_some() {
            return Ok(Vec::new());
        }
        let mut packets = project.takeable_packets()?;
        packets.retain(|packet| self.needs_worktree(packet));
        Ok(packets)
    }
}

impl Yard<'_> {
    fn job(&self, packet: &PacketView) -> Result<Outcome> {
        let (driver, id) = (self.driver, packet.id.as_str());
        let (mut worktree, resumed) = Worktree::prepare(self, id)?;
        let project = driver.open(&worktree.root)?;
        let (packet, waits) = (project.packet(id)?, resumed.then(|| project.halt()).transpose()?.flatten());
        drop(project);
        let outcome = match waits.filter(|_| packet.state == PacketState::Open) {
            Some(stop) => Ok(Outcome::Stopped(stop)),
            None => driver.see_through(&mut worktree, &packet, resumed),
        };
        if matches!(outcome, Ok(Outcome::Done)) {
            worktree.remove();
            return outcome;
        }
        worktree.save()?;
        // An open packet stays its worktree's own, with any request that it has filed.
        let state = driver.open(&worktree.root)?.packet(id)?.state;
        if matches!(state, PacketState::Blocked | PacketState::Dropped) {
            Project::carry_log(&worktree.root, &driver.root)?;
        }
        let kept = format!("Its work is kept in `{}`.", worktree.root.display());
        match outcome? {
            Outcome::Dropped if !worktree.has_work() => worktree.remove(),
            Outcome::Stopped(stop) => {
                driver.tell(Some(id), &kept);
                return Ok(Outcome::Stopped(Stop {
                    hint: format!("{} {kept}", stop.hint).trim().into(),
                    ..stop
                }));
            }
            _ => driver.tell(Some(id), &kept),
        }
        Ok(Outcome::Dropped)
    }
}
