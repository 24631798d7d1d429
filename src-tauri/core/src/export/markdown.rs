//! A report as Markdown for a pull request: without listings, so that it stays short.

use super::outline::{Block, Cell, Look, Outline, printable};

pub(super) fn render(outline: &Outline) -> String {
    let block = |block: &Block| match block {
        Block::Section(title) => format!("\n## {title}\n"),
        Block::Heading(title) => format!("\n### {}\n", escape(title)),
        Block::Text(text) => format!("\n{}\n", escape(text)),
        Block::Table([], rows) => {
            let fact = |row: &Vec<Cell>| format!("- {}\n", Vec::from_iter(row.iter().map(cell)).join(": "));
            format!("\n{}", String::from_iter(rows.iter().map(fact)))
        }
        Block::Table(head, rows) => {
            let line = |cells: Vec<String>| format!("| {} |\n", cells.join(" | "));
            let body = String::from_iter(rows.iter().map(|row| line(row.iter().map(cell).collect())));
            format!("\n| {} |\n|{}\n{body}", head.join(" | "), "---|".repeat(head.len()))
        }
        Block::Listing(..) => String::new(),
    };
    format!("# {}\n{}", escape(&outline.title), String::from_iter(outline.blocks.iter().map(block)))
}

fn cell(Cell(look, text): &Cell) -> String {
    // Nothing can be escaped inside a code span, so such text does without one.
    match look {
        Look::Code if !text.is_empty() && !text.contains(['`', '|', '\n', '<']) => {
            format!("`{}`", String::from_iter(printable(text)))
        }
        _ => format!("{}{}", look.mark(), escape(text)),
    }
}

/// One line in which nothing is markup.
fn escape(text: &str) -> String {
    let mut line = String::new();
    for character in printable(text.trim()) {
        let opens_a_list =
            matches!(character, '-' | '+' | '=' | '.' | ')') && line.bytes().all(|it| it.is_ascii_digit());
        match character {
            '\n' | '\t' => line.push(' '),
            '<' => line.push_str("&lt;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '>' | '|' | '#' | '~' | '&' | '$' => {
                line.extend(['\\', character])
            }
            _ if opens_a_list && (line.is_empty() || character != '-') => line.extend(['\\', character]),
            _ => line.push(character),
        }
    }
    line
}
