//! Sprag's rules, behind one [`Project`] API.
//!
//! Each of Sprag's words has a module that holds its events, its fold and its rules.

pub mod approval;
pub mod backlog;
pub mod capture;
pub mod checks;
pub mod claim;
mod content;
mod demo;
mod document;
pub mod drive;
mod error;
pub mod evidence;
pub mod export;
mod finding;
pub mod handoff;
pub mod history;
mod host;
pub mod import;
pub mod init;
mod journal;
pub mod loops;
pub mod mailbox;
mod next;
pub mod note;
mod origin;
pub mod packet;
mod page;
pub mod plan;
mod plan_file;
mod privacy;
mod project;
pub mod request;
pub mod rules;
pub mod stage;
pub mod status;
mod subjects;
pub mod suggestion;
pub mod text;
mod time;
pub mod timeline;
pub mod track;
pub mod update;
pub mod when;

pub use error::{Ending, Error, ErrorCode, Result};
pub use finding::{Finding, FindingCode};
pub use host::{Host, Progress};
pub use next::{Next, NextAction};
pub use origin::Origin;
pub use plan_file::PlanView;
pub use project::{Project, read_up_to, replace_file};
pub use sprag_log::{PublicKey, Signer};
pub use time::Time;
