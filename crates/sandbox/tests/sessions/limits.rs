//! Deadlines and the memory cap fall on the seat that broke them, and on no other.

use std::time::Duration;

use tiltyard_sandbox::FaultKind::{Crash, Load, Memory, Timeout};
use tiltyard_sandbox::{Clock, RuntimeChoice, Sandbox, Settings};

use crate::{RUNTIMES, play, play_within, sandbox};

const SHORT: Duration = Duration::from_millis(150);

/// A bot whose answers depend on its memory and its random numbers, and whose seat 1 does `deed` on tick 2.
fn with_deed(deed: &str) -> String {
    format!(
        "let sum = Math.random(); const kept = [];
         module.exports = ({{ seat, tick }}) => {{
           if (seat === 1 && tick === 2) {{ {deed} }}
           return (sum += Math.random()) % 1 < 0.5 ? 'yes' : 'no';
         }}"
    )
}

/// The moves of three such seats over eight ticks, if seat 1 is retired by its deed.
fn expected_moves(sandbox: &Sandbox) -> Vec<String> {
    let mut moves = play(sandbox, &with_deed(""), 3, 8).moves();
    moves[1].replace_range(2.., "------");
    moves
}

#[test]
fn a_seat_that_hangs_is_retired_and_its_teammates_play_on_unchanged() {
    let deeds = [
        "for (;;);",
        "const again = () => queueMicrotask(again); again();",
        "(async () => { for (;;) await 0 })();",
        "throw { get stack() { for (;;); } };",
    ];
    for runtime in RUNTIMES {
        let sandbox = sandbox(runtime);
        let expected = expected_moves(&sandbox);
        for deed in deeds {
            let game = play_within(&sandbox, &with_deed(deed), 3, 8, SHORT);
            assert_eq!((game.moves(), game.blame()), (expected.clone(), vec![(1, Timeout)]), "{runtime}: {deed}");
        }
    }
}

#[test]
fn a_file_that_never_finishes_loading_costs_only_that_seat() {
    // Of the seeds 0 and 1, only the first starts below a half.
    let source = "while (Math.random.done ??= Math.random() < 0.5); module.exports = () => 'yes'";
    for runtime in RUNTIMES {
        let game = play_within(&sandbox(runtime), source, 2, 2, 2 * SHORT);
        assert_eq!((game.moves(), game.blame()), (vec!["--".into(), "yy".into()], vec![(0, Load)]), "{runtime}");
        assert!(game.faults().all(|(_, fault)| fault.message.contains("more than 300 ms while loading")));
    }
}

#[test]
fn a_seat_that_is_rebuilt_differently_is_reported() {
    let source = "const born = Date.now();
        module.exports = ({ seat, tick }) => {
          while (seat === 1 && tick === 40);
          return Math.floor(born / 2 ** tick) % 2 ? 'yes' : 'no';
        }";
    let game = play_within(&sandbox(RuntimeChoice::Node), source, 2, 42, SHORT);
    assert!(game.blame().contains(&(0, Crash)) && game.blame().contains(&(1, Timeout)), "{:?}", game.blame());
    assert!(!game.moves()[0].contains('-'));
}

#[test]
fn waiting_costs_no_cpu_time_but_counts_on_the_wall_clock() {
    let source = "module.exports = () => (Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 600), 'yes')";
    for runtime in RUNTIMES {
        play_within(&sandbox(runtime), source, 1, 1, 2 * SHORT).assert_all_yes(&runtime);
        let wall = Sandbox::new(Settings { runtime, clock: Clock::Wall, unconfined: false });
        let deadlines = tiltyard_sandbox::Deadlines { load: crate::AMPLE, turn: SHORT / 5 };
        let mut session = tiltyard_sandbox::Session::open(&wall, crate::program(source).into(), deadlines).unwrap();
        let mut game = crate::Game::load(&mut session, 1);
        game.step(&mut session, 0);
        assert_eq!(game.blame(), [(0, Timeout)], "{runtime}");
    }
}

#[test]
fn a_seat_that_sleeps_for_ever_is_caught_by_the_backstop() {
    let source = "module.exports = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)";
    let game = play_within(&sandbox(RuntimeChoice::Node), source, 1, 2, 2 * SHORT);
    assert_eq!(game.blame(), [(0, Timeout)]);
    assert!(game.faults().all(|(_, fault)| fault.message.contains("slept for more than 10 s")));
}

#[test]
fn a_seat_that_hoards_is_retired_and_its_teammates_play_on_unchanged() {
    for runtime in RUNTIMES {
        let sandbox = sandbox(runtime);
        let game =
            play(&sandbox, &with_deed("for (const part = Array(1e6).fill(1.5); ; ) kept.push(part.slice());"), 3, 8);
        assert_eq!((game.moves(), game.blame()), (expected_moves(&sandbox), vec![(1, Memory)]), "{runtime}");
    }
}

#[test]
fn each_seat_of_each_game_has_the_whole_cap_and_no_more() {
    let holding = |megabytes| {
        format!("const kept = []; module.exports = () => (kept.push(new Uint8Array({megabytes} << 20)), 'yes')")
    };
    for runtime in RUNTIMES {
        let sandbox = sandbox(runtime);
        (0..2).for_each(|game| play(&sandbox, &holding(120), 2, 2).assert_all_yes(&(runtime, game)));
        assert_eq!(play(&sandbox, &holding(100), 2, 3).moves(), ["yy-", "yy-"], "{runtime}");
    }
}

#[test]
fn a_seat_that_is_rebuilt_only_to_be_retired_has_one_fault() {
    let source = "const born = Date.now();
        module.exports = ({ tick }) => {
          while (tick === 40);
          return Math.floor(born / 2 ** tick) % 2 ? 'yes' : 'no';
        }";
    let game = play_within(&sandbox(RuntimeChoice::Node), source, 2, 41, SHORT);
    assert_eq!(game.blame(), [(0, Timeout), (1, Timeout)]);
}

#[test]
fn where_lateness_is_forgiven_it_costs_one_turn_but_a_hang_still_retires() {
    let source = "module.exports = ({ tick }) => {
          if (tick === 1) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 1020);
          if (tick === 3) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0);
          return 'yes';
        }";
    let wall = Sandbox::new(Settings { runtime: RuntimeChoice::Node, clock: Clock::Wall, unconfined: false });
    let mut session = crate::open(&wall, source, Duration::from_secs(1));
    session.forgive_lateness();
    let mut game = crate::Game::load(&mut session, 1);
    (0..5).for_each(|tick| game.step(&mut session, tick));
    assert_eq!((game.moves(), game.blame()), (vec!["y-y--".into()], vec![(0, Timeout); 2]));
}
