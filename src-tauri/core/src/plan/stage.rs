//! Reads a stage's name from a line of the plan, and refuses to guess.

use super::PlanError;
use super::field::Field;
use super::lines::HIDDEN;
use super::outline::Outline;

/// One stage of a ladder, with every name that it goes by.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StageName {
    pub id: String,
    pub title: String,
    pub aliases: Vec<String>,
}

/// The ladder for software.
pub fn software_stage_names() -> Vec<StageName> {
    let stage = |id: &str, title: &str, aliases: &[&str]| StageName {
        id: id.into(),
        title: title.into(),
        aliases: aliases.iter().map(|&alias| alias.into()).collect(),
    };
    vec![
        stage("tiny-mvp", "Tiny MVP", &["tiny"]),
        stage("usable-mvp", "Usable MVP", &["usable"]),
        stage("beta", "Beta", &[]),
        stage(
            "service-quality",
            "Service Quality",
            &["service", "production", "production quality", "production ready"],
        ),
        stage(
            "sustained-service-quality",
            "Sustained Service Quality",
            &["sustained", "sustained service", "sustained quality"],
        ),
    ]
}

/// Words that may stand beside a name. Listing these, and not the negations, is safe in every language.
#[rustfmt::skip]
const FILLER: &[&str] = &[
    "we", "re", "are", "it", "s", "is", "in", "at", "the", "a", "now", "currently", "current", "still",
    "stage", "phase", "level", "quality", "early", "late", "private", "public", "closed", "open",
    "현재", "단계", "스테이지",
];
/// Words that begin a remark, as a bracket does.
const REMARK_OPENERS: &[&str] = &["since", "as", "by", "until", "for", "with", "from"];
/// A remark made of these alone takes the name back.
const DOUBTS: &[&str] = &[
    "not", "no", "yet", "quite", "almost", "nearly", "maybe", "soon", "next", "planned", "tbd", "아직",
    "아님",
];
const MAX_SHOWN_CHARS: usize = 80;

/// The id of the stage that `field` names, if it names any.
pub(super) fn read(
    outline: &Outline,
    field: Field,
    stages: &[StageName],
) -> Result<Option<String>, PlanError> {
    for section in outline.sections(field) {
        let Some(first) = outline.first_value(section) else { continue };
        let ladder = Ladder::of(stages);
        let Some(stage) = ladder.resolve(outline.value(first)) else {
            if field == Field::TargetStage && section.name.is_alias && section.is_nested {
                // "Target: iOS 17" among the constraints is a constraint.
                continue;
            }
            return Err(unclear(outline, field, first, stages));
        };
        let is_rival = |&at: &usize| at > first && ladder.offers_stage(outline.value(at));
        return match outline.values(section).find(is_rival) {
            Some(rival) => Err(unclear(outline, field, rival, stages)),
            None => Ok(Some(stages[stage].id.clone())),
        };
    }
    Ok(None)
}

fn unclear(outline: &Outline, field: Field, at: usize, stages: &[StageName]) -> PlanError {
    PlanError::UnclearStage {
        field: if field == Field::CurrentStage { "Current Stage" } else { "Target Stage" },
        line: at + 1,
        value: outline.value(at).chars().filter(|&c| c != HIDDEN).take(MAX_SHOWN_CHARS).collect(),
        choices: stages.iter().map(|stage| stage.title.clone()).collect(),
    }
}

fn words(text: &str) -> Vec<String> {
    text.split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

struct Spelling {
    stage: usize,
    /// Lower case, with nothing between the words.
    letters: String,
    is_title: bool,
}

/// Every spelling of every stage, longest first.
struct Ladder(Vec<Spelling>);

impl Ladder {
    fn of(stages: &[StageName]) -> Ladder {
        let mut spellings = Vec::new();
        for (stage, name) in stages.iter().enumerate() {
            for text in [&name.title, &name.id].into_iter().chain(&name.aliases) {
                spellings.push(Spelling {
                    stage,
                    letters: words(text).concat(),
                    is_title: *text == name.title,
                });
            }
        }
        spellings.sort_by_key(|spelling| std::cmp::Reverse(spelling.letters.len()));
        Ladder(spellings)
    }

    /// The longest spelling that `words` begin with, and how many words it takes.
    fn leading(&self, words: &[String]) -> Option<(&Spelling, usize)> {
        self.0.iter().find_map(|spelling| {
            let mut rest = spelling.letters.as_str();
            for (at, word) in words.iter().enumerate() {
                rest = rest.strip_prefix(word.as_str())?;
                if rest.is_empty() {
                    return Some((spelling, at + 1));
                }
            }
            None
        })
    }

    /// The stage that `words` name, and the words of a remark after it.
    fn named<'a>(&self, mut words: &'a [String]) -> Option<(usize, &'a [String])> {
        let mut stage = None;
        while let Some(word) = words.first() {
            let mut taken = 1;
            if let Some((spelling, length)) = self.leading(words) {
                if *stage.get_or_insert(spelling.stage) != spelling.stage {
                    return None;
                }
                taken = length;
            } else if REMARK_OPENERS.contains(&word.as_str()) {
                break;
            } else if !is_filler(word) {
                return None;
            }
            words = &words[taken..];
        }
        Some((stage?, words))
    }

    /// The one stage that a line names.
    fn resolve(&self, line: &str) -> Option<usize> {
        if line.contains(['?', '？']) || line.contains("~~") {
            return None;
        }
        let all = words(line);
        let (stage, remark) = self.named(&all).or_else(|| {
            let head = words(&line[..remark_start(line)?]).len();
            let (stage, rest) = self.named(&all[..head])?;
            Some((stage, &all[head - rest.len()..]))
        })?;
        self.leaves_clear(stage, remark).then_some(stage)
    }

    fn leaves_clear(&self, stage: usize, mut remark: &[String]) -> bool {
        let is_doubt = remark.iter().all(|word| DOUBTS.contains(&word.as_str()));
        if remark.first().is_some_and(|word| word == "or" || is_doubt) {
            return false;
        }
        let whole = remark.len();
        while !remark.is_empty() {
            let found = self.leading(remark);
            // An alias may be an everyday word: "Beta (not in production)" is clear.
            if found
                .is_some_and(|(other, length)| other.stage != stage && (other.is_title || length == whole))
            {
                return false;
            }
            remark = &remark[found.map_or(1, |(_, length)| length)..];
        }
        true
    }

    /// Whether a further line of the field is a second answer.
    fn offers_stage(&self, line: &str) -> bool {
        let all = words(line);
        let rest = &all[usize::from(all.first().is_some_and(|word| word == "or"))..];
        self.leading(rest).is_some_and(|(_, length)| length == rest.len())
    }
}

fn is_filler(word: &str) -> bool {
    FILLER.contains(&word) || word.bytes().all(|byte| byte.is_ascii_digit())
}

/// Where the first bracket, dash or stop after a letter lies.
fn remark_start(line: &str) -> Option<usize> {
    let name = line.find(char::is_alphabetic)?;
    let punctuation = line[name..].find(['(', '（', '[', ',', '，', ';', ':', '.', '。', '—', '–', '#']);
    punctuation.into_iter().chain(line[name..].find(" -")).min().map(|at| name + at)
}
