//! Programs: one project oversees others. It reads their logs, and never writes in them.

mod member;
mod portfolio;
mod sharing;

use std::path::{Path, PathBuf};

pub use member::{Member, MemberChange, MemberState, NewMember, Workstream};
pub use portfolio::{Glance, MemberView, Portfolio, RollUp};
pub use sharing::{Pulled, Subscription};
pub(crate) use sharing::{SHARED, shared_topics};

use crate::{Error, ErrorCode, Project, Result, journal::Journal, privacy::Privacy, project::LOG};

impl Project {
    /// Another project, by its path from this one's root. Its index is kept here, so that nothing is written there.
    pub(crate) fn look_into(&self, path: &str) -> Result<Self> {
        let root = dunce::canonicalize(self.root.join(path)).ok().filter(|root| Self::exists(root));
        let root = root.ok_or_else(|| {
            let hint = "Put it back there, or clone it to that place.";
            Error::new(ErrorCode::NoProject, format!("There is no project at {path}."), hint)
        })?;
        let local =
            self.local().join("others").join(&sprag_log::hash(root.as_os_str().as_encoded_bytes())[..16]);
        let host = crate::Host { data: None, ..self.host.clone() };
        Ok(Self {
            journal: Journal::open(&root.join(LOG), &local, &host)?,
            privacy: Privacy::new(&root, &host),
            baselines: local.join("baselines"),
            cwd: None,
            root,
            host,
        })
    }

    /// A folder as the caller typed it, as a path from this project's root that holds on another machine too.
    pub(crate) fn path_to(&self, typed: &Path) -> Result<String> {
        let from = self.root.join(self.cwd.as_deref().unwrap_or_default());
        relative(&self.root, &resolved(&from.join(typed))).ok_or_else(|| {
            let message = format!("{} is on another drive.", typed.display());
            Error::new(ErrorCode::BadInput, message, "Keep related projects side by side.")
        })
    }
}

/// As `canonicalize`, for a path whose end need not exist.
fn resolved(path: &Path) -> PathBuf {
    dunce::canonicalize(path).unwrap_or_else(|_| match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolved(parent).join(name),
        (Some(parent), None) => resolved(parent).parent().map_or_else(|| path.into(), Into::into),
        (None, _) => path.into(),
    })
}

fn relative(from: &Path, to: &Path) -> Option<String> {
    let common = from.iter().zip(to).take_while(|(one, other)| one == other).count();
    let up = from.iter().skip(common).map(|_| "..".into());
    let parts = Vec::from_iter(up.chain(to.iter().skip(common).map(|part| part.to_string_lossy())));
    (common > 0).then(|| parts.join("/"))
}
