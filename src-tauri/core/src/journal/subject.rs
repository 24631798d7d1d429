//! What the log is about: each subject is one pure fold of its own events.

use serde::{Serialize, de::DeserializeOwned};
use sprag_log::Link;

use super::Searchable;
use crate::Time;

/// A typed event, with what its entry says about it.
#[derive(Clone, Debug)]
pub struct Recorded<E> {
    pub entry: String,
    pub parents: Vec<String>,
    pub time: Time,
    pub actor: String,
    pub event: E,
}

pub trait Subject: Serialize + DeserializeOwned {
    /// What its ids begin with.
    const PREFIX: &'static str;
    /// What messages call it.
    const NOUN: &'static str;

    /// An enum with `#[serde(tag = "type", content = "data")]`.
    type Event: Serialize + DeserializeOwned;

    /// The state after these events, or none while the event that starts the subject is absent.
    fn fold(id: &str, history: Vec<Recorded<Self::Event>>) -> Option<Self>;

    /// The labels that the index finds this subject by, so that no command reads all of a kind.
    fn tags(&self) -> Vec<String>;

    /// What full-text search finds it by.
    fn searchable(&self) -> Option<Searchable> {
        None
    }

    fn new_id() -> String {
        format!("{}{}", Self::PREFIX, sprag_log::random_hex::<6>())
    }
}

/// The event in its typed form, or none for a type that this build does not know.
pub fn decode<E: DeserializeOwned>(event: sprag_log::Event) -> Option<E> {
    let kind = serde_json::to_string(&event.kind).ok()?;
    serde_json::from_str(&[r#"{"type":"#, &kind, r#","data":"#, &event.data.0, "}"].concat()).ok()
}

fn history<S: Subject>(links: Vec<Link>) -> Vec<Recorded<S::Event>> {
    let typed = |mut link: Link| {
        let parents = std::mem::take(&mut link.event.parents);
        let event = decode(link.event)?;
        Some(Recorded { entry: link.entry, parents, time: Time(link.time), actor: link.actor, event })
    };
    sprag_log::order(links).into_iter().filter_map(typed).collect()
}

pub fn fold<S: Subject>(id: &str, links: Vec<Link>) -> Option<S> {
    S::fold(id, history::<S>(links))
}

/// A fold's result as the index keeps it.
pub struct Folded {
    pub state: String,
    pub tags: Vec<String>,
    pub searchable: Option<Searchable>,
    /// How many of its events this build cannot read.
    pub unknown: usize,
}

impl Folded {
    pub fn of<S: Subject>(id: &str, links: Vec<Link>) -> Option<Self> {
        let (total, history) = (links.len(), history::<S>(links));
        let unknown = total - history.len();
        let subject = S::fold(id, history)?;
        let tags = subject.tags().iter().map(String::as_str).chain([ANY]).map(key::<S>).collect();
        let state = serde_json::to_string(&subject).ok()?;
        Some(Self { state, tags, searchable: subject.searchable(), unknown })
    }
}

/// The tag that every subject has.
pub const ANY: &str = "";

pub fn key<S: Subject>(tag: &str) -> String {
    // The index parts a subject's tags with this character.
    format!("{}:{}", S::PREFIX, tag.replace('\0', "\u{fffd}"))
}
