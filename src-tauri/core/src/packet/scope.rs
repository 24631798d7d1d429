//! The files that a packet may change.

use globset::{GlobBuilder, GlobSet, GlobSetBuilder};

use crate::{Error, ErrorCode, Result};

/// Globs from the project's root. A folder stands for all that is in it, and no glob at all for everything.
pub struct Scope(GlobSet);

impl Scope {
    pub fn new(globs: &[String]) -> Result<Self> {
        let invalid = |cause: globset::Error| {
            Error::new(
                ErrorCode::BadInput,
                format!("The scope is not valid: {cause}."),
                "Write globs such as `src/**` or `docs/*.md`.",
            )
        };
        let mut set = GlobSetBuilder::new();
        for glob in globs {
            let glob = glob.trim().replace('\\', "/");
            let glob = glob.trim_start_matches("./").trim_matches('/');
            let glob = if matches!(glob, "" | ".") { "**" } else { glob };
            for pattern in [glob, &format!("{glob}/**")] {
                set.add(GlobBuilder::new(pattern).literal_separator(true).build().map_err(invalid)?);
            }
        }
        set.build().map(Self).map_err(invalid)
    }

    /// `path` starts at the project's root, and has forward slashes.
    pub fn allows(&self, path: &str) -> bool {
        self.0.is_empty() || self.0.is_match(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_folder_covers_what_is_in_it_and_a_star_stays_in_its_folder() {
        let scope = Scope::new(&["./src/".into(), "*.md".into()]).unwrap();
        assert!(scope.allows("src/a/b.rs") && scope.allows("README.md"));
        assert!(!scope.allows("src2/a.rs") && !scope.allows("docs/a.md"));
        assert!(Scope::new(&[]).unwrap().allows("anything"));
    }
}
