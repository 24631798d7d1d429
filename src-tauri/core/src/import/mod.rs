//! `import`: another tool's work, taken in as its word and never as proof.
//!
//! Each tool's reader fills one `Haul`, which is masked and checked as a whole before anything is written.

mod backlog_md;
mod beads;
mod dependencies;
mod folder;
mod github;
mod haul;
mod hyper_run;
mod hyperfixer;
mod hyperworker;
mod json;
mod markdown;
mod record;
mod spec_kit;
mod store;
mod task_master;
mod tool;

use std::path::{Path, PathBuf};

use serde::Serialize;
use specta::Type;

pub use record::Record;
pub use tool::Tool;

use self::haul::Haul;
use crate::{
    Error, ErrorCode, Host, Next, Project, Result,
    error::At,
    init::{FileChange, InitOptions},
    privacy::Privacy,
    project::folder_name,
};

/// How many titles a report shows.
const SAMPLES: usize = 5;

pub enum Source {
    /// A folder, or one of a tool's files.
    Path(PathBuf),
    Piped(Vec<u8>),
}

#[derive(Clone, Copy, Debug, Default)]
pub struct ImportOptions {
    /// Only this tool, where a folder holds the files of several.
    pub from: Option<Tool>,
    /// Take a HyperWorker log although its chain is broken.
    pub unverified: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Type)]
#[serde(rename = "ImportCounts")]
pub struct Counts {
    pub tracks: u32,
    pub packets: u32,
    pub notes: u32,
    pub loops: u32,
    pub ideas: u32,
    pub rules: u32,
    pub gates: u32,
    /// Of history.
    pub records: u32,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename = "ImportReport")]
pub struct Report {
    pub tool: Tool,
    pub title: String,
    pub found: Counts,
    /// What was found, in words.
    pub summary: String,
    /// None in a preview.
    pub added: Option<Counts>,
    /// The first few packets' titles.
    pub sample: Vec<String>,
    /// How many texts had a secret masked.
    pub masked: u32,
    /// What could not be carried over as it was.
    pub unmapped: Vec<String>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Import {
    pub sources: Vec<Report>,
    /// The folder was no project before.
    pub created: bool,
    pub next: Next,
}

impl Project {
    /// What `import` would find; nothing where no known tool has been at work. Writes and runs nothing.
    pub fn preview_import(source: Source, host: &Host, options: ImportOptions) -> Result<Vec<Report>> {
        Ok(gather(source, host, options)?.iter().map(Haul::report).collect())
    }

    /// Imports into the project that `folder` lies in, or else makes `folder` one.
    pub fn import(
        folder: &Path,
        source: Source,
        host: Host,
        options: ImportOptions,
    ) -> Result<(Self, Import)> {
        let mut hauls = gather(source, &host, options)?;
        if hauls.is_empty() {
            return Err(tool::nothing_found(options.from));
        }
        let folder = dunce::canonicalize(folder).at(folder)?;
        let root = Self::find_root(&folder).unwrap_or(&folder);
        let created = !Self::exists(root);
        hauls.iter_mut().try_for_each(|haul| haul.write_files(root))?;
        let project = match created {
            true => {
                let mut preview = Self::preview_init(root)?;
                for file in preview.files.extract_if(.., |file| file.change == FileChange::Extended) {
                    let path = file.path;
                    hauls[0]
                        .unmapped
                        .push(format!("{path} was left as it is. `sprag init` adds Sprag's part to it."));
                }
                Self::init_as(preview, None, root, host, InitOptions::default())?.0
            }
            false => Self::open(root, host)?,
        };
        let sources = hauls.into_iter().map(|haul| project.store_haul(haul)).collect::<Result<_>>()?;
        let next = project.next()?;
        Ok((project, Import { sources, created, next }))
    }
}

fn gather(source: Source, host: &Host, options: ImportOptions) -> Result<Vec<Haul>> {
    let (folder, mut finds) = tool::detect(source, options.from)?;
    finds.retain(|find| options.from.is_none_or(|tool| tool == find.tool));
    let privacy = Privacy::new(folder.root(), host);
    let mut hauls = Vec::new();
    for find in finds {
        let mut haul = Haul::new(find.tool);
        find.read(&folder, options, &mut haul)?;
        if haul.tasks.len() > crate::packet::MAX_PACKETS {
            let (name, limit) = (folder_name(folder.root()), crate::packet::MAX_PACKETS);
            let message = format!("{name} holds {} tasks; the limit is {limit}.", haul.tasks.len());
            return Err(Error::new(ErrorCode::TooLarge, message, "Import a part of them."));
        }
        haul.unmapped.extend(folder.take_skipped());
        haul.make_fit(&privacy);
        dependencies::settle(&mut haul);
        hauls.push(haul);
    }
    Ok(hauls)
}
