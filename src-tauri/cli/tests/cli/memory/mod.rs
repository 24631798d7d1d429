//! What a project remembers: notes, claims, captures, loops and what it learns from them.

mod claims;
