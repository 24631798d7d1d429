//! `repair` and `migrate`. What is damaged is set aside, never deleted.

use std::{fs, path::Path};

use serde::Serialize;
use specta::Type;
use sprag_log::{Damage, FORMAT, Signer, pack, staged};

use super::{Audit, AuditOptions, Remedy, problem::Step};
use crate::{
    Error, ErrorCode, Host, Project, Result,
    error::At,
    init::OWN_FILES,
    journal::Journal,
    project::{LOCAL, LOG},
    request::Action,
};

/// A restored entry can show up further damage, such as a forgery that it makes plain.
const MAX_ROUNDS: usize = 4;
const WRITTEN_OFF_AT_ONCE: usize = 2000;

#[derive(Clone, Debug, Serialize, Type)]
pub struct Repair {
    /// What was done, a sentence each.
    pub repaired: Vec<String>,
    /// How things stand afterwards.
    #[serde(flatten)]
    pub audit: Audit,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Migrated {
    pub format: u32,
    #[serde(flatten)]
    pub audit: Audit,
}

impl Project {
    /// As `open`, with a new index, and also for a project whose log has been deleted, folder and all.
    pub fn open_for_repair(folder: &Path, host: Host) -> Result<Self> {
        for root in folder.ancestors() {
            if Self::prepare_repair(root, &host)? {
                break;
            }
        }
        Self::open(folder, host)
    }

    /// Lets `open` find a project that is or was in this folder, and has it build a new index. False if none was.
    pub fn prepare_repair(root: &Path, host: &Host) -> Result<bool> {
        let Ok(root) = dunce::canonicalize(root) else { return Ok(false) };
        let witnessed =
            || Journal::outside_witness(&root.join(LOG), host).is_some_and(|it| !it.days().is_empty());
        let was_a_project = Self::exists(&root) || root.join(OWN_FILES[1].0).exists() || witnessed();
        if was_a_project {
            fs::create_dir_all(root.join(LOG)).at(&root)?;
            Journal::distrust_index(&root.join(LOCAL));
        }
        Ok(was_a_project)
    }

    pub fn repair(&self) -> Result<Repair> {
        let mut repaired = self.restore_own_files()?;
        let aside = format!(
            "{LOCAL}/set-aside/{}-{}",
            sprag_log::day_of(self.host.now().0),
            sprag_log::random_hex::<4>()
        );
        let mut audit = self.audit(&AuditOptions::default())?;
        for _ in 0..MAX_ROUNDS {
            let mendable = Vec::from_iter(audit.problems.iter().filter(|it| it.remedy == Remedy::Repair));
            if mendable.is_empty() {
                break;
            }
            let lock = self.journal.lock()?;
            for step in mendable.iter().flat_map(|problem| &problem.steps) {
                repaired.push(self.take(step, &aside)?);
            }
            drop(lock);
            audit = self.audit(&AuditOptions::default())?;
        }
        let redacted = self.journal.stand_ins()?;
        if !redacted.is_empty() {
            self.forget_witnessed(|hash| redacted.contains_key(hash))?;
            self.journal.rebuild(&self.host)?;
        }
        self.write_views();
        Ok(Repair { repaired, audit })
    }

    /// Signs for what `repair` cannot mend: the problems about these entries or blobs, or all if none is named.
    pub fn write_off(&self, only: Option<&[String]>, signer: &Signer) -> Result<Repair> {
        let mut repaired = self.repair()?.repaired;
        let problems = self.audit(&AuditOptions::default())?.problems.into_iter();
        let mut hashes =
            Vec::from_iter(problems.filter(|it| it.remedy == Remedy::WriteOff).filter_map(|it| it.hash));
        hashes.retain(|hash| only.is_none_or(|only| only.contains(hash)));
        for hashes in hashes.chunks(WRITTEN_OFF_AT_ONCE) {
            self.sign_own(Action::WriteOff { hashes: hashes.into() }, signer)?;
        }
        repaired.extend(hashes.iter().map(|hash| format!("Wrote off {hash}.")));
        Ok(Repair { repaired, audit: self.audit(&AuditOptions::default())? })
    }

    /// Entries are never rewritten, so this renews only what is made from them.
    pub fn migrate(&self) -> Result<Migrated> {
        for (day, hash) in self.journal.damaged()? {
            if let Err(Damage::Newer(format)) = self.journal.store().read(&day, &hash) {
                let message =
                    format!("The entry {hash} has format {format}, and this Sprag knows only {FORMAT}.");
                return Err(Error::new(ErrorCode::UpdateSprag, message, "Update Sprag, then try again."));
            }
        }
        self.restore_own_files()?;
        self.write_views();
        Ok(Migrated { format: FORMAT, audit: self.audit(&AuditOptions::default())? })
    }

    /// They need a readable plan and log, and `audit` or `doctor` says when those are lacking.
    pub(super) fn write_views(&self) {
        let _ = self.situation(None).and_then(|situation| situation.write_packet_view());
        let _ = self.write_ledger_view();
    }

    fn restore_own_files(&self) -> Result<Vec<String>> {
        let absent =
            OWN_FILES.into_iter().filter(|(path, _)| self.root.join(path).symlink_metadata().is_err());
        let restore = |(path, text): (&str, &str)| {
            fs::write(self.root.join(path), text)
                .at(&self.root.join(path))
                .map(|()| format!("Wrote {path} again."))
        };
        absent.map(restore).collect()
    }

    /// Unpacks the path's day, unless the path is an entry with a file of its own.
    pub(super) fn take_out_of_pack(&self, path: &str) -> Result<()> {
        let (file, store) = (self.root.join(path), self.journal.store());
        match path.strip_prefix(LOG).and_then(|rest| rest[1..].split_once('/')) {
            Some((day, name)) if name.ends_with(pack::ENDING) || file.symlink_metadata().is_err() => {
                store.unpack(day, &self.local()).at(&file)
            }
            _ => Ok(()),
        }
    }

    fn take(&self, step: &Step, aside: &str) -> Result<String> {
        match step {
            Step::SetAside(path) => {
                self.take_out_of_pack(path)?;
                let kept = format!("{aside}/{}", path.trim_start_matches(".sprag/"));
                let (from, to) = (self.root.join(path), self.root.join(&kept));
                fs::create_dir_all(to.with_file_name("")).and_then(|()| fs::rename(&from, &to)).at(&from)?;
                Ok(format!("Set {path} aside, as {kept}."))
            }
            Step::Restore { path, bytes, from } => {
                let file = self.root.join(path);
                fs::create_dir_all(file.with_file_name("")).at(&file)?;
                staged(bytes, &self.local()).and_then(|it| Ok(it.persist(&file)?)).at(&file)?;
                Ok(format!("Restored {path} from {from}."))
            }
            Step::Delete(path) => {
                self.take_out_of_pack(path)?;
                fs::remove_file(self.root.join(path)).at(&self.root.join(path))?;
                Ok(format!("Deleted {path}, which an approver redacted."))
            }
        }
    }
}
