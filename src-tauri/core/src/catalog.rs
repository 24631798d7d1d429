//! The tool catalog: single files, each pinned by its hash, with a check that must pass before it is used.

use std::{fs, path::Path};

use serde::{Deserialize, Serialize};
use specta::Type;
use sprag_gates::Command;

use crate::{
    Error, ErrorCode, Finding, FindingCode, Project, Result,
    claim::{inside_project, sha256_of},
    error::At,
    evidence::{Run, Runnable},
    journal::{ALL, Recorded, Subject},
    packet::Packet,
    text,
    timeline::{Sentence, Telling, Told, Tone, Voice},
};

const PINNED: &str = "pinned";
const OFFERED: usize = 5;

#[derive(Clone, Debug, Default, Deserialize, Type)]
pub struct NewTool {
    pub name: String,
    pub path: String,
    /// What it is for, in the words that someone would look for.
    pub does: String,
    /// A shell line that fails if the tool does not work here.
    pub check: String,
    /// The program that runs the file, such as `python3`; none if it runs by itself.
    pub with: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, Type)]
#[serde(rename = "CatalogTool")]
pub struct Tool {
    pub name: String,
    pub path: String,
    pub sha256: String,
    pub does: String,
    pub check: String,
    pub with: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "type", content = "data")]
pub enum ToolEvent {
    /// Also a new version of it.
    #[serde(rename = "tool.pinned")]
    Pinned(Tool),
    #[serde(rename = "tool.removed")]
    Removed { name: String },
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Pin {
    id: String,
    tool: Option<Tool>,
}

impl Subject for Pin {
    const PREFIX: &'static str = "k";
    const NOUN: &'static str = "tool";
    type Event = ToolEvent;

    fn fold(id: &str, mut history: Vec<Recorded<ToolEvent>>) -> Option<Self> {
        let tool = match history.pop()?.event {
            ToolEvent::Pinned(tool) => Some(tool),
            ToolEvent::Removed { .. } => None,
        };
        Some(Self { id: id.into(), tool })
    }

    fn tags(&self) -> Vec<String> {
        Vec::from_iter(self.tool.as_ref().map(|_| PINNED.into()))
    }
}

impl Told for Pin {
    fn tell(event: ToolEvent, _: &Telling) -> Result<Option<Sentence>> {
        let text = match event {
            ToolEvent::Pinned(tool) => format!("Pinned the tool {} ({})", tool.name, tool.path),
            ToolEvent::Removed { name } => format!("Took the tool {name} out of the catalog"),
        };
        Ok(Some(Sentence::new(Voice::Claim, Tone::Plain, text)))
    }
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct ToolView {
    #[serde(flatten)]
    pub tool: Tool,
    /// The file still has its hash.
    pub intact: bool,
}

#[derive(Clone, Debug, Serialize, Type)]
#[serde(rename_all = "camelCase")]
pub struct ToolRun {
    pub exit_code: Option<i32>,
    pub output: String,
}

/// The id follows from the name, so that two branches that pin one name get one tool.
fn id_of(name: &str) -> String {
    format!("{}{}", Pin::PREFIX, &sprag_log::hash(text::slug(name))[..12])
}

impl Project {
    /// Of this project, or of the one in that folder.
    pub fn tools(&self, from: Option<&Path>) -> Result<Vec<ToolView>> {
        if let Some(folder) = from {
            return self.look_into(&self.path_to(folder)?)?.tools(None);
        }
        Ok(self.pinned()?.into_iter().map(|tool| ToolView { intact: self.is_intact(&tool), tool }).collect())
    }

    /// Pins the file as it is now, if its check passes.
    pub fn pin_tool(&self, new: &NewTool) -> Result<Tool> {
        let path = inside_project(self.cwd.as_deref(), &new.path)?;
        let file = self.locate_file(&path).map_err(|why| {
            Error::new(ErrorCode::NotFound, format!("{why}."), "A tool is one file in the project.")
        })?;
        let tool = Tool {
            name: text::required("name", &text::slug(&new.name))?,
            sha256: sha256_of(&file).at(&file)?,
            path,
            does: text::required("purpose", &new.does)?,
            check: text::required("check", &new.check)?,
            with: text::optional("program", new.with.as_deref())?,
        };
        self.check_criterion(&tool.check)?;
        self.try_tool(&tool)?;
        let mut writer = self.writer()?;
        writer.add::<Pin>(&id_of(&tool.name), ToolEvent::Pinned(tool.clone()))?;
        writer.commit()?;
        Ok(tool)
    }

    /// Copies a tool from another project's catalog to the same path here, and pins it.
    pub fn take_tool(&self, name: &str, from: &Path) -> Result<Tool> {
        let source = self.look_into(&self.path_to(from)?)?;
        let tool = source.tool(name)?;
        source.require_intact(&tool)?;
        let target = self.root.join(inside_project(None, &tool.path)?);
        if target.symlink_metadata().is_err() {
            fs::create_dir_all(target.parent().unwrap_or(&self.root)).at(&target)?;
            fs::copy(source.root.join(&tool.path), &target).at(&target)?;
        }
        self.require_intact(&tool)?;
        let Tool { name, path, does, check, with, .. } = tool;
        Self::open(&self.root, self.host.clone())?.pin_tool(&NewTool { name, path, does, check, with })
    }

    /// The file stays.
    pub fn remove_tool(&self, name: &str) -> Result<Tool> {
        let mut writer = self.writer()?;
        let tool = self.tool(name)?;
        writer.add::<Pin>(&id_of(name), ToolEvent::Removed { name: tool.name.clone() })?;
        writer.commit()?;
        Ok(tool)
    }

    /// Verifies the hash and runs the check.
    pub fn check_tool(&self, name: &str) -> Result<Tool> {
        let tool = self.tool(name)?;
        self.try_tool(&tool).map(|()| tool)
    }

    /// Runs the tool from the project's root, once its hash and its check hold.
    pub fn run_tool(&self, name: &str, arguments: &[String]) -> Result<ToolRun> {
        let tool = self.check_tool(name)?;
        let program = tool.with.iter().flat_map(|with| with.split_whitespace()).map(String::from);
        let run = self.run_at_root(Command::argv(
            program.chain([format!("./{}", tool.path)]).chain(arguments.iter().cloned()),
        ))?;
        Ok(ToolRun { exit_code: run.exit_code, output: self.output_of(&run) })
    }

    fn run_at_root(&self, command: Command) -> Result<Run> {
        self.execute(&Runnable { command, cwd: None, timeout: None }, &self.scan()?)
    }

    fn try_tool(&self, tool: &Tool) -> Result<()> {
        self.require_intact(tool)?;
        let run = self.run_at_root(Command::Shell(tool.check.clone()))?;
        if !run.passed() {
            let message = format!("The check of {}, `{}`, {}", tool.name, tool.check, run.shortfall());
            let hint =
                format!("Do not use the tool until it passes. It printed: {}", text::clip(&run.tail, 400));
            return Err(Error::new(ErrorCode::NotReady, message, hint));
        }
        self.require_intact(tool)
    }

    fn tool(&self, name: &str) -> Result<Tool> {
        self.journal.get::<Pin>(&id_of(name))?.and_then(|pin| pin.tool).ok_or_else(|| {
            Error::new(
                ErrorCode::NotFound,
                format!("The catalog has no tool {name}."),
                "`sprag tool list` shows them.",
            )
        })
    }

    pub(crate) fn has_tool(&self, name: &str) -> bool {
        self.tool(name).is_ok()
    }

    fn pinned(&self) -> Result<Vec<Tool>> {
        Ok(self.journal.tagged::<Pin>(PINNED, ALL)?.into_iter().filter_map(|pin| pin.tool).collect())
    }

    fn is_intact(&self, tool: &Tool) -> bool {
        self.locate_file(&tool.path).is_ok_and(|file| sha256_of(&file).is_ok_and(|hash| hash == tool.sha256))
    }

    fn require_intact(&self, tool: &Tool) -> Result<()> {
        let Finding { message, hint, .. } = changed(tool);
        if self.is_intact(tool) {
            Ok(())
        } else {
            Err(Error::new(ErrorCode::FilesChanged, message, hint.unwrap_or_default()))
        }
    }

    pub(crate) fn changed_tools(&self) -> Result<Vec<Finding>> {
        Ok(self.pinned()?.iter().filter(|tool| !self.is_intact(tool)).map(changed).collect())
    }

    /// For the briefing: those that share the most words with the packet come first.
    pub(crate) fn tools_for(&self, packet: &Packet) -> Result<Vec<String>> {
        let brief = &packet.brief;
        let said = Vec::from_iter(
            [&brief.title].into_iter().chain(&brief.detail).chain(&brief.tools).map(|it| text::slug(it)),
        )
        .join("-");
        let shared = |tool: &Tool| {
            let words = text::slug(&format!("{} {}", tool.name, tool.does));
            words.split('-').filter(|word| word.len() > 3 && said.contains(word)).count()
        };
        let mut tools = self.pinned()?;
        tools.sort_by_cached_key(|tool| std::cmp::Reverse(shared(tool)));
        Ok(tools.iter().take(OFFERED).map(|tool| format!("{}: {}", tool.name, tool.does)).collect())
    }
}

fn changed(tool: &Tool) -> Finding {
    let message = format!("{} is not the file that was pinned as the tool {}.", tool.path, tool.name);
    let finding = Finding::new(FindingCode::ToolChanged, &tool.name, message);
    Finding { file: Some(tool.path.clone()), ..finding }
        .with_hint("Restore it, or pin the new version with `sprag tool add`.")
}
