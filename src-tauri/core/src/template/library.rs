//! The templates at hand: those that come with Sprag, and the user's own.

use std::{
    fs,
    path::{Path, PathBuf},
};

use serde::Serialize;
use specta::Type;

use super::{AnsweredQuestion, Answers, Template};
use crate::{Error, ErrorCode, Host, Result, document, packet::Risk, project::read_up_to, text};

macro_rules! built_in {
    ($($name:literal)*) => {
        &[$(($name, include_str!(concat!("builtin/", $name, ".toml")))),*]
    };
}

/// Only text until one is asked for.
const BUILT_IN: &[(&str, &str)] = built_in![
    "software-feature-ship" "cleanroom-rebuild"
    "report-synthesis" "content-piece-test" "book-edit-test" "course-master-plan-test"
    "marketing-campaign" "brand-ecosystem-audit" "market-gap-intelligence"
    "site-review-repair" "site-seo" "site-monetization"
    "gov-bid-hunt" "opportunity-hunt" "lead-mining" "single-opportunity"
    "client-onboarding" "event-planning" "compliance-audit" "program"
];

#[derive(Clone, Debug, Serialize, Type)]
pub struct TemplateView {
    pub name: String,
    pub title: String,
    pub group: String,
    pub summary: String,
    pub rule: String,
    pub code: bool,
    pub questions: Vec<AnsweredQuestion>,
    pub phases: Vec<PhaseOutline>,
    /// Why one of the user's own cannot be used.
    pub problem: Option<String>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct PhaseOutline {
    pub title: String,
    pub packets: Vec<StepOutline>,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct StepOutline {
    pub title: String,
    /// A person signs it off.
    pub signed: bool,
}

pub(super) fn own_folder(host: &Host) -> Option<PathBuf> {
    Some(host.data.as_ref()?.join("templates"))
}

fn read(path: &Path) -> Result<Option<Template>> {
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    let parse = |bytes: Vec<u8>| Template::parse(&name, &document::text(&name, &bytes)?);
    read_up_to(path, super::MAX_BYTES)?.map(parse).transpose()
}

/// By name, the user's own first, or by the path of a `.toml` file.
pub fn find(typed: &str, host: &Host) -> Result<Template> {
    let name = text::slug(typed);
    let path = match typed.to_lowercase().ends_with(".toml") {
        true => Some(PathBuf::from(typed)),
        false => own_folder(host).map(|folder| folder.join(format!("{name}.toml"))),
    };
    if let Some(own) = path.as_deref().map(read).transpose()?.flatten() {
        return Ok(own);
    }
    let (name, source) = BUILT_IN.iter().find(|(known, _)| *known == name).ok_or_else(|| {
        let message = format!("There is no template “{}”.", text::clip(typed, 200));
        Error::new(ErrorCode::NotFound, message, "`sprag template list` shows them.")
    })?;
    Template::parse(name, source)
}

/// The user's own, then the others.
pub fn list(host: &Host) -> Vec<TemplateView> {
    let files = own_folder(host).and_then(|folder| fs::read_dir(folder).ok()).into_iter().flatten().flatten();
    let own = files.filter_map(|file| Some(file.file_name().to_str()?.strip_suffix(".toml")?.to_owned()));
    let own = std::collections::BTreeSet::from_iter(own);
    let others = BUILT_IN.iter().map(|(name, _)| *name).filter(|name| !own.contains(*name));
    let view = |name: &str| {
        let mut view = find(name, host).map_or_else(
            |error| {
                let blank = Template { name: name.into(), title: name.into(), ..Template::default() };
                TemplateView { problem: Some(error.message), ..blank.view() }
            },
            |template| template.view(),
        );
        if own.contains(name) {
            view.group = "Your own".into();
        }
        view
    };
    own.iter().map(String::as_str).chain(others).map(view).collect()
}

impl Template {
    pub fn source(&self) -> &str {
        &self.source
    }

    pub fn view(&self) -> TemplateView {
        let (checkpoint, gaps) = (self.checkpoint_step(), super::render::Gaps::new(self, &Answers::new()));
        let outline = |step: &super::Step| StepOutline {
            title: match &step.each {
                Some(list) => gaps
                    .fill(&step.title)
                    .replace("{item}", &format!("each of the {list}"))
                    .replace(" {number}", ""),
                None => gaps.fill(&step.title),
            },
            signed: step.risk == Risk::Critical || !step.confirm.is_empty(),
        };
        let phase = |(at, phase): (usize, &super::Phase)| PhaseOutline {
            title: phase.title.clone(),
            packets: (at == 0).then_some(&checkpoint).into_iter().chain(&phase.steps).map(outline).collect(),
        };
        TemplateView {
            name: self.name.clone(),
            title: self.title.clone(),
            group: self.group.clone(),
            summary: self.summary.clone(),
            rule: self.rule.clone(),
            code: self.code,
            questions: self.answered(&Answers::new()),
            phases: self.phases.iter().enumerate().map(phase).collect(),
            problem: None,
        }
    }
}
