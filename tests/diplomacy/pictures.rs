//! GIFs of both games.

use tiltyard_game::Replay;

use crate::common::{Yard, data};

fn replay_of(command: &str) -> Replay {
    let yard = Yard::new();
    yard.run(&format!("{command} --replay game.json")).ok();
    Replay::parse(&yard.read("game.json")).unwrap()
}

/// How long each frame is shown, in hundredths of a second, and the file's size.
fn film(replay: &Replay) -> (Vec<u16>, usize) {
    let bytes = tiltyard_picture::gif(replay).unwrap();
    let decoder = gif::Decoder::new(&bytes[..]).unwrap();
    assert_eq!(decoder.repeat(), gif::Repeat::Infinite);
    (decoder.into_iter().map(|frame| frame.unwrap().delay).collect(), bytes.len())
}

#[test]
fn diplomacy_shows_each_years_board_orders_and_march_and_then_the_result() {
    let (delays, bytes) = film(&replay_of("match diplomacy greedy greedy greedy greedy tactician --seed 1 --years 2"));
    assert_eq!(delays, [130, 190, 7, 7, 7, 7, 130, 190, 7, 7, 7, 7, 500]);
    assert!(bytes < 250_000, "{bytes}");
}

#[test]
fn a_long_game_of_capture_the_flag_is_bounded_in_frames() {
    let idle = "--west @/bots/workload/idle.js --east @/bots/workload/idle.js";
    let (delays, bytes) =
        film(&replay_of(&format!("match ctf {idle} --size 1 --seed 1 --width 201 --height 9 --max-ticks 801")));
    assert_eq!((delays.len(), delays.last()), (268, Some(&400)), "every third tick, and the last");
    assert!(bytes < 150_000, "{bytes}");
}

#[test]
fn a_replay_that_does_not_verify_is_not_drawn() {
    let mut replay = Replay::parse(&std::fs::read_to_string(data("replays/diplomacy-0.2.json")).unwrap()).unwrap();
    let forged = serde_json::json!([{"action": "broadcast", "message": "forged"}]);
    replay.steps = [forged].into_iter().chain(replay.steps.iter().skip(1).map(Result::unwrap)).collect();
    assert!(tiltyard_picture::gif(&replay).map(drop).unwrap_err().to_string().contains("step 1 differs"));
}
