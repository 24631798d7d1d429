//! A report's content, apart from its format. All of its text is plain, and each format escapes it.

pub(super) struct Outline {
    pub title: String,
    pub blocks: Vec<Block>,
}

pub(super) enum Block {
    Section(&'static str),
    Heading(String),
    Text(String),
    /// Without a header, the first cell of each row names it.
    Table(&'static [&'static str], Vec<Vec<Cell>>),
    /// Exact text under a caption, folded away.
    Listing(String, String),
}

#[derive(Clone, Copy)]
pub(super) enum Look {
    Plain,
    Code,
    Good,
    Bad,
    Doubt,
}

pub(super) struct Cell(pub Look, pub String);

impl Look {
    pub fn of(self, text: impl ToString) -> Cell {
        Cell(self, text.to_string())
    }

    /// So that colour is never the only sign.
    pub fn mark(self) -> &'static str {
        match self {
            Self::Plain | Self::Code => "",
            Self::Good => "✓ ",
            Self::Bad => "✗ ",
            Self::Doubt => "○ ",
        }
    }
}

/// Without the characters that steer a terminal or turn the direction of the text.
pub(super) fn printable(text: &str) -> impl Iterator<Item = char> {
    let steers =
        |it: &char| it.is_control() || matches!(it, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    text.chars().filter(move |it| matches!(it, '\n' | '\t') || !steers(it))
}
