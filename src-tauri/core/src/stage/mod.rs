//! Stages: the ladder, what is proven for the present one, and moving up.

mod advance;
mod ladder;
mod plan_line;
mod readiness;
mod software;
mod target;

pub use advance::{Advance, AdvanceOptions};
pub use ladder::{Axis, Ladder, Stage};
pub use readiness::{AxisState, Readiness};
pub(crate) use software::TESTS_AXIS;
pub use target::TargetOptions;
