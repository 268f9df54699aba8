//! Whole games between house players, which the benchmark plays too.

use tiltyard_diplomacy::{Diplomacy, Options, house};
use tiltyard_game::{Assignment, Game, Lineup, Match, Player, PlayerInfo, PlayerKind, Replay, Seat, SeatSet, run};

pub fn play(names: [&str; 5], options: &Options, seed: u64) -> Replay {
    play_with(names, names.map(|name| house::player(name).unwrap()), options, seed)
}

pub fn play_with(names: [&str; 5], seated: [Box<dyn Player<Diplomacy>>; 5], options: &Options, seed: u64) -> Replay {
    let lineup = Lineup::new(names.map(String::from).into(), seed, 10_000);
    let players = names.map(|name| PlayerInfo::new(name, PlayerKind::House)).into();
    let game = Match::<Diplomacy>::start(&Diplomacy::configure(options, &lineup).unwrap(), seed, players).unwrap();
    let seat = |(seat, player)| Assignment { seats: SeatSet::only(seat), player };
    run(game, Seat::all(5).zip(seated).map(seat).collect(), || false).unwrap()
}

/// Each seat's part of the win, a shared win being split evenly.
pub fn wins(replay: &Replay) -> [f64; 5] {
    let winners = replay.outcome().unwrap().winners();
    [0, 1, 2, 3, 4].map(|seat| f64::from(winners.contains(Seat(seat))) / winners.len() as f64)
}

/// The share of the wins that one `player` takes among four of `field`, moving one seat on with each seed.
pub fn share_among(player: &str, field: &str, options: &Options, games: u64) -> f64 {
    let won = (0..games).map(|seed| {
        let (mut names, seat) = ([field; 5], seed as usize % 5);
        names[seat] = player;
        wins(&play(names, options, seed))[seat]
    });
    won.sum::<f64>() / games as f64
}

/// The share of the wins that two of `player` take among three of `field`, in the game with this seed. Ten seeds in a
/// row go through every pair of seats: first the five of neighbours.
pub fn share_of_a_pair(player: &str, field: &str, options: &Options, seed: u64) -> f64 {
    let (mut names, first) = ([field; 5], seed as usize % 5);
    let second = (first + if seed % 10 < 5 { 1 } else { 2 }) % 5;
    (names[first], names[second]) = (player, player);
    let wins = wins(&play(names, options, seed));
    wins[first] + wins[second]
}
