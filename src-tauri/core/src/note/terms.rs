//! Text as search terms, in any script.

use std::collections::BTreeSet;

use unicode_normalization::UnicodeNormalization;

use crate::text::is_unspaced;

/// Too common to say what a text is about.
const FILLERS: &str = "a about add after all also always an and any are as at be because been before but by can could \
    did do does don each every fix for from had has have how i if in into is it its just make may more must never new no \
    not of on once only or our out over s should so t than that the their them then there these they this to too up use \
    was we were what when where which while who why will with would you your";

enum Run {
    Word(String),
    /// Letters of a script without spaces, which are found by their pairs.
    Letters(Vec<char>),
}

/// Letter case, width and accents make no difference.
fn runs(text: &str) -> Vec<Run> {
    let is_accent = |c: &char| ('\u{300}'..='\u{36f}').contains(c);
    let folded = if text.is_ascii() {
        text.to_ascii_lowercase()
    } else {
        let bare = text.nfkd().filter(|c| !is_accent(c)).nfc().flat_map(char::to_lowercase);
        String::from_iter(bare).replace('ß', "ss").replace('ς', "σ")
    };
    let in_word = |c: char| c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c);
    let mut runs = Vec::new();
    for word in folded.split(|c| !in_word(c)) {
        for part in Vec::from_iter(word.chars()).chunk_by(|a, b| is_unspaced(*a) == is_unspaced(*b)) {
            runs.push(if is_unspaced(part[0]) {
                Run::Letters(part.into())
            } else {
                Run::Word(part.iter().collect())
            });
        }
    }
    runs
}

fn pairs(letters: &[char]) -> impl Iterator<Item = String> {
    letters.windows(2).map(String::from_iter)
}

/// Enough to join "cache", "caches", "cached" and "caching".
fn stem(word: &str) -> &str {
    let endings = [
        "ations", "ation", "ating", "ated", "ates", "ate", "ions", "ion", "ing", "ies", "ied", "es", "ed",
        "s", "e", "y",
    ];
    let cut =
        |ending: &&str| word.strip_suffix(ending).filter(|rest| rest.len() >= 3 && !word.ends_with("ss"));
    let stem = endings.iter().find_map(cut).unwrap_or(word);
    match stem.as_bytes() {
        [_, _, .., one, other] if one == other && one.is_ascii_alphabetic() => &stem[..stem.len() - 1],
        _ => stem,
    }
}

/// What the index keeps of a text.
pub fn indexed(text: &str) -> String {
    let mut terms = Vec::new();
    for run in runs(text) {
        match run {
            Run::Word(word) => {
                terms.extend(Some(stem(&word)).filter(|stem| *stem != word).map(String::from));
                terms.push(word);
            }
            // With the last letter on its own, every letter begins some term.
            Run::Letters(letters) => terms.extend(pairs(&letters).chain(letters.last().map(char::to_string))),
        }
    }
    terms.join(" ")
}

/// One condition in FTS5's syntax for each word that was typed. A word matches those that begin with it.
pub fn conditions(typed: &str) -> Vec<String> {
    let condition = |run| match run {
        Run::Word(word) => format!("(\"{word}\"* OR \"{}\")", stem(&word)),
        Run::Letters(letters) if letters.len() == 1 => format!("\"{}\"*", letters[0]),
        Run::Letters(letters) => format!("\"{}\"", Vec::from_iter(pairs(&letters)).join(" ")),
    };
    runs(typed).into_iter().map(condition).collect()
}

/// The terms that say what a text is about, in their order, each once.
pub fn topics(text: &str) -> Vec<String> {
    let (mut topics, mut seen) = (Vec::new(), BTreeSet::new());
    for run in runs(text) {
        match run {
            Run::Word(word) if FILLERS.split(' ').any(|filler| filler == word) => {}
            Run::Word(word) => topics.push(stem(&word).to_owned()),
            Run::Letters(letters) => topics.extend(pairs(&letters)),
        }
    }
    topics.retain(|topic| seen.insert(topic.clone()));
    topics
}

/// A term that no text can hold, for filtering by a field.
pub fn facet(field: &str, value: &str) -> String {
    format!("§{field}§{}", hex::encode(value))
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    #[test]
    fn forms_of_a_word_share_a_stem() {
        for forms in [
            "cache caches cached caching",
            "migrate migrations migrating",
            "retry retries",
            "log logging logs",
        ] {
            assert_eq!(topics(forms).len(), 1, "{forms}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_text_finds_itself(text in "\\PC{1,40}") {
            let db = rusqlite::Connection::open_in_memory().unwrap();
            db.execute_batch("CREATE VIRTUAL TABLE t USING fts5(words, tokenize = 'ascii')").unwrap();
            db.execute("INSERT INTO t VALUES (?)", [indexed(&text)]).unwrap();
            for condition in conditions(&text) {
                let found: u32 = db.query_row("SELECT count(*) FROM t(?)", [&condition], |row| row.get(0)).unwrap();
                prop_assert_eq!(found, 1, "{}", condition);
            }
        }
    }
}
