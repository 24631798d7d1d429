//! Sprag's rules, behind one Project API.

pub mod plan;
pub mod when;
