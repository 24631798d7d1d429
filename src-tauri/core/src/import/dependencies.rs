//! Makes the tasks' links into dependencies that Sprag can follow: known, on one track, and in no circle.

use std::collections::HashMap;

use super::haul::Haul;
use crate::packet::PacketState;

/// Of one packet. Its entry has to fit the log.
const MAX_AFTER: usize = 10_000;
/// How many parents up a task inherits what they wait for.
const MAX_DEPTH: usize = 8;

type Graph = Vec<Vec<usize>>;

/// A parent is done after its children, and they wait for all that it waits for.
pub(super) fn settle(haul: &mut Haul) {
    let tasks = &mut haul.tasks;
    tasks.sort_by_key(|task| (task.state != Some(PacketState::Open), task.priority));
    let ids = Vec::from_iter(tasks.iter().map(|task| task.id.clone()));
    let positions: HashMap<&String, usize> = ids.iter().zip(0..).collect();
    let (mut unknown, mut circular) = (Vec::new(), Vec::new());
    let mut find = |of: usize, id: &String| {
        let found = positions.get(id).copied().filter(|&other| tasks[other].track == tasks[of].track);
        unknown.extend(found.is_none().then(|| format!("{} → {id}", ids[of])));
        found
    };
    let (mut graph, mut parents) = (Graph::new(), Vec::new());
    for (at, task) in tasks.iter().enumerate() {
        graph.push(task.after.iter().filter_map(|id| find(at, id)).collect());
        parents.push(task.parent.as_ref().and_then(|id| find(at, id)));
    }

    let finished = places(&finishing_order(&graph));
    for (at, after) in graph.iter_mut().enumerate() {
        let closing = after.extract_if(.., |other| finished[*other] >= finished[at]);
        circular.extend(closing.map(|other| format!("{} → {}", ids[at], ids[other])));
    }

    // What follows from parents gives way, unannounced, to what the source says itself.
    let mut whole = graph.clone();
    for (at, parent) in parents.iter().enumerate() {
        let Some(parent) = *parent else { continue };
        whole[parent].push(at);
        for above in std::iter::successors(Some(parent), |&it| parents[it]).take(MAX_DEPTH) {
            whole[at].extend(graph[above].iter().filter(|&&other| parents[other] != Some(above)));
        }
    }
    let circles = circles(&whole);
    for (at, task) in tasks.iter_mut().enumerate() {
        let implied = whole[at][graph[at].len()..].iter().filter(|&&other| circles[other] != circles[at]);
        task.after =
            graph[at].iter().chain(implied).take(MAX_AFTER).map(|&other| ids[other].clone()).collect();
    }
    haul.leave("These links lead to nothing that was imported", &unknown);
    haul.leave("These dependencies close a cycle, and were left out", &circular);
}

/// Depth first, so that each node follows all that it leads to, circles apart.
fn finishing_order(graph: &Graph) -> Vec<usize> {
    let (mut order, mut entered) = (Vec::new(), vec![false; graph.len()]);
    (0..graph.len()).for_each(|start| walk(graph, start, &mut entered, |node| order.push(node)));
    order
}

fn walk(graph: &Graph, start: usize, entered: &mut [bool], mut finish: impl FnMut(usize)) {
    let mut enter =
        |node: usize| (!std::mem::replace(&mut entered[node], true)).then(|| (node, graph[node].iter()));
    let mut path = Vec::from_iter(enter(start));
    while let Some((node, rest)) = path.last_mut() {
        match rest.next() {
            Some(&next) => path.extend(enter(next)),
            None => {
                finish(*node);
                path.pop();
            }
        }
    }
}

fn places(order: &[usize]) -> Vec<usize> {
    let mut places = vec![0; order.len()];
    order.iter().enumerate().for_each(|(place, &node)| places[node] = place);
    places
}

/// Labels the nodes so that those on a common circle have the same label (Kosaraju's method).
fn circles(graph: &Graph) -> Vec<usize> {
    let mut reversed = vec![Vec::new(); graph.len()];
    for (node, after) in graph.iter().enumerate() {
        after.iter().for_each(|&other| reversed[other].push(node));
    }
    let (mut labels, mut entered) = (vec![0; graph.len()], vec![false; graph.len()]);
    for start in finishing_order(graph).into_iter().rev() {
        walk(&reversed, start, &mut entered, |node| labels[node] = start);
    }
    labels
}

#[cfg(test)]
mod tests {
    use proptest::{collection::vec, option, prelude::*, test_runner::RngSeed};

    use super::{
        super::{Tool, haul::Task},
        *,
    };

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

        #[test]
        fn any_links_can_be_worked_through_and_none_is_lost_in_silence(
            links in vec((vec(0..9usize, 0..3), option::of(0..9usize)), 8),
        ) {
            let mut haul = Haul::new(Tool::Beads);
            haul.tasks.extend(links.iter().enumerate().map(|(id, (after, parent))| Task {
                id: id.to_string(),
                after: after.iter().map(usize::to_string).collect(),
                parent: parent.map(|it| it.to_string()),
                ..Task::default()
            }));
            settle(&mut haul);
            let mut done = Vec::new();
            while let Some(task) = haul.tasks.iter().find(|it| !done.contains(&&it.id) && it.after.iter().all(|id| done.contains(&id))) {
                done.push(&task.id);
            }
            prop_assert_eq!(done.len(), links.len());
            let kept = |(task, (after, _)): (&Task, &(Vec<usize>, _))| after.iter().all(|id| task.after.contains(&id.to_string()));
            prop_assert!(haul.tasks.iter().zip(&links).all(kept) || !haul.unmapped.is_empty());
        }
    }
}
