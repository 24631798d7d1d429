//! Many writers at once.

use std::collections::BTreeSet;
use std::thread;

use super::{log_of, sized};
use crate::spine::{id, started};

const PROCESSES: usize = 16;

#[test]
fn sixteen_processes_and_the_app_lose_nothing_and_do_not_fork_the_chain() {
    let project = started();
    let (each, before) = (sized(5, 118), project.entry_count());
    let title = |writer: usize, number: usize| format!("Packet {number} of {writer}");
    thread::scope(|scope| {
        for writer in 0..PROCESSES {
            let project = &project;
            scope.spawn(move || (0..each).for_each(|number| _ = project.write_entry(&title(writer, number))));
        }
        for number in 0..each {
            let app = project.in_process(None);
            app.add_packet(&title(PROCESSES, number), &Default::default()).unwrap();
            assert!(number % 20 != 0 || app.audit(&Default::default()).unwrap().ok);
        }
    });

    let expected = (0..=PROCESSES).flat_map(|writer| (0..each).map(move |number| title(writer, number)));
    assert_eq!(project.titles(), BTreeSet::from_iter(expected));
    let heights =
        log_of(&project.root).into_iter().map(|entry| entry.content["height"].as_u64().unwrap() as usize);
    assert!(heights.eq(1..=before + (PROCESSES + 1) * each));
    project.assert_intact();
}

#[test]
fn racing_runs_open_one_packet_even_with_no_index_yet() {
    let project = started();
    project.forget_local_files();
    let runs = [(); PROCESSES].map(|()| project.spawn(&["run"]));
    let opened = runs.map(|run| id(&project.ran(run.wait_with_output().unwrap()).exits(0).json()["packet"]));
    assert_eq!((BTreeSet::from(opened).len(), project.titles().len()), (1, 1));
}
