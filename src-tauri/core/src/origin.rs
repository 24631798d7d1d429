//! Where something came from, when another tool recorded it first.

use serde::{Deserialize, Serialize};
use specta::Type;

use crate::{Project, Result, journal::Subject};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Type)]
pub struct Origin {
    pub tool: String,
    /// What that tool calls it. It must be unique among all that the tool can bring.
    pub id: String,
}

impl Origin {
    pub(crate) fn tag(&self) -> String {
        format!("origin:{}:{}", self.tool, self.id)
    }
}

impl Project {
    /// What an earlier import made of this.
    pub(crate) fn with_origin<S: Subject>(&self, origin: Option<&Origin>) -> Result<Option<S>> {
        origin.map_or(Ok(None), |origin| self.journal.latest(&origin.tag()))
    }
}
