//! Text for a terminal. All that is put on a page is made inert, so only a [`Tone`] can style it.

use std::fmt::{Display, Write};

use anstyle::{AnsiColor, Style};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    Strong,
    Faint,
    Good,
    Warning,
    Bad,
    /// Ids, and commands to type.
    Accent,
}

impl Tone {
    fn style(self) -> Style {
        match self {
            Self::Plain => Style::new(),
            Self::Strong => Style::new().bold(),
            Self::Faint => Style::new().dimmed(),
            Self::Good => AnsiColor::Green.on_default(),
            Self::Warning => AnsiColor::Yellow.on_default(),
            Self::Bad => AnsiColor::Red.on_default().bold(),
            Self::Accent => AnsiColor::Cyan.on_default(),
        }
    }
}

#[derive(Default)]
pub struct Page(String);

impl Page {
    /// Adds to the present line. Line breaks in `text` become spaces.
    pub fn put(&mut self, tone: Tone, text: impl Display) -> &mut Self {
        let style = tone.style();
        let _ = write!(self.0, "{style}");
        self.0.extend(text.to_string().chars().map(inert));
        let _ = write!(self.0, "{style:#}");
        self
    }

    /// Ends the present line, or leaves one blank.
    pub fn end(&mut self) {
        self.0.push('\n');
    }

    /// Adds plain text and ends the line.
    pub fn line(&mut self, text: impl Display) {
        self.put(Tone::Plain, text).end();
    }

    /// Adds text that keeps its own lines.
    pub fn text(&mut self, text: &str) {
        text.lines().for_each(|line| self.line(line));
    }

    /// Adds rows in aligned columns.
    pub fn table<const N: usize>(&mut self, rows: impl IntoIterator<Item = [(Tone, String); N]>) {
        let rows: Vec<_> = rows.into_iter().collect();
        let widths: [usize; N] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].1.chars().count()).max().unwrap_or_default()
        });
        for row in &rows {
            let mut gap = 0;
            for ((tone, text), width) in row.iter().zip(widths).filter(|(_, width)| *width > 0) {
                if !text.is_empty() {
                    self.put(Tone::Plain, " ".repeat(std::mem::take(&mut gap))).put(*tone, text);
                }
                gap += width - text.chars().count() + 2;
            }
            self.end();
        }
    }

    pub fn written_by(write: impl FnOnce(&mut Self)) -> String {
        let mut page = Self::default();
        write(&mut page);
        page.0
    }
}

/// Control characters move the cursor or retitle the window, and direction overrides reorder a line.
fn inert(character: char) -> char {
    match character {
        '\t' => '\t',
        '\n' | '\r' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_drive_the_terminal() {
        let written = Page::written_by(|page| page.line("a\x1b[2J\u{9b}b\r\nc\u{202e}é"));
        assert_eq!(written, "a\u{fffd}[2J\u{fffd}b  c\u{fffd}é\n");
    }

    #[test]
    fn columns_line_up_without_trailing_space() {
        let rows =
            [["é", "", "x"], ["long", "b", ""]].map(|row| row.map(|cell| (Tone::Plain, cell.to_owned())));
        assert_eq!(Page::written_by(|page| page.table(rows)), "é        x\nlong  b\n");
    }
}
