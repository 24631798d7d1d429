//! Checks cannot quietly get weaker.

#[cfg(unix)]
mod corpus;
mod pinned;
