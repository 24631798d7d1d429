//! What claims ask of a document, however it was saved.

use pulldown_cmark::{Event, Options, Parser, Tag, TagEnd};
use unicode_normalization::UnicodeNormalization;

use crate::text::is_unspaced;

type Table = Vec<Vec<String>>;

/// Lower case, with single spaces and straight quotes.
pub fn plain(text: &str) -> String {
    let text =
        text.nfkc().collect::<String>().to_lowercase().replace(['‘', '’'], "'").replace(['“', '”'], "\"");
    Vec::from_iter(text.split_whitespace()).join(" ")
}

/// Whether the phrase stands in the text as words of its own: "class" does not say "ass".
pub fn says(text: &str, phrase: &str) -> bool {
    let in_word = |c: char| c.is_alphanumeric() && !is_unspaced(c);
    text.match_indices(phrase).any(|(at, _)| {
        !(phrase.starts_with(in_word) && text[..at].ends_with(in_word)
            || phrase.ends_with(in_word) && text[at + phrase.len()..].starts_with(in_word))
    })
}

/// A Chinese or Japanese character counts as a word, as in word processors.
pub fn word_count(text: &str) -> usize {
    let is_word = |c: char| is_unspaced(c) && !('가'..='힣').contains(&c);
    let spaced = text.split(|c: char| c.is_whitespace() || is_word(c));
    spaced.filter(|word| word.contains(char::is_alphanumeric)).count()
        + text.chars().filter(|c| is_word(*c)).count()
}

/// A heading or a column's name, less its numbering and punctuation.
fn label(text: &str) -> String {
    let letters = String::from_iter(plain(text).chars().filter(|c| c.is_alphanumeric()));
    Some(letters.trim_start_matches(char::is_numeric))
        .filter(|rest| !rest.is_empty())
        .unwrap_or(&letters)
        .into()
}

/// The wanted headings that are absent, or have nothing under them.
pub fn missing_sections<'a>(markdown: &str, wanted: &'a [String]) -> Vec<&'a str> {
    let (mut above, mut filled) = (Vec::new(), std::collections::HashSet::new());
    let mut heading: Option<String> = None;
    for event in Parser::new(markdown) {
        match (event, &mut heading) {
            (Event::Start(Tag::Heading { .. }), _) => heading = Some(String::new()),
            (Event::Text(text) | Event::Code(text), Some(heading)) => heading.push_str(&text),
            (Event::End(TagEnd::Heading(level)), heading) => {
                above.retain(|(outer, _)| *outer < level);
                above.push((level, label(&heading.take().unwrap_or_default())));
            }
            (Event::Text(text) | Event::Code(text), None) if !is_blank(&text) => {
                filled.extend(above.drain(..).map(|(_, name)| name));
            }
            _ => {}
        }
    }
    wanted.iter().map(String::as_str).filter(|name| !filled.contains(&label(name))).collect()
}

pub fn is_blank(text: &str) -> bool {
    matches!(plain(text).trim_matches(|c: char| c.is_ascii_punctuation() || c == ' '), "" | "todo" | "tbd")
}

/// How many rows stand under a header with these columns. A row that leaves one blank is an error.
pub fn filled_rows(path: &str, text: &str, columns: &[String]) -> Result<usize, String> {
    let rows = rows(path, text, columns)?;
    for (number, row) in (1..).zip(&rows) {
        if let Some(column) = row.iter().position(|cell| is_blank(cell)) {
            return Err(format!("leaves “{}” blank in row {number} of its table", columns[column]));
        }
    }
    Ok(rows.len())
}

/// The cells under these columns, from every table that has them all.
pub fn rows(path: &str, text: &str, columns: &[String]) -> Result<Table, String> {
    let is_markdown = [".md", ".markdown"].iter().any(|ending| path.to_lowercase().ends_with(ending));
    let tables = if is_markdown { markdown_tables(text) } else { vec![delimited(text)] };
    let wanted = Vec::from_iter(columns.iter().map(|name| label(name)));
    let mut total: Option<Table> = None;
    for mut table in tables {
        table.retain(|row| row.iter().any(|cell| !cell.trim().is_empty()));
        // A title may stand above the header.
        let width = |row: &Vec<String>| row.iter().filter(|cell| !cell.trim().is_empty()).count().min(2);
        let widest = table.iter().map(width).max();
        let header = table.iter().enumerate().find_map(|(at, row)| {
            let places = wanted.iter().map(|name| row.iter().position(|cell| label(cell) == *name));
            Some((at, places.collect::<Option<Vec<_>>>()?)).filter(|_| Some(width(row)) == widest)
        });
        let Some((at, places)) = header else { continue };
        let cells =
            |row: &Vec<String>| places.iter().map(|at| row.get(*at).cloned().unwrap_or_default()).collect();
        total.get_or_insert_default().extend(table[at + 1..].iter().map(cells));
    }
    total.ok_or_else(|| match columns {
        [] => "has no table".into(),
        _ => format!("has no table with the columns {}", columns.join(", ")),
    })
}

fn delimited(text: &str) -> Table {
    let start = &text[..text.floor_char_boundary(1 << 16)];
    let read = |text: &str, delimiter| -> Table {
        let mut builder = csv::ReaderBuilder::new();
        let reader =
            builder.delimiter(delimiter).has_headers(false).flexible(true).from_reader(text.as_bytes());
        reader.into_records().flatten().map(|row| row.iter().map(Into::into).collect()).collect()
    };
    let rows_split = |delimiter: &u8| read(start, *delimiter).iter().filter(|row| row.len() > 1).count();
    let text =
        text.strip_prefix("sep=").and_then(|rest| rest.split_once('\n')).map_or(text, |(_, rest)| rest);
    read(text, [b',', b';', b'\t'].into_iter().max_by_key(rows_split).unwrap_or(b','))
}

fn markdown_tables(text: &str) -> Vec<Table> {
    let (mut tables, mut table, mut row, mut cell) = (Vec::new(), Vec::new(), Vec::new(), String::new());
    for event in Parser::new_ext(text, Options::ENABLE_TABLES) {
        match event {
            Event::Start(Tag::TableCell) => cell.clear(),
            Event::Text(text) | Event::Code(text) => cell.push_str(&text),
            Event::End(TagEnd::TableCell) => row.push(std::mem::take(&mut cell)),
            Event::End(TagEnd::TableHead | TagEnd::TableRow) => table.push(std::mem::take(&mut row)),
            Event::End(TagEnd::Table) => tables.push(std::mem::take(&mut table)),
            _ => {}
        }
    }
    tables
}

#[cfg(test)]
mod tests {
    use super::*;

    fn names(names: &[&str]) -> Vec<String> {
        names.iter().map(|name| name.to_string()).collect()
    }

    #[test]
    fn a_section_needs_text_of_its_own_or_below_it() {
        let page = "# Report\n## 1. GOAL:\n### Why\nTo grow.\n## Risks\nTBD\n## Budget\n<!-- later -->\n";
        let wanted = names(&["Goal", "Risks", "Budget", "Team"]);
        assert_eq!(missing_sections(page, &wanted), ["Risks", "Budget", "Team"]);
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        let columns = names(&["name", "due date"]);
        for (path, text) in [
            ("a.csv", "Name,Due date\nA,1\nB,2\n"),
            ("a.csv", "Leads, 2027;\r\n\r\nNAME;Due Date\r\n\"A;a\";1\r\n;\r\nB;2"),
            ("a.tsv", "due_date\tname\n1\tA\n2\tB\n"),
            ("a.md", "# Leads\n\n| Name | **Due date** |\n|-|-|\n| A | 1 |\n| B | 2 |\n"),
        ] {
            assert_eq!(filled_rows(path, text, &columns), Ok(2), "{text}");
        }
        assert!(filled_rows("a.csv", "Name,Due date\nA,\n", &columns).unwrap_err().contains("row 1"));
    }

    #[test]
    fn words_are_found_and_counted_in_any_script() {
        assert!(!says("a classic", "ass") && says("risk-free!", "risk-free") && says("保证收益高", "收益"));
        assert_eq!(word_count("# Two words - 메모를 추가 你好"), 6);
    }
}
