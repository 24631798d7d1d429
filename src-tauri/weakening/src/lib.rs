//! Finds the changes that make a project's checks weaker.
