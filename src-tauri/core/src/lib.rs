//! Sprag's rules, behind one Project API.
