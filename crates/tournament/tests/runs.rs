//! Runs as a server would have them: side by side, on one host and through one writer.

use std::thread;

use serde_json::json;
use tiltyard_players::{Entrant, Host};
use tiltyard_store::{Sitting, Store, Writer};
use tiltyard_tournament::{Played, Progress, Run, RunContext, Terms, Tournament};

/// Returns how many of its games are stored.
fn run(host: &Host, store: &Store, writer: &Writer, rounds: u32, stop_after: u32) -> (u32, Run) {
    let game = tiltyard_catalog::game("diplomacy").unwrap();
    let options = json!({"years": 1, "negotiation_rounds": 0});
    let terms = Terms { game, options, team_size: 1, deadline_ms: None, seed: rounds.into(), masked: false };
    let entrants =
        ["a", "b", "c", "d", "e"].map(|name| Entrant::house(game.about(), "random").unwrap().named(name)).into();
    let tournament = Tournament {
        terms,
        entrants,
        invalid: Vec::new(),
        checked: false,
        pairing: Default::default(),
        baseline: false,
        rounds,
    };
    let host = host.for_run();
    let mut on_progress = |progress: Progress| _ = (progress.played >= stop_after).then(|| host.stop());
    let played = Played::Here { jobs: Some(2) };
    let context = RunContext {
        host: host.clone(),
        store,
        writer,
        played,
        with_programs: Sitting::Fresh,
        on_progress: &mut on_progress,
    };
    tournament.run(context).map(|(report, run)| (report.games, run)).unwrap()
}

#[test]
fn a_run_is_cancelled_alone_and_goes_on_from_its_stored_fixtures() {
    let (folder, host) = (tempfile::tempdir().unwrap(), Host::default());
    let open = || Store::open(folder.path()).unwrap();
    let writing = open();
    writing.skip_sync_on_commit().unwrap();
    let writer = Writer::start(writing, |_| ()).unwrap();
    // The longer one has more fixtures than one batch.
    let [(cancelled, stopped), (other, finished)] = thread::scope(|scope| {
        let start = |(rounds, stop_after)| {
            let (host, writer) = (&host, &writer);
            scope.spawn(move || run(host, &open(), writer, rounds, stop_after))
        };
        [(420, 3), (20, u32::MAX)].map(start).map(|running| running.join().unwrap())
    });
    assert_eq!((cancelled, stopped.stopped.as_deref(), other, finished.stopped), (3, Some("interrupted"), 100, None));

    let (games, resumed) = run(&host, &open(), &writer, 420, u32::MAX);
    assert_eq!((games, resumed.played), (2_100, 2_097));
}
