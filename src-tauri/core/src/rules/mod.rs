//! Rules and authority: what an agent must keep to, and when it must wait for the person.
//!
//! All of it is part of the project's signed standing. Tightening is free; loosening is a request.

mod authority;
mod book;
mod briefing;
mod capability;
mod change;
mod council;
mod directive;
mod dossier;
mod floors;
mod judge;
mod measure;
mod pause;
mod phrase;
mod policy;
mod precedence;
mod rule;
mod standards;
mod terms;
pub(crate) mod words;

pub use authority::{Permission, Permit, Ruling, Say};
pub(crate) use book::Rulebook;
pub use change::{Changed, Origin};
pub use council::{Convened, Opinion, Sitting, Vote};
pub use directive::Directive;
pub use floors::Scrutiny;
pub(crate) use measure::Measurement;
pub use measure::{MeasureView, Reading};
pub use policy::{Convergence, FLOORS, Mode, Policy, PolicyView, Resumer, Subagents, Trigger};
pub use precedence::{RuleState, RuleView};
pub use rule::{Bar, Better, NewRule, Rule, RuleKind, Tier};
pub use terms::Terms;
