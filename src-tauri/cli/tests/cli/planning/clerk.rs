//! A stand-in for an agent: it writes the least that a packet's claims ask for, and does what else the briefing says.
//!
//! It knows no template. So a template whose claims contradict each other, or whose packets break each other's
//! seals or scopes, cannot be driven to its end.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;
use sprag_core::claim::{CellTest, Claim, RowFilter, TableTest};

use crate::project::TestProject;

const ROWS: usize = 5;
/// Every cell that may hold anything holds the path of one of these files, which holds its own path.
const MATERIAL: &str = "sources";

#[derive(Clone, Default, PartialEq)]
struct Paper {
    /// For each column, the values that it may hold; none if any will do.
    columns: BTreeMap<String, Option<Vec<String>>>,
    headings: BTreeSet<String>,
    phrases: BTreeSet<String>,
    quotes_material: bool,
    words: u32,
    copy_of: Option<String>,
}

#[derive(Default)]
pub struct Clerk {
    papers: BTreeMap<String, Paper>,
    /// Columns in which the first rows must hold particular values.
    firsts: BTreeMap<(String, String), Vec<String>>,
    /// Columns that hold their row's hash, and those that must not repeat themselves.
    hashes: BTreeSet<(String, String)>,
    unique: BTreeSet<(String, String)>,
    written: BTreeMap<String, String>,
}

fn material(row: usize) -> String {
    format!("{MATERIAL}/item-{row}.txt")
}

impl Clerk {
    /// Learns all the claims ahead, as an agent that reads the board would.
    pub fn new(project: &TestProject, claims: &[Claim]) -> Self {
        for row in 0..ROWS {
            project.write(material(row), material(row));
        }
        let mut clerk = Self::default();
        claims.iter().for_each(|claim| clerk.learn(claim));
        clerk
    }

    fn paper(&mut self, path: &str) -> &mut Paper {
        self.papers.entry(path.into()).or_default()
    }

    fn column(&mut self, path: &str, column: &str, allowed: Option<&[String]>) {
        let known = self.paper(path).columns.entry(column.into()).or_default();
        match (known, allowed) {
            (Some(known), Some(allowed)) => known.retain(|value| allowed.contains(value)),
            (known, Some(allowed)) => *known = Some(allowed.into()),
            (_, None) => {}
        }
    }

    fn learn(&mut self, claim: &Claim) {
        match claim.clone() {
            Claim::Exists { path } | Claim::Lacks { path, .. } | Claim::Unlike { path, .. } => {
                _ = self.paper(&path)
            }
            Claim::Contains { path, text } => _ = self.paper(&path).phrases.insert(text),
            Claim::Words { path, min, .. } => self.paper(&path).words = min,
            Claim::Sections { path, headings } => self.paper(&path).headings.extend(headings),
            Claim::Rows { path, columns, .. } => columns.iter().for_each(|it| self.column(&path, it, None)),
            Claim::Edited { path, original, .. } => self.paper(&path).copy_of = Some(original),
            Claim::Table { path, test } => self.learn_table(&path, test),
            Claim::Absent { .. } | Claim::Files { .. } => {}
            other => panic!("no template uses {other:?}"),
        }
    }

    fn learn_table(&mut self, path: &str, test: TableTest) {
        let (column, cell, only) = match test {
            TableTest::Every { column, cell, only } => (column, cell, only),
            TableTest::Some { rows: RowFilter { column, values, .. } } => {
                self.column(path, &column, None);
                return self.firsts.entry((path.into(), column)).or_default().push(values[0].clone());
            }
            TableTest::Total { column, .. } => return self.column(path, &column, Some(&["1".into()])),
            TableTest::Lists { column, .. } => return self.column(path, &column, None),
        };
        self.column(path, &column, None);
        only.iter().for_each(|only| self.column(path, &only.column, None));
        match cell {
            CellTest::Is { values } => self.column(path, &column, Some(&values)),
            CellTest::Between { high, .. } => self.column(path, &column, Some(&[high])),
            CellTest::Unique => _ = self.unique.insert((path.into(), column)),
            CellTest::In { table, column, having } => {
                self.column(&table, &column, None);
                having.iter().for_each(|it| self.column(&table, &it.column, Some(&it.values)));
            }
            CellTest::QuotedIn { file } => self.paper(&file).quotes_material = true,
            CellTest::QuotedFrom { column } => self.column(path, &column, None),
            CellTest::Hashed { column } => {
                self.column(path, &column, None);
                self.hashes.insert((path.into(), column));
            }
            CellTest::IsNot { .. } | CellTest::Filled | CellTest::File => {}
        }
    }

    fn text(&self, path: &str) -> String {
        let paper = &self.papers[path];
        if let Some(original) = &paper.copy_of {
            return self.text(original);
        }
        let quotes = (0..ROWS).map(material).filter(|_| paper.quotes_material);
        let phrases = Vec::from_iter(paper.phrases.iter().cloned().chain(quotes)).join(" 1 ");
        if paper.columns.is_empty() {
            let own = path.replace(|c: char| !c.is_alphanumeric(), "");
            let filler = String::from_iter((0..paper.words.max(12)).map(|word| format!("{own}{word}\n")));
            let sections = String::from_iter(paper.headings.iter().map(|it| format!("## {it}\n\n{own}\n\n")));
            return format!("{sections}{phrases}\n{filler}");
        }
        let key = |column: &String| (path.to_owned(), column.clone());
        let choices = paper.columns.iter().filter(|(column, _)| self.unique.contains(&key(column)));
        let count = choices.filter_map(|(_, allowed)| Some(allowed.as_ref()?.len())).fold(ROWS, usize::min);
        let mut rows = vec![Vec::from_iter(paper.columns.keys().cloned().chain(["Remark".into()]))];
        for row in 0..count {
            let cell = |(column, allowed): (&String, &Option<Vec<String>>)| {
                let first = self.firsts.get(&key(column)).and_then(|values| values.get(row)).cloned();
                first.unwrap_or_else(|| match allowed {
                    _ if self.hashes.contains(&key(column)) => sprag_log::hash(material(row)),
                    Some(allowed) => {
                        allowed[if self.unique.contains(&key(column)) { row } else { 0 }].clone()
                    }
                    None => material(row),
                })
            };
            rows.push(paper.columns.iter().map(cell).chain([phrases.clone()]).collect());
        }
        if path.ends_with(".md") {
            rows.insert(1, vec!["-".into(); rows[0].len()]);
            return rows.iter().map(|row| format!("| {} |\n", row.join(" | "))).collect();
        }
        rows.iter().map(|row| row.join(",") + "\n").collect()
    }

    /// Writes the papers that the packet names and that are not there yet.
    pub fn work(&mut self, project: &TestProject, packet: &Value, claims: &[Claim]) {
        let mut named = Self::default();
        for claim in claims {
            named.learn(claim);
            match claim {
                Claim::Absent { path } => _ = std::fs::remove_dir_all(project.path(path)),
                Claim::Files { path, .. } if path != MATERIAL => {
                    _ = project.write(format!("{path}/one.txt"), "one")
                }
                _ => {}
            }
        }
        // A packet that splits or collects makes files that only later claims name.
        let originals = self.papers.values().filter_map(|paper| paper.copy_of.clone());
        let mut wrote = false;
        for path in Vec::from_iter(named.papers.into_keys().chain(originals)) {
            if !self.written.contains_key(&path) {
                self.written.insert(path.clone(), self.text(&path));
                project.write(&path, &self.written[&path]);
                wrote = true;
            }
        }
        if !wrote && packet["scope"] == serde_json::json!([]) {
            project.write(format!("work/{}.txt", packet["id"].as_str().unwrap()), "Worked.");
        }
    }
}
