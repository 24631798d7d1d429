//! Every kind of subject. A new kind is one line here.

use sprag_log::{Event, Link};

use crate::{
    Result,
    journal::{Folded, Subject, decode},
    timeline::{Sentence, Telling, Told, Tone, Voice},
};

/// Raise this when a fold, its state or its tags change: the index is then rebuilt, never migrated.
pub const FOLD_VERSION: i32 = 1;

const KINDS: &[Kind] = &[
    Kind::of::<crate::approval::Standing>(),
    Kind::of::<crate::backlog::Idea>(),
    Kind::of::<crate::capture::Capture>(),
    Kind::of::<crate::drive::Drive>(),
    Kind::of::<crate::evidence::Evidence>(),
    Kind::of::<crate::evidence::Review>(),
    Kind::of::<crate::import::Record>(),
    Kind::of::<crate::loops::Loop>(),
    Kind::of::<crate::note::Note>(),
    Kind::of::<crate::packet::Packet>(),
    Kind::of::<crate::request::Request>(),
    Kind::of::<crate::suggestion::Answer>(),
    Kind::of::<crate::rules::Measurement>(),
    Kind::of::<crate::rules::Sitting>(),
    Kind::of::<crate::track::Track>(),
    Kind::of::<crate::template::Blueprint>(),
    Kind::of::<crate::program::Member>(),
    Kind::of::<crate::program::RollUp>(),
    Kind::of::<crate::program::Subscription>(),
    Kind::of::<crate::catalog::Pin>(),
];

struct Kind {
    prefix: &'static str,
    fold: fn(&str, Vec<Link>) -> Option<Folded>,
    knows: fn(Event) -> bool,
    tell: fn(Event, &Telling) -> Result<Option<Sentence>>,
}

impl Kind {
    const fn of<S: Told>() -> Self {
        Self {
            prefix: S::PREFIX,
            fold: Folded::of::<S>,
            knows: |event| decode::<<S as Subject>::Event>(event).is_some(),
            tell: |event, telling| {
                decode::<<S as Subject>::Event>(event).map_or_else(unknown, |event| S::tell(event, telling))
            },
        }
    }

    /// A subject of which there is only one has its prefix for an id. The others add hex digits to a letter.
    fn find(id: &str) -> Option<&'static Self> {
        KINDS
            .iter()
            .find(|kind| kind.prefix == id)
            .or_else(|| KINDS.iter().find(|kind| Some(kind.prefix) == id.get(..1)))
    }
}

pub fn fold(id: &str, links: Vec<Link>) -> Option<Folded> {
    (Kind::find(id)?.fold)(id, links)
}

/// Whether this build can read the event.
pub fn knows(event: Event) -> bool {
    Kind::find(&event.subject).is_some_and(|kind| (kind.knows)(event))
}

pub fn tell(event: Event, telling: &Telling) -> Result<Option<Sentence>> {
    Kind::find(telling.subject).map_or_else(unknown, |kind| (kind.tell)(event, telling))
}

fn unknown() -> Result<Option<Sentence>> {
    Ok(Some(Sentence::new(Voice::Claim, Tone::Plain, "An event that this version of Sprag does not know")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_kinds_share_a_prefix() {
        let prefixes = std::collections::BTreeSet::from_iter(KINDS.iter().map(|kind| kind.prefix));
        assert_eq!(prefixes.len(), KINDS.len());
    }
}
