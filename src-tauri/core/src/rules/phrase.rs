//! Finding a phrase in text, however it is cased, wrapped or emphasised.

/// Text in the form that phrases are looked for in.
pub(super) struct Folded(String);

impl Folded {
    pub fn new(text: &str) -> Self {
        let mut folded = String::with_capacity(text.len());
        for character in text.chars().flat_map(char::to_lowercase) {
            match character {
                '*' | '`' | '\u{ad}' | '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}' => {}
                '’' | '‘' => folded.push('\''),
                '“' | '”' => folded.push('"'),
                // A line break stays one, so that a match can name its line.
                '\n' => folded.push('\n'),
                space if space.is_whitespace() => folded.push(' '),
                other => folded.push(other),
            }
        }
        Self(folded)
    }

    /// The line of each place where the phrase stands as whole words.
    pub fn lines_with(&self, phrase: &str) -> Vec<u32> {
        let phrase = Self::new(phrase).0;
        let mut words = phrase.split_whitespace();
        let Some(first) = words.next() else { return Vec::new() };
        let (mut lines, mut line, mut counted) = (Vec::new(), 1, 0);
        for (at, _) in self.0.match_indices(first) {
            let rest = words.clone().try_fold(&self.0[at + first.len()..], |rest, word| {
                rest.strip_prefix([' ', '\n'])?.trim_start().strip_prefix(word)
            });
            if rest.is_some_and(|rest| !joins(&self.0[..at], first) && !joins(phrase.trim_end(), rest)) {
                line += self.0[counted..at].matches('\n').count() as u32;
                counted = at;
                lines.push(line);
            }
        }
        lines
    }
}

/// Whether the two would run together as one word.
fn joins(left: &str, right: &str) -> bool {
    let in_word =
        |it: Option<char>| it.is_some_and(|it| it.is_alphanumeric() && !crate::text::is_unspaced(it));
    in_word(left.chars().next_back()) && in_word(right.chars().next())
}

pub(super) fn count(text: &str, phrase: &str) -> usize {
    Folded::new(text).lines_with(phrase).len()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_phrase_is_found_across_case_emphasis_and_line_breaks_but_not_inside_a_word() {
        let text = Folded::new("One\r\nGET **rich**\r\n  quick!\nforget rich quickly\nget\u{a0}rich quick");
        assert_eq!(text.lines_with("get rich quick"), [2, 5]);
        assert_eq!(count("수익을 보장합니다", "보장"), 1);
        assert_eq!(count("It’s classic", "it's class"), 0);
        assert_eq!(count("anything", "**"), 0);
    }
}
