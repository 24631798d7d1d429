//! Making a folder a project. Nothing that is there is overwritten.

use std::{fs, path::Path};

use serde::Serialize;
use specta::Type;
use sprag_gates::{
    config::{Config, SPRAG_FILE},
    detect,
};
use sprag_log::PublicKey;

use crate::{
    Error, ErrorCode, Host, Next, Project, Result,
    approval::{Standing, StandingEvent},
    checks::GateSummary,
    error::At,
    journal::Subject,
    plan,
    plan_file::{PLAN, parse_plan, plan_bytes},
    project::{LOG, folder_name, read_up_to, replace_file},
    request::RequestView,
    stage::Ladder,
    template::{self, StartOptions, Template},
};

const AGENTS: &str = "AGENTS.md";
pub(crate) const OWN_FILES: [(&str, &str); 2] = [
    (
        ".sprag/.gitignore",
        "/local/\n/views/\n/mailbox/\n# The log and its blobs are always committed, whatever other rules say.\n!/blobs/\n!/blobs/*\n!/log/\n!/log/*/\n!/log/*/*.json\n!/log/*/*.pack\n",
    ),
    (
        ".sprag/.gitattributes",
        "# Entries are named by the hash of their bytes.\n* -text linguist-generated\n",
    ),
];

#[derive(Clone, Debug, Default)]
pub struct InitOptions {
    pub approver: Option<PublicKey>,
    pub template: Option<StartOptions>,
}

/// What `init` would write.
#[derive(Clone, Debug, Serialize, Type)]
pub struct InitPreview {
    pub name: String,
    pub files: Vec<InitFile>,
    pub gates: Vec<GateSummary>,
    /// The title of the starting stage.
    pub stage: String,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct InitFile {
    pub path: String,
    pub change: FileChange,
    /// The whole file afterwards; none when it is kept.
    pub text: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Type)]
#[serde(rename = "InitChange", rename_all = "kebab-case")]
pub enum FileChange {
    Created,
    Extended,
    Kept,
}

#[derive(Clone, Debug, Serialize, Type)]
pub struct Initialised {
    /// False when the folder was a project already.
    pub created: bool,
    #[serde(flatten)]
    pub preview: InitPreview,
    /// Filed when the approver needs another approver's signature.
    pub request: Option<RequestView>,
    pub next: Next,
}

impl Project {
    pub fn preview_init(folder: &Path) -> Result<InitPreview> {
        Self::preview_with(folder, None, &Ladder::default())
    }

    fn preview_with(folder: &Path, template: Option<&Template>, ladder: &Ladder) -> Result<InitPreview> {
        let root = dunce::canonicalize(folder).ok().filter(|root| root.is_dir()).ok_or_else(|| {
            Error::new(
                ErrorCode::NoProject,
                format!("{} is not a folder.", folder.display()),
                "Create it, or choose another.",
            )
        })?;
        let stage = parse_plan(&plan_bytes(&root)?, ladder)?.current_stage.unwrap_or_default();
        let stage = ladder.stage(&stage).title.clone();
        let name = folder_name(&root);
        let present = |path: &str| root.join(path).symlink_metadata().is_ok();
        let file = |path: &str, text: Option<String>| {
            let change = match (&text, present(path)) {
                (None, _) => FileChange::Kept,
                (Some(_), true) => FileChange::Extended,
                (Some(_), false) => FileChange::Created,
            };
            InitFile { path: path.into(), change, text }
        };

        let prose = template.filter(|template| !template.code);
        let draft = || {
            prose.map_or_else(
                || plan::draft(&name, readme(&root).as_deref(), &stage),
                |it| it.draft_plan(&stage),
            )
        };
        let mut files = vec![file(PLAN, (!present(PLAN)).then(draft))];
        let gates = match Config::load(&root, None)? {
            Some(config) => {
                files.push(file(
                    if present(SPRAG_FILE) { SPRAG_FILE } else { sprag_gates::config::HYPERFIXER_FILE },
                    None,
                ));
                config.gates
            }
            None if prose.is_some() || ladder.axes.is_empty() => Vec::new(),
            None => {
                let gates = detect::gates(&root);
                files.push(file(SPRAG_FILE, Some(detect::draft(&gates))));
                gates
            }
        };
        let agents = root.join(AGENTS);
        let instructions =
            if agents.exists() { Some(fs::read_to_string(&agents).at(&agents)?) } else { None };
        files.push(file(AGENTS, plan::with_agents_block(instructions.as_deref())));
        Ok(InitPreview { name, files, gates: gates.iter().map(GateSummary::of).collect(), stage })
    }

    /// Makes a project in a new folder of that name within `parent`.
    pub fn init_new(parent: &Path, name: &str, host: Host, options: InitOptions) -> Result<Self> {
        let folder = parent.join(crate::text::required("name", &crate::text::slug(name))?);
        if !parent.is_absolute() || folder.exists() {
            let message = format!("{} exists already, or is no whole path.", folder.display());
            return Err(Error::new(ErrorCode::BadInput, message, "Choose another name or place."));
        }
        options.template.iter().try_for_each(|start| template::admit(start, &folder, &host).map(drop))?;
        fs::create_dir_all(&folder).at(&folder)?;
        Ok(Self::init(&folder, host, options)?.0)
    }

    /// Safe to run again: it adds only what is missing.
    pub fn init(folder: &Path, host: Host, options: InitOptions) -> Result<(Self, Initialised)> {
        let template =
            options.template.as_ref().map(|start| template::admit(start, folder, &host)).transpose()?;
        let known =
            Self::exists(folder).then(|| Self::open(folder, host.clone()).and_then(|it| it.standing()));
        let plan = plan_bytes(folder).unwrap_or_default();
        // A plan that is there already and names a software stage keeps the project on that ladder.
        let own = template.as_ref().and_then(Template::ladder).filter(|own| parse_plan(&plan, own).is_ok());
        let ladder = known.and_then(Result::ok).map(|it| it.ladder).or(own.clone()).unwrap_or_default();
        let preview = Self::preview_with(folder, template.as_ref(), &ladder)?;
        Self::init_as(preview, own, folder, host, options)
    }

    /// Writes what the preview says. `own` is a template's ladder.
    pub(crate) fn init_as(
        mut preview: InitPreview,
        own: Option<Ladder>,
        folder: &Path,
        host: Host,
        options: InitOptions,
    ) -> Result<(Self, Initialised)> {
        let log = folder.join(LOG);
        fs::create_dir_all(&log).at(&log)?;
        for (path, text) in OWN_FILES.into_iter().filter(|(path, _)| !folder.join(path).exists()) {
            fs::write(folder.join(path), text).at(&folder.join(path))?;
        }
        for InitFile { path, text, .. } in &preview.files {
            text.iter().try_for_each(|text| replace_file(&folder.join(path), text.as_bytes()))?;
        }

        let project = Self::open(folder, host)?;
        let mut writer = project.writer()?;
        // A log with damaged entries may only seem to lack its first one.
        let created = project.journal.get::<Standing>(Standing::PREFIX)?.is_none()
            && project.journal.damaged()?.is_empty();
        if created {
            let stage = own.clone().unwrap_or_default().find_stage(&preview.stage)?.id.clone();
            let baseline = project.capture(&project.scan()?)?;
            let id = sprag_log::random_hex::<16>();
            writer.add::<Standing>(
                Standing::PREFIX,
                StandingEvent::Created { id, stage, ladder: own, baseline },
            )?;
            writer.commit()?;
        }
        drop(writer);

        let request = options.approver.map(|key| project.enrol(&key)).transpose()?.flatten();
        if let Some(start) = options.template {
            let name = Some(template::find(&start.template, project.host())?.name);
            if project.tracks()?.iter().all(|track| track.about.template != name) {
                project.start_template(&start, None)?;
            }
        }
        preview.stage.clone_from(&project.standing()?.current().title);
        let next = project.next()?;
        Ok((project, Initialised { created, preview, request, next }))
    }
}

fn readme(root: &Path) -> Option<String> {
    let is_readme = |path: &Path| {
        path.is_file() && path.file_stem().is_some_and(|stem| stem.eq_ignore_ascii_case("readme"))
    };
    let path =
        fs::read_dir(root).ok()?.flatten().map(|item| item.path()).filter(|path| is_readme(path)).min()?;
    Some(String::from_utf8_lossy(&read_up_to(&path, plan::MAX_BYTES).ok()??).into_owned())
}
