//! Which notes a packet's briefing carries. The cost follows the packet's words, not the number of notes.

use std::collections::{BTreeMap, BTreeSet};

use super::{Note, NoteKind, tag, terms};
use crate::{
    Project, Result,
    packet::{Packet, Scope},
};

const MAX_NOTES: usize = 8;
const NOTE_BYTES: usize = 400;
const MAX_TERMS: usize = 32;
const MAX_PATHS: usize = 8;
/// A term that more notes than this have says little on its own.
const COMMON: u32 = 1000;
const CANDIDATES: u32 = 40;
/// A note's glob that meets the packet's files counts as much as a word that only it has.
const SHARED_FILES: f64 = 7.0;
/// Notes that score below this share of the best are left out.
const CUT: f64 = 0.3;

impl NoteKind {
    /// What must not be gone against outranks what is merely known.
    fn weight(self) -> f64 {
        match self {
            Self::Decision | Self::Constraint | Self::AntiPattern | Self::Correction => 1.5,
            Self::Hypothesis | Self::Pattern | Self::Finding => 1.0,
            Self::Friction => 0.6,
        }
    }
}

/// The part of a glob before its first wildcard, in whole names.
pub(super) fn fixed_part(glob: &str) -> String {
    let names = glob.split(['/', '\\']).filter(|name| !matches!(*name, "" | "."));
    Vec::from_iter(names.take_while(|name| !name.contains(['*', '?', '[', '{']))).join("/")
}

pub(super) fn folders_above(path: &str) -> impl Iterator<Item = &str> {
    path.match_indices('/').map(|(at, _)| &path[..at])
}

impl Project {
    /// The cited notes, then those that bear most on the packet, then the latest constraints.
    pub(crate) fn notes_for(&self, packet: &Packet) -> Result<Vec<String>> {
        let mut lines = Vec::new();
        let mut notes = Vec::new();
        for cited in self.citation_views(&packet.brief.cites)? {
            if cited.stale {
                lines.push(cited.warning());
            }
            let shown = if cited.stale { cited.successor } else { Some(cited.id) };
            notes.extend(shown.map(|id| self.journal.get::<Note>(&id)).transpose()?.flatten());
        }
        let room = MAX_NOTES.max(notes.len());
        notes.extend(self.ranked_notes(packet)?.into_iter().take(MAX_NOTES - 2));
        notes.extend(self.journal.tagged(&tag::in_packet(&packet.id), 5)?);
        notes.extend(self.journal.tagged(tag::TO_PROMOTE, 2)?);
        let constraints = self.journal.tagged::<Note>(&tag::kind(NoteKind::Constraint), 3)?;
        notes.extend(constraints.into_iter().filter(|note| note.body.files.is_empty()));
        let mut seen = BTreeSet::new();
        notes.retain(|note| seen.insert(note.body.text.clone()));
        lines.extend(notes.iter().take(room).map(|note| note.line(NOTE_BYTES)));
        Ok(lines)
    }

    fn ranked_notes(&self, packet: &Packet) -> Result<Vec<Note>> {
        let brief = &packet.brief;
        let checks = brief.criteria.iter().filter_map(|it| it.command()).map(|run| run.shell_line());
        let said = [&brief.title].into_iter().chain(&brief.scope).chain(&brief.detail).cloned().chain(checks);
        let said = Vec::from_iter(said).join(" ");

        let mut scored = BTreeMap::<String, (f64, Note)>::new();
        for (score, note) in
            self.notes_by_words(&said)?.into_iter().chain(self.notes_by_files(&brief.scope, &said)?)
        {
            let score = score * note.body.kind.weight();
            scored.entry(note.id.clone()).or_insert((0.0, note)).0 += score;
        }
        let mut scored = Vec::from_iter(scored.into_values().filter(|(_, note)| !note.promoted));
        scored.sort_by(|one, other| other.0.total_cmp(&one.0).then(other.1.time.cmp(&one.1.time)));
        let least = scored.first().map_or(0.0, |(best, _)| best * CUT);
        Ok(scored.into_iter().filter(|(score, _)| *score >= least).map(|(_, note)| note).collect())
    }

    /// Each shared term counts the more, the fewer notes have it.
    fn notes_by_words(&self, said: &str) -> Result<Vec<(f64, Note)>> {
        let rarity = |notes: usize| (1.0 + f64::from(COMMON) / notes as f64).ln();
        let (mut scores, mut common) = (BTreeMap::<i64, f64>::new(), Vec::new());
        let mut credit = |rows: Vec<i64>| {
            let worth = rarity(rows.len());
            rows.into_iter().for_each(|row| *scores.entry(row).or_default() += worth);
        };
        for term in terms::topics(said).iter().take(MAX_TERMS).map(|term| format!("\"{term}\"")) {
            match self.journal.matching(&term, 0, COMMON)? {
                rows if rows.len() < COMMON as usize => credit(rows),
                _ => common.push(term),
            }
        }
        // Common words may still be rare together.
        if !common.is_empty() {
            credit(self.journal.matching(&common.join(" AND "), 0, COMMON)?);
        }
        let mut best = Vec::from_iter(scores.into_iter().rev());
        best.sort_by(|one, other| other.1.total_cmp(&one.1));
        best.truncate(CANDIDATES as usize);
        let mut found = BTreeMap::new();
        for (note, (_, score)) in
            self.journal.at_rows(best.iter().map(|(row, _)| *row))?.into_iter().zip(&best)
        {
            // A successor may not repeat the words that said what the matter was.
            if let Some(note) = self.latest_version(note)? {
                found.entry(note.id.clone()).or_insert((*score, note));
            }
        }
        Ok(found.into_values().collect())
    }

    /// The packet's files are its scope, and the paths that it names.
    fn notes_by_files(&self, scope: &[String], said: &str) -> Result<Vec<(f64, Note)>> {
        let words = said.split_whitespace().map(|word| word.trim_matches(|c: char| "`'\"(),:;.".contains(c)));
        let named = words.filter(|word| word.contains(['/', '.']));
        let paths =
            scope.iter().map(String::as_str).chain(named).map(fixed_part).filter(|path| !path.is_empty());
        let mut found = BTreeMap::new();
        for path in indexmap::IndexSet::<String>::from_iter(paths).iter().take(MAX_PATHS) {
            let near = [tag::at(path), tag::below(path)].into_iter().chain(folders_above(path).map(tag::at));
            for tag in near {
                let notes = self.journal.tagged::<Note>(&tag, CANDIDATES)?;
                let worth = SHARED_FILES - (notes.len().max(1) as f64).ln();
                for note in notes {
                    found.entry(note.id.clone()).or_insert((worth, note));
                }
            }
            // Globs such as `**/*.sql` begin nowhere in particular.
            for note in self.journal.tagged::<Note>(&tag::at(""), MAX_NOTES as u32)? {
                if Scope::new(&note.body.files).is_ok_and(|files| files.allows(path)) {
                    found.entry(note.id.clone()).or_insert((SHARED_FILES / 2.0, note));
                }
            }
        }
        Ok(found.into_values().collect())
    }
}
