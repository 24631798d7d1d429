//! Input patterns, matched one name at a time, so that a walk enters only folders that can hold a match.

use globset::{GlobBuilder, GlobMatcher};

use super::error::{Result, TreeError};
use super::scope::LITTER;

/// One pattern may spell out this many alternatives.
const MAX_ALTERNATIVES: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Dialect {
    /// `sprag.toml`: globset's syntax with `*` stopping at `/`, and `!` to leave files out.
    Globset,
    /// `hyperfixer.config.json`: brackets and `!` are plain characters, `**` may stand inside a name,
    /// and wildcards skip `node_modules`. Braces match both as written and as alternatives.
    Hyperfixer,
}

#[derive(Clone, Debug)]
enum Step {
    Name(String),
    /// Only `*` and `?`, which need no compiling.
    Wildcard(String),
    Glob(GlobMatcher),
    AnyFolders,
    End,
}

/// One brace-free reading of a pattern.
#[derive(Clone, Debug)]
pub(super) struct Route {
    /// The folder that it starts in: empty, unless the pattern leads out of the project.
    pub anchor: String,
    /// The position of the pattern that it came from.
    pub pattern: usize,
    excludes: bool,
    skips_node_modules: bool,
    steps: Vec<Step>,
}

/// How far a route has come on the way to a folder.
#[derive(Clone, Copy)]
pub(super) struct Position<'a> {
    pub route: &'a Route,
    step: usize,
}

impl Route {
    pub fn start(&self) -> Position<'_> {
        Position { route: self, step: 0 }
    }

    pub fn includes(&self) -> bool {
        !self.excludes
    }
}

impl<'a> Position<'a> {
    /// Whether the route is at a `**`, and the step that a name must match to get further.
    fn next(self) -> (bool, usize) {
        let in_any_folders = matches!(self.route.steps[self.step], Step::AnyFolders);
        (in_any_folders, self.step + usize::from(in_any_folders))
    }

    fn wildcards_see(self, name: &[u8]) -> bool {
        self.route.excludes
            || !(LITTER.contains(&name)
                || matches!(name, b".git" | b".sprag")
                || (self.route.skips_node_modules && name == b"node_modules"))
    }

    fn matches(self, step: usize, name: &[u8]) -> bool {
        match &self.route.steps[step] {
            Step::Name(wanted) => wanted.as_bytes() == name,
            Step::Wildcard(pattern) => wildcard_matches(pattern.as_bytes(), name) && self.wildcards_see(name),
            Step::Glob(glob) => glob.is_match(&*String::from_utf8_lossy(name)) && self.wildcards_see(name),
            Step::AnyFolders | Step::End => false,
        }
    }

    pub fn matches_file(self, name: &[u8]) -> bool {
        let (_, step) = self.next();
        matches!(self.route.steps[step + 1], Step::End) && self.matches(step, name)
    }

    fn takes_everything(self) -> bool {
        matches!(&self.route.steps[self.step..], [Step::AnyFolders, Step::Wildcard(all), Step::End] if all == "*")
    }

    /// The positions inside the subfolder `name`. None are left when nothing in it can be an input.
    pub fn descend(positions: &[Self], name: &[u8]) -> Vec<Self> {
        let mut inner: Vec<Self> = Vec::new();
        for &position in positions {
            let (in_any_folders, step) = position.next();
            let stays = (in_any_folders && position.wildcards_see(name)).then_some(position.step);
            let is_last = matches!(position.route.steps[step + 1], Step::End);
            let advances = (!is_last && position.matches(step, name)).then_some(step + 1);
            for step in stays.into_iter().chain(advances) {
                let mut same_route =
                    inner.iter().rev().take_while(|other| std::ptr::eq(other.route, position.route));
                if !same_route.any(|other| other.step == step) {
                    inner.push(Self { route: position.route, step });
                }
            }
        }
        let is_pruned = inner.iter().any(|position| position.route.excludes && position.takes_everything());
        if is_pruned || inner.iter().all(|position| position.route.excludes) {
            inner.clear();
        }
        inner
    }
}

/// The routes of the pattern at `position`, which is relative to the folder `base`.
pub(super) fn routes(position: usize, pattern: &str, base: &str, dialect: Dialect) -> Result<Vec<Route>> {
    let invalid = |reason: String| TreeError::BadPattern { pattern: pattern.into(), reason };
    let too_many = || invalid(format!("it has more than {MAX_ALTERNATIVES} alternatives"));
    let excluded = pattern.strip_prefix('!').filter(|_| dialect == Dialect::Globset);
    let text = excluded.unwrap_or(pattern);
    let mut readings = expand(text, split_braces).ok_or_else(too_many)?;
    match dialect {
        Dialect::Globset => drop(glob(text).map_err(invalid)?),
        Dialect::Hyperfixer => {
            readings.push(text.into());
            readings.dedup();
            let expanded: Option<Vec<_>> =
                readings.iter().map(|text| expand(text, split_inner_stars)).collect();
            readings = expanded.ok_or_else(too_many)?.concat();
        }
    }

    let mut routes = Vec::new();
    for reading in readings.iter().filter(|reading| !reading.is_empty()) {
        let (anchor, steps) = steps(reading, base, dialect).map_err(invalid)?;
        let route = |tail: &[Step]| {
            let mut steps = [&steps[..], tail, &[Step::End]].concat();
            steps.dedup_by(|a, b| matches!((a, b), (Step::AnyFolders, Step::AnyFolders)));
            let (excludes, skips_node_modules) = (excluded.is_some(), dialect == Dialect::Hyperfixer);
            Route { anchor: anchor.clone(), pattern: position, excludes, skips_node_modules, steps }
        };
        let names_a_folder = reading.ends_with('/') || matches!(steps.last(), None | Some(Step::AnyFolders));
        if !names_a_folder {
            routes.push(route(&[]));
        }
        // A plain name may turn out to be a folder, and then stands for all that is in it.
        if names_a_folder || matches!(steps.last(), Some(Step::Name(_))) {
            routes.push(route(&[Step::AnyFolders, Step::Wildcard("*".into())]));
        }
    }
    Ok(routes)
}

fn steps(reading: &str, base: &str, dialect: Dialect) -> std::result::Result<(String, Vec<Step>), String> {
    let is_absolute = |path: &str| std::path::Path::new(path).has_root();
    let base = if is_absolute(reading) { "" } else { base };
    let mut anchor = String::from(if reading.starts_with('/') || base.starts_with('/') { "/" } else { "" });
    let mut steps = Vec::new();
    let names = base.split('/').map(|name| (name, true)).chain(reading.split('/').map(|name| (name, false)));
    for (name, is_plain) in names {
        match name {
            "" | "." => {}
            ".." => match steps.pop() {
                None => anchor.push_str("../"),
                Some(Step::Name(_)) => {}
                Some(_) => return Err("`..` cannot follow a wildcard".into()),
            },
            _ if cfg!(windows) && steps.is_empty() && name.ends_with(':') => anchor = format!("{name}/"),
            _ if is_plain => steps.push(Step::Name(name.into())),
            "**" => steps.push(Step::AnyFolders),
            _ if dialect == Dialect::Globset && name.contains(['[', '\\']) => {
                steps.push(Step::Glob(glob(name)?.compile_matcher()));
            }
            _ if name.contains(['*', '?']) => steps.push(Step::Wildcard(name.into())),
            _ => steps.push(Step::Name(name.into())),
        }
    }
    // Outside the project, go straight to the named folder: those above it may be huge or closed.
    while !anchor.is_empty()
        && let [Step::Name(name), _, ..] = &steps[..]
    {
        anchor = format!("{anchor}{name}/");
        steps.remove(0);
    }
    Ok((anchor, steps))
}

fn glob(text: &str) -> std::result::Result<globset::Glob, String> {
    let glob = GlobBuilder::new(text).literal_separator(true).backslash_escape(true).build();
    glob.map_err(|error| error.kind().to_string())
}

/// Applies `split` until no text can be split further. `None` when that makes too many.
fn expand(text: &str, split: fn(&str) -> Option<Vec<String>>) -> Option<Vec<String>> {
    let (mut pending, mut done) = (vec![text.to_owned()], Vec::new());
    while let Some(text) = pending.pop() {
        match split(&text) {
            Some(alternatives) => pending.extend(alternatives),
            None => done.push(text),
        }
        if pending.len() + done.len() > MAX_ALTERNATIVES {
            return None;
        }
    }
    Some(done)
}

/// Spells out the first `{a,b}` that closes.
fn split_braces(text: &str) -> Option<Vec<String>> {
    let (mut opening, mut in_class, mut is_escaped) = (None, false, false);
    let mut cuts = Vec::new();
    for (at, byte) in text.bytes().enumerate() {
        match byte {
            _ if is_escaped => is_escaped = false,
            b']' if in_class => in_class = false,
            _ if in_class => {}
            b'\\' => is_escaped = true,
            b'[' => in_class = true,
            b'{' => (opening, cuts) = (Some(at), vec![at]),
            b',' => cuts.push(at),
            b'}' if let Some(opening) = opening => {
                cuts.push(at);
                let (before, after) = (&text[..opening], &text[at + 1..]);
                return Some(
                    cuts.windows(2).map(|cut| [before, &text[cut[0] + 1..cut[1]], after].concat()).collect(),
                );
            }
            _ => {}
        }
    }
    None
}

/// Rewrites the first `**` that is part of a longer name as "within this name" or "across folders".
fn split_inner_stars(text: &str) -> Option<Vec<String>> {
    if text.contains("***") {
        return Some(vec![text.replace("***", "**")]);
    }
    text.match_indices("**").find_map(|(at, _)| {
        let (before, after) = (&text[..at], &text[at + 2..]);
        let starts_name = before.is_empty() || before.ends_with('/');

        match after.strip_prefix('/') {
            _ if starts_name && (after.is_empty() || after.starts_with('/')) => None,
            Some(rest) => Some(vec![format!("{before}{rest}"), format!("{before}*/**/{rest}")]),
            None => Some(vec![format!("{before}*{after}"), format!("{before}*/**/*{after}")]),
        }
    })
}

/// `*` is any run of characters and `?` any one character.
fn wildcard_matches(pattern: &[u8], name: &[u8]) -> bool {
    if let [b'*', suffix @ ..] = pattern
        && !suffix.iter().any(|byte| matches!(byte, b'*' | b'?'))
    {
        return name.ends_with(suffix);
    }
    let after_character =
        |at: usize| at + 1 + name[at + 1..].iter().take_while(|&&byte| byte >> 6 == 0b10).count();
    let (mut in_pattern, mut in_name, mut last_star) = (0, 0, None);
    while in_name < name.len() {
        (in_pattern, in_name) = match (pattern.get(in_pattern), last_star) {
            (Some(b'*'), _) => *last_star.insert((in_pattern + 1, in_name)),
            (Some(b'?'), _) => (in_pattern + 1, after_character(in_name)),
            (Some(&byte), _) if byte == name[in_name] => (in_pattern + 1, in_name + 1),
            (_, Some((resume, taken))) => *last_star.insert((resume, after_character(taken))),
            (_, None) => return false,
        };
    }
    pattern[in_pattern..].iter().all(|&byte| byte == b'*')
}
