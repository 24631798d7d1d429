//! One subject's events, put in the order that every clone agrees on.

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet, BinaryHeap, HashMap},
};

use jiff::Timestamp;

use crate::{Entry, Event};

/// An event together with what its entry says about it.
#[derive(Clone, Debug, PartialEq)]
pub struct Link {
    pub entry: String,
    pub position: u32,
    pub time: Timestamp,
    pub height: u32,
    pub actor: String,
    pub event: Event,
}

impl Entry {
    pub fn into_links(self) -> impl Iterator<Item = Link> {
        let Self { hash, content, .. } = self;
        // An index keeps microseconds, and must fold to what the entries do.
        let time = Timestamp::from_microsecond(content.time.as_microsecond()).unwrap_or(content.time);
        content.events.into_iter().zip(0..).map(move |(event, position)| Link {
            entry: hash.clone(),
            position,
            time,
            height: content.height,
            actor: content.actor.clone(),
            event,
        })
    }
}

/// Orders by ancestry, then time, then hash. A parent that is absent holds nothing back.
pub fn order(links: Vec<Link>) -> Vec<Link> {
    if links.len() < 2 {
        return links;
    }
    let mut by_entry = BTreeMap::<String, Vec<Link>>::new();
    for link in links {
        by_entry.entry(link.entry.clone()).or_default().push(link);
    }
    let index: HashMap<String, usize> = by_entry.keys().cloned().zip(0..).collect();
    let mut entries: Vec<Vec<Link>> = by_entry.into_values().collect();

    let mut children = vec![Vec::new(); entries.len()];
    let mut waiting_for = vec![0; entries.len()];
    for (child, links) in entries.iter().enumerate() {
        let parents: BTreeSet<usize> = links
            .iter()
            .flat_map(|link| &link.event.parents)
            .filter_map(|hash| index.get(hash).copied())
            .collect();
        waiting_for[child] = parents.len();
        for parent in parents {
            children[parent].push(child);
        }
    }

    // Indexes follow hash order, so they break ties of time.
    let rank = |entries: &[Vec<Link>], at: usize| Reverse((entries[at][0].time, at));
    let mut ready: BinaryHeap<_> =
        (0..entries.len()).filter(|&at| waiting_for[at] == 0).map(|at| rank(&entries, at)).collect();
    let mut ordered = Vec::new();
    while let Some(Reverse((_, at))) = ready.pop() {
        entries[at].sort_by_key(|link| link.position);
        ordered.append(&mut entries[at]);
        for &child in &children[at] {
            waiting_for[child] -= 1;
            if waiting_for[child] == 0 {
                ready.push(rank(&entries, child));
            }
        }
    }
    ordered
}

/// The entries that no event of the subject names as a parent: the next event's parents.
pub fn tips(links: &[Link]) -> Vec<String> {
    let mut tips: BTreeSet<&String> = links.iter().map(|link| &link.entry).collect();
    for parent in links.iter().flat_map(|link| &link.event.parents) {
        tips.remove(parent);
    }
    tips.into_iter().cloned().collect()
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};

    use super::*;

    fn link(entry: &str, second: i64, parents: &[&str]) -> Link {
        Link {
            entry: entry.into(),
            position: 0,
            time: Timestamp::from_second(second).unwrap(),
            height: 0,
            actor: String::new(),
            event: Event {
                subject: String::new(),
                parents: parents.iter().map(ToString::to_string).collect(),
                kind: String::new(),
                data: crate::Data("null".into()),
            },
        }
    }

    fn names(links: &[Link]) -> String {
        links.iter().map(|link| link.entry.as_str()).collect()
    }

    #[test]
    fn ancestry_beats_time_and_time_beats_hash() {
        let links = vec![link("b", 5, &["z"]), link("a", 5, &["z"]), link("y", 1, &["z"]), link("z", 9, &[])];
        assert_eq!(tips(&links), ["a", "b", "y"]);
        assert_eq!(names(&order(links)), "zyab");
    }

    #[test]
    fn an_absent_parent_holds_nothing_back() {
        assert_eq!(names(&order(vec![link("c", 3, &["gone"]), link("a", 1, &[])])), "ac");
    }

    fn histories() -> impl Strategy<Value = Vec<Link>> {
        prop::collection::vec((0..4i64, prop::collection::vec(any::<prop::sample::Index>(), 0..3)), 1..20)
            .prop_map(|rows| {
                let name = |at: usize| crate::hash(at.to_string());
                let build = |(at, (second, picks)): (usize, (i64, Vec<prop::sample::Index>))| {
                    let mut link = link(&name(at), second, &[]);
                    link.event.parents =
                        picks.iter().filter(|_| at > 0).map(|pick| name(pick.index(at))).collect();
                    link
                };
                rows.into_iter().enumerate().map(build).collect()
            })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(2), failure_persistence: None, ..Default::default() })]

        #[test]
        fn the_order_of_arrival_does_not_matter(
            (links, shuffled) in histories().prop_flat_map(|links| (Just(links.clone()), Just(links).prop_shuffle()))
        ) {
            let ordered = order(shuffled);
            prop_assert_eq!(ordered.len(), links.len());
            for (at, link) in ordered.iter().enumerate() {
                for parent in &link.event.parents {
                    prop_assert!(ordered[..at].iter().any(|earlier| &earlier.entry == parent));
                }
            }
            prop_assert_eq!(ordered, order(links));
        }
    }
}
