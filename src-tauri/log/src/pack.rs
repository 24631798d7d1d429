//! A pack: some of an old day's entries in one file, each on a line after its hash and a space.

use std::ops::Range;

use crate::{Entry, is_hash};

pub const ENDING: &str = ".pack";

/// A pack is closed once it has grown past this.
const FULL_BYTES: usize = 1 << 20;
/// Above the largest that Sprag writes.
pub const MAX_BYTES: u64 = 4 << 20;

/// The same entries always give the same packs.
pub fn build(mut entries: Vec<Entry>) -> Vec<String> {
    entries.sort_by(|one, other| one.hash.cmp(&other.hash));
    let mut packs = Vec::<String>::new();
    for Entry { hash, line, .. } in entries {
        let line = format!("{hash} {line}\n");
        match packs.last_mut().filter(|pack| pack.len() < FULL_BYTES) {
            Some(pack) => pack.push_str(&line),
            None => packs.push(line),
        }
    }
    packs
}

/// Each hash in the pack, and where the bytes lie that should have it.
pub fn lines(pack: &[u8]) -> impl Iterator<Item = (&str, Range<usize>)> {
    let mut next = 0;
    memchr::memchr_iter(b'\n', pack).chain([pack.len()]).filter_map(move |end| {
        let start = std::mem::replace(&mut next, end + 1);
        let hash = str::from_utf8(pack[start..end].get(..65)?.strip_suffix(b" ")?).ok()?;
        is_hash(hash).then_some((hash, start + 65..end))
    })
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;
    use crate::entry::tests::entry;

    fn read(pack: &[u8]) -> Vec<Entry> {
        lines(pack).filter_map(|(hash, range)| Entry::open(hash, &pack[range]).ok()).collect()
    }

    #[test]
    fn large_entries_go_into_several_packs() {
        let packs = build(["a", "b", "c"].map(|letter| entry(&letter.repeat(900_000))).into());
        assert_eq!(Vec::from_iter(packs.iter().map(|pack| read(pack.as_bytes()).len())), [2, 1]);
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn a_changed_byte_costs_one_or_two_entries_and_alters_none(
            texts in prop::collection::btree_set(any::<String>(), 1..8),
            at in any::<prop::sample::Index>(),
            flip in 1..=255u8,
        ) {
            let entries = Vec::from_iter(texts.iter().map(|text| entry(text)));
            let mut pack = build(entries.clone()).remove(0).into_bytes();
            prop_assert_eq!(read(&pack).len(), entries.len());
            *at.get_mut(&mut pack) ^= flip;
            let left = read(&pack);
            prop_assert!(left.len() + 2 >= entries.len() && left.iter().all(|it| entries.contains(it)));
        }
    }
}
