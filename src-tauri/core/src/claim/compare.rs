//! Tries the claims that set one file against another.

use std::{
    collections::{HashMap, HashSet},
    fs,
};

use super::{
    document::{self, plain},
    table::{CellTest, RowFilter, TableTest, listed},
    test::{Verdict, sha256_of},
};
use crate::{Project, quantity, text};

/// The shortest beginning of a SHA-256 that may stand for it.
const MIN_HASH_DIGITS: usize = 12;
/// Texts are alike as far as they share runs of this many words.
const RUN_OF_WORDS: usize = 4;

type CellCheck<'a> = Box<dyn FnMut(&[String]) -> Verdict<bool> + 'a>;

impl Project {
    pub(super) fn try_table(&self, path: &str, test: &TableTest) -> Verdict {
        match test {
            TableTest::Every { column, cell, only } => {
                let beside = match cell {
                    CellTest::QuotedFrom { column } | CellTest::Hashed { column } => Some(column),
                    _ => None,
                };
                let rows = self.rows_of(path, &Vec::from_iter([column].into_iter().chain(beside)), only)?;
                let mut holds = self.cell_check(cell)?;
                for (number, row) in rows {
                    let place =
                        || format!("In row {number} of {path}, {column} is “{}”", text::clip(&row[0], 80));
                    if !holds(&row).map_err(|why| format!("{}: {why}", place()))? {
                        return Err(format!("{}, against the rule that it {}", place(), cell.describe()));
                    }
                }
                Ok(())
            }
            TableTest::Some { rows } => match self.rows_of(path, &[], &Some(rows.clone()))?.is_empty() {
                true => Err(format!("{path} has no such row")),
                false => Ok(()),
            },
            TableTest::Total { column, max } => {
                let mut total = 0.0;
                for (number, row) in self.rows_of(path, &[column], &None)? {
                    total +=
                        quantity::number(&row[0]).map_err(|why| format!("Row {number} of {path}: {why}"))?;
                }
                let total = (total * 100.0).round() / 100.0;
                if total <= quantity::number(max)? {
                    Ok(())
                } else {
                    Err(format!("{path} adds up to {total}"))
                }
            }
            TableTest::Lists { column, folder } => {
                let rows = self.rows_of(path, &[column], &None)?;
                let named =
                    HashSet::<_>::from_iter(rows.iter().flat_map(|(_, row)| self.locate_cell(&row[0])));
                let (mut missing, mut folders) = (Vec::new(), vec![self.locate(folder)?]);
                while let Some(folder) = folders.pop() {
                    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
                    for entry in entries.filter(|it| !it.file_name().to_string_lossy().starts_with('.')) {
                        match entry.file_type() {
                            Ok(kind) if kind.is_dir() => folders.push(entry.path()),
                            Ok(kind) if kind.is_file() && !named.contains(&entry.path()) => {
                                missing.push(entry.file_name().to_string_lossy().into_owned())
                            }
                            _ => {}
                        }
                    }
                }
                missing.sort();
                if missing.is_empty() {
                    Ok(())
                } else {
                    Err(format!("{path} leaves out {}", text::some_of(&missing)))
                }
            }
        }
    }

    /// The cells under `columns` in each row that the filter admits, with the row's number.
    fn rows_of(
        &self,
        path: &str,
        columns: &[&String],
        only: &Option<RowFilter>,
    ) -> Verdict<Vec<(usize, Vec<String>)>> {
        let names =
            Vec::from_iter(columns.iter().copied().chain(only.as_ref().map(|it| &it.column)).cloned());
        let rows =
            document::rows(path, &self.text_of(path)?, &names).map_err(|why| format!("{path} {why}"))?;
        let admitted = |row: &Vec<String>| only.as_ref().is_none_or(|only| only.admits(&row[columns.len()]));
        Ok((1..).zip(rows).filter(|(_, row)| admitted(row)).collect())
    }

    fn locate_cell(&self, cell: &str) -> Verdict<std::path::PathBuf> {
        self.locate_file(&cell.trim().replace('\\', "/"))
    }

    fn cell_check<'a>(&'a self, test: &'a CellTest) -> Verdict<CellCheck<'a>> {
        let quotes = |text: &str, cell: &str| !document::is_blank(cell) && text.contains(&plain(cell));
        Ok(match test {
            CellTest::Is { values } | CellTest::IsNot { values } => {
                let values = HashSet::<_>::from_iter(values.iter().map(|value| plain(value)));
                Box::new(move |row| {
                    Ok(values.contains(&plain(&row[0])) == matches!(test, CellTest::Is { .. }))
                })
            }
            CellTest::Filled => Box::new(|row| Ok(!document::is_blank(&row[0]))),
            CellTest::Unique => {
                let mut seen = HashSet::new();
                Box::new(move |row| Ok(seen.insert(plain(&row[0]))))
            }
            CellTest::Between { low, high } if quantity::is_date(low) => {
                let range = quantity::date(low)?..=quantity::date(high)?;
                Box::new(move |row| Ok(range.contains(&quantity::date(&row[0])?)))
            }
            CellTest::Between { low, high } => {
                let range = quantity::number(low)?..=quantity::number(high)?;
                Box::new(move |row| Ok(range.contains(&quantity::number(&row[0])?)))
            }
            CellTest::In { table, column, having } => {
                let rows = self.rows_of(table, &[column], having)?;
                let known = HashSet::from_iter(rows.iter().flat_map(|(_, row)| listed(&row[0])));
                Box::new(move |row| {
                    Ok(Some(listed(&row[0])).is_some_and(|it| !it.is_empty() && it.is_subset(&known)))
                })
            }
            CellTest::QuotedIn { file } => {
                let text = plain(&self.text_of(file)?);
                Box::new(move |row| Ok(quotes(&text, &row[0])))
            }
            CellTest::QuotedFrom { .. } => {
                let mut texts = HashMap::new();
                Box::new(move |row| {
                    let file = row[1].trim().replace('\\', "/");
                    if !texts.contains_key(&file) {
                        texts.insert(file.clone(), plain(&self.text_of(&file)?));
                    }
                    Ok(quotes(&texts[&file], &row[0]))
                })
            }
            CellTest::File => {
                Box::new(|row| Ok(fs::metadata(self.locate_cell(&row[0])?).is_ok_and(|it| it.len() > 0)))
            }
            CellTest::Hashed { .. } => Box::new(|row| {
                let found = sha256_of(&self.locate_cell(&row[0])?).map_err(|cause| cause.to_string())?;
                let said = plain(&row[1]);
                let said = said.trim_start_matches("sha256:");
                match said.len() >= MIN_HASH_DIGITS && found.starts_with(said) {
                    true => Ok(true),
                    false => Err(format!("its SHA-256 begins {}", &found[..MIN_HASH_DIGITS])),
                }
            }),
        })
    }

    pub(super) fn try_edited(&self, path: &str, original: &str, percent: u32) -> Verdict {
        let (before, after) = (self.text_of(original)?, self.text_of(path)?);
        let mut surplus = HashMap::<&str, i64>::new();
        for (text, step) in [(&before, -1), (&after, 1)] {
            lines(text).for_each(|line| *surplus.entry(line).or_default() += step);
        }
        let count = |sign: i64| surplus.values().map(|lines| (lines * sign).max(0)).sum::<i64>();
        let (changed, total) = (count(1).max(count(-1)), lines(&before).count() as i64);
        if changed * 100 <= total * i64::from(percent) {
            return Ok(());
        }
        Err(format!("{changed} lines differ from the {total} of {original}"))
    }

    pub(super) fn try_unlike(&self, path: &str, other: &str, percent: u32) -> Verdict {
        let (one, two) = (runs_of_words(&self.text_of(path)?), runs_of_words(&self.text_of(other)?));
        let shared = (one.intersection(&two).count() * 100).checked_div(one.len().min(two.len()));
        match shared {
            None => Err(format!("{path} or {other} is too short to compare")),
            Some(shared) if shared > percent as usize => Err(format!("{path} shares {shared}% with {other}")),
            Some(_) => Ok(()),
        }
    }
}

fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().map(str::trim).filter(|line| !line.is_empty())
}

fn runs_of_words(text: &str) -> HashSet<String> {
    let text = plain(text);
    let words =
        text.split(|c: char| !c.is_alphanumeric()).flat_map(|word| word.split_inclusive(text::is_unspaced));
    Vec::from_iter(words).windows(RUN_OF_WORDS).map(|run| run.join(" ")).collect()
}
