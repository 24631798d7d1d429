//! Entries and events as the index keeps them, and the way that many of them are worked through.

use sprag_log::{Entry, Link};

/// Items between two reports of progress.
pub const BATCH: usize = 2000;

/// An event whose data is text. As a tree it takes several times the memory, and time to build.
pub struct FlatEvent {
    /// Without its data.
    pub link: Link,
    pub data: String,
}

impl FlatEvent {
    pub fn into_link(mut self) -> serde_json::Result<Link> {
        self.link.event.data = serde_json::from_str(&self.data)?;
        Ok(self.link)
    }
}

pub struct FlatEntry {
    pub hash: String,
    pub time: jiff::Timestamp,
    pub height: u32,
    pub seen: Vec<String>,
    pub events: Vec<FlatEvent>,
}

impl From<Entry> for FlatEntry {
    fn from(mut entry: Entry) -> Self {
        let (hash, seen) = (entry.hash.clone(), std::mem::take(&mut entry.content.seen));
        let (time, height) = (entry.content.time, entry.content.height);
        let flat = |mut link: Link| FlatEvent { data: link.event.data.take().to_string(), link };
        Self { hash, time, height, seen, events: entry.into_links().map(flat).collect() }
    }
}

/// SQLite keeps one thread busy, so another does the `work` on each batch while this one `take`s the last.
pub fn in_relay<In: Send, Out: Send, E>(
    mut batches: impl Iterator<Item = Result<In, E>>,
    work: impl Fn(In) -> Out + Sync,
    mut take: impl FnMut(Out) -> Result<(), E>,
) -> Result<(), E> {
    let Some(first) = batches.next() else { return Ok(()) };
    let mut done = work(first?);
    for batch in batches {
        let (batch, work) = (batch?, &work);
        done = std::thread::scope(|scope| {
            let next = scope.spawn(move || work(batch));
            take(done).map(|()| next.join().expect("reading and folding do not panic"))
        })?;
    }
    take(done)
}
