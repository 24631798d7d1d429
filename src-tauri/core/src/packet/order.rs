//! The order of packets: ranks, which the person may change, and dependencies, which must not form a circle.

use crate::{Error, ErrorCode};

/// Ranks are decimal fractions less their "0.", so that they sort as text and another always fits between two.
pub fn rank(height: u32, position: usize) -> String {
    format!("{height:08}{position:06}5")
}

/// A rank above `low` and below `high`. Where a merge made those equal, it is just above both.
pub fn between(low: &str, high: &str) -> String {
    let digit = |rank: &str, at: usize| rank.as_bytes().get(at).map(|byte| byte.wrapping_sub(b'0').min(9));
    let mut rank = String::new();
    let mut bounded = true;
    loop {
        let floor = digit(low, rank.len()).unwrap_or(0);
        let ceiling = digit(high, rank.len()).filter(|_| bounded).unwrap_or(10);
        if ceiling > floor + 1 {
            rank.push(char::from(b'0' + floor.midpoint(ceiling)));
            return rank;
        }
        bounded &= ceiling == floor;
        rank.push(char::from(b'0' + floor));
    }
}

/// The items so that each comes after all that it names, or else a circle, which ends where it begins.
pub fn dependencies_first(after: &[Vec<usize>]) -> Result<Vec<usize>, Vec<usize>> {
    let mut sorted = Vec::with_capacity(after.len());
    let (mut entered, mut placed) = (vec![false; after.len()], vec![false; after.len()]);
    for start in 0..after.len() {
        if std::mem::replace(&mut entered[start], true) {
            continue;
        }
        let mut path = vec![(start, after[start].iter())];
        while let Some((item, rest)) = path.last_mut() {
            match rest.next() {
                None => {
                    placed[*item] = true;
                    sorted.push(*item);
                    path.pop();
                }
                Some(&next) if placed[next] => {}
                Some(&next) if entered[next] => {
                    let circle = path.iter().map(|(item, _)| *item).skip_while(|item| *item != next);
                    return Err(circle.chain([next]).collect());
                }
                Some(&next) => {
                    entered[next] = true;
                    path.push((next, after[next].iter()));
                }
            }
        }
    }
    Ok(sorted)
}

pub fn cycle(mut names: Vec<String>) -> Error {
    const SHOWN: usize = 20;
    if names.len() > 2 * SHOWN {
        let left_out = names.len() - 2 * SHOWN;
        names.splice(SHOWN..SHOWN + left_out, [format!("({left_out} more)")]);
    }
    let message = format!("These packets would wait for each other in a cycle: {}.", names.join(" → "));
    Error::new(ErrorCode::Cycle, message, "Each arrow means “comes after”. Take one of them out.")
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

    use super::*;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

        #[test]
        fn a_rank_always_fits_between_two(places in vec(any::<prop::sample::Index>(), 1..80)) {
            let mut ranks = vec![rank(3, 0), rank(3, 1), rank(4, 0)];
            for place in places {
                let at = place.index(ranks.len());
                let low = if at == 0 { "" } else { &ranks[at - 1] };
                ranks.insert(at, between(low, &ranks[at]));
            }
            prop_assert!(ranks.windows(2).all(|pair| pair[0] < pair[1]), "{ranks:?}");
        }

        #[test]
        fn a_graph_is_sorted_or_its_circle_is_real(after in vec(vec(0..12usize, 0..2), 12)) {
            match dependencies_first(&after) {
                Ok(sorted) => {
                    prop_assert_eq!(sorted.len(), after.len());
                    for (at, item) in sorted.iter().enumerate() {
                        prop_assert!(after[*item].iter().all(|before| sorted[..at].contains(before)));
                    }
                }
                Err(circle) => {
                    prop_assert!(circle.len() > 1 && circle.first() == circle.last());
                    prop_assert!(circle.windows(2).all(|step| after[step[0]].contains(&step[1])));
                }
            }
        }
    }
}
