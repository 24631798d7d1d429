//! Working through many entries or subjects on two threads.

/// Items between two reports of progress.
pub const BATCH: usize = 2000;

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
