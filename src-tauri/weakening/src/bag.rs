//! A multiset, for telling what was lost from what only moved.

use std::collections::HashMap;
use std::hash::Hash;

pub(crate) struct Bag<T>(HashMap<T, usize>);

impl<T: Hash + Eq> Bag<T> {
    /// Takes one `item` out, if there is one.
    pub fn take(&mut self, item: &T) -> bool {
        self.0.get_mut(item).filter(|count| **count > 0).map(|count| *count -= 1).is_some()
    }
}

impl<T: Hash + Eq> FromIterator<T> for Bag<T> {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        let mut counts = HashMap::new();
        for item in items {
            *counts.entry(item).or_default() += 1;
        }
        Self(counts)
    }
}

/// Removes from both lists the items whose keys pair up, and returns those pairs.
pub(crate) fn pair_off<T, K: Hash + Eq>(
    before: &mut Vec<T>,
    after: &mut Vec<T>,
    key: impl Fn(&T) -> K,
) -> Vec<(T, T)> {
    if before.is_empty() || after.is_empty() {
        return Vec::new();
    }
    let mut places: HashMap<K, Vec<usize>> = HashMap::new();
    for (place, item) in after.iter().enumerate().rev() {
        places.entry(key(item)).or_default().push(place);
    }
    let mut waiting: Vec<Option<T>> = after.drain(..).map(Some).collect();
    let mut pairs = Vec::new();
    for item in std::mem::take(before) {
        match places.get_mut(&key(&item)).and_then(Vec::pop).and_then(|place| waiting[place].take()) {
            Some(partner) => pairs.push((item, partner)),
            None => before.push(item),
        }
    }
    after.extend(waiting.into_iter().flatten());
    pairs
}
