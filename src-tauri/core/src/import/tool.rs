//! The tools that can be imported from, and how each is recognised.

use serde::{Deserialize, Serialize};
use serde_json::Value;
use specta::Type;
use sprag_gates::config::HYPERFIXER_FILE;

use super::{
    ImportOptions, Source, backlog_md, beads, folder::Folder, github, haul::Haul, hyper_run, hyperfixer,
    hyperworker, spec_kit, task_master,
};
use crate::{Error, ErrorCode, Result, document, project::folder_name, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
#[serde(rename = "ImportTool", rename_all = "kebab-case")]
pub enum Tool {
    HyperRun,
    Hyperworker,
    Hyperfixer,
    Beads,
    TaskMaster,
    BacklogMd,
    SpecKit,
    Github,
}

impl Tool {
    pub fn title(self) -> &'static str {
        match self {
            Self::HyperRun => "Hyper Run",
            Self::Hyperworker => "HyperWorker",
            Self::Hyperfixer => "hyperfixer",
            Self::Beads => "Beads",
            Self::TaskMaster => "Task Master",
            Self::BacklogMd => "Backlog.md",
            Self::SpecKit => "Spec Kit",
            Self::Github => "GitHub",
        }
    }
}

/// Where the tools that keep one file keep it. The first that exists counts.
const FILES: [(Tool, &[&str]); 4] = [
    (Tool::Hyperworker, &[".hyperworker/events.jsonl"]),
    (Tool::Hyperfixer, &[HYPERFIXER_FILE]),
    (Tool::Beads, &[".beads/issues.jsonl", ".beads/beads.jsonl"]),
    (Tool::TaskMaster, &[".taskmaster/tasks/tasks.json", "tasks/tasks.json"]),
];

/// Naming one of these stands for the folder above it.
const OWN_FOLDERS: [&str; 8] =
    [".hyper", ".hyperworker", ".beads", ".taskmaster", ".specify", ".backlog", "backlog", "specs"];

/// A tool's data in a folder.
pub(super) struct Find {
    pub tool: Tool,
    /// Its main file or folder, and that file's text.
    name: String,
    text: String,
}

impl Find {
    pub fn read(&self, folder: &Folder, options: ImportOptions, haul: &mut Haul) -> Result<()> {
        let Self { name, text, .. } = self;
        match self.tool {
            Tool::HyperRun => hyper_run::read(folder, haul),
            Tool::Hyperworker => hyperworker::read(folder, name, text, options.unverified, haul),
            Tool::Hyperfixer => hyperfixer::read(text, haul),
            Tool::Beads => beads::read(name, text, haul),
            Tool::TaskMaster => task_master::read(folder, name, text, haul),
            Tool::BacklogMd => backlog_md::read(folder, name, haul),
            Tool::SpecKit => spec_kit::read(folder, name, text, haul),
            Tool::Github => github::read(name, text, haul),
        }
    }
}

pub(super) fn detect(source: Source, from: Option<Tool>) -> Result<(Folder, Vec<Find>)> {
    let path = match source {
        Source::Piped(bytes) => {
            let text = document::text("The input", &bytes)?;
            return Ok((Folder::none(), Vec::from_iter(in_file("The input".into(), text, from))));
        }
        Source::Path(path) => dunce::canonicalize(&path).map_err(|cause| {
            let message = format!("Cannot read {}: {cause}", path.display());
            Error::new(ErrorCode::NotFound, message, "Name a folder or a file that exists.")
        })?,
    };
    let above = path.parent().unwrap_or(&path);
    if !path.is_dir() {
        let text = Folder::new(above).text(&folder_name(&path))?.unwrap_or_default();
        let own =
            above.ancestors().take(2).find(|folder| OWN_FOLDERS.contains(&folder_name(folder).as_str()));
        let root = own.and_then(|own| own.parent()).unwrap_or(above);
        let name = path.strip_prefix(root).unwrap_or(&path).to_string_lossy().replace('\\', "/");
        return Ok((Folder::new(root), Vec::from_iter(in_file(name, text, from))));
    }
    let mut folder = Folder::new(&path);
    let mut finds = in_folder(&folder)?;
    if finds.is_empty() && OWN_FOLDERS.contains(&folder_name(&path).as_str()) {
        folder = Folder::new(above);
        finds = in_folder(&folder)?;
    }
    Ok((folder, finds))
}

fn in_folder(folder: &Folder) -> Result<Vec<Find>> {
    let whole = |tool, name: String| Find { tool, name, text: String::new() };
    let mut finds = Vec::new();
    if folder.has(".hyper/state.json") || folder.has(".hyper/goals") {
        finds.push(whole(Tool::HyperRun, String::new()));
    }
    for (tool, names) in FILES {
        if let Some(name) = names.iter().find(|name| folder.has(name)) {
            finds.extend(folder.text(name)?.map(|text| Find { tool, name: (*name).into(), text }));
        }
    }
    finds.extend(backlog_md::locate(folder)?.map(|name| whole(Tool::BacklogMd, name)));
    if !spec_kit::features(folder).is_empty() {
        finds.push(whole(Tool::SpecKit, String::new()));
    }
    Ok(finds)
}

/// A single file is known by its first value.
fn in_file(name: String, text: String, from: Option<Tool>) -> Option<Find> {
    let first = serde_json::Deserializer::from_str(&text).into_iter::<Value>().next();
    let tool = from.or(match first {
        Some(Ok(Value::Object(fields))) => {
            let has = |key: &str| fields.contains_key(key);
            [
                (has("prev_hash"), Tool::Hyperworker),
                (has("gates"), Tool::Hyperfixer),
                (has("number"), Tool::Github),
                (has("title") || has("_type"), Tool::Beads),
                (has("tasks") || fields.values().any(|tag| tag.get("tasks").is_some()), Tool::TaskMaster),
            ]
            .into_iter()
            .find_map(|(fits, tool)| fits.then_some(tool))
        }
        Some(Ok(Value::Array(items))) if items.first().is_some_and(|it| it.get("issue_type").is_some()) => {
            Some(Tool::Beads)
        }
        // So that a damaged list gets an error that names its line.
        _ if document::is_json_list(&text) => Some(Tool::Github),
        _ if name.to_lowercase().ends_with("tasks.md") => Some(Tool::SpecKit),
        _ => FILES.iter().find(|(_, names)| names.contains(&name.as_str())).map(|(tool, _)| *tool),
    })?;
    Some(Find { tool, name, text })
}

pub(super) fn nothing_found(from: Option<Tool>) -> Error {
    let message = match from {
        Some(tool) => format!("There is nothing of {} to import there.", text::name_of(&tool)),
        None => "There is nothing to import there.".into(),
    };
    let hint = "Name a folder with .hyper, .hyperworker, hyperfixer.config.json, .beads, .taskmaster, backlog or specs \
                in it, or a file from `gh issue list --json`. If Beads has no issues.jsonl, `bd export` makes one.";
    Error::new(ErrorCode::NotFound, message, hint)
}
