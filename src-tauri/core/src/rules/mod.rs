//! Rules and authority: what an agent must keep to, and when it must wait for the person.
//!
//! All of it is part of the project's signed standing. Tightening is free; loosening is a request.

mod authority;
mod book;
mod briefing;
mod change;
mod directive;
mod judge;
mod measure;
mod pause;
mod phrase;
mod policy;
mod precedence;
mod rule;
mod standards;
pub(crate) mod words;

pub use authority::{Permission, Permit, Ruling, Say};
pub(crate) use book::Rulebook;
pub use change::{Changed, Origin};
pub use directive::Directive;
pub(crate) use measure::Measurement;
pub use measure::{MeasureView, Reading};
pub use policy::{Convergence, FLOORS, Mode, Policy, PolicyView, Resumer, Subagents, Trigger};
pub use precedence::{RuleState, RuleView};
pub use rule::{Bar, Better, NewRule, Rule, RuleKind, Tier};
