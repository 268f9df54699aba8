use std::collections::HashMap;

use tiltyard_store::{AgentId, GameResult, SeatResult};

use super::rungs::{Climber, Rungs};

const HOUSE: usize = 0;
const SLOTS: usize = 4;

/// A ladder on a machine whose games take as long as their players think. Entry `n` is agent `n % 100`'s.
struct World {
    rungs: Rungs,
    micros_of: fn(usize) -> u64,
    /// Whether the higher entry always wins.
    is_one_sided: bool,
    now: u64,
    under_way: Vec<(u64, u32, Vec<usize>)>,
    played: Vec<Vec<usize>>,
    positions: std::ops::RangeFrom<u32>,
}

impl World {
    fn new(sides: usize, entries: impl IntoIterator<Item = usize>) -> Self {
        let mut world = Self {
            rungs: Rungs::new(sides, HOUSE),
            micros_of: |_| 50_000,
            is_one_sided: false,
            now: 0,
            under_way: Vec::new(),
            played: Vec::new(),
            positions: 0..,
        };
        world.seat(entries);
        world
    }

    fn seat(&mut self, entries: impl IntoIterator<Item = usize>) {
        let climber = |entry| Climber { entry, owner: (entry != HOUSE).then_some(AgentId(entry as i64 % 100)) };
        self.rungs.set_field(&entries.into_iter().map(climber).collect::<Vec<_>>());
    }

    /// Returns whether a game ended.
    fn step(&mut self) -> bool {
        while self.under_way.len() < SLOTS
            && let Some(sides) = self.rungs.plan(SLOTS / 2)
        {
            let position = self.positions.next().unwrap();
            self.rungs.begin(position, &sides, None);
            self.under_way.push((self.now + sides.iter().copied().map(self.micros_of).sum::<u64>(), position, sides));
        }
        self.under_way.sort_by(|a, b| b.cmp(a));
        let Some((now, position, sides)) = self.under_way.pop() else { return false };
        let seat = |(side, &entry): (u8, &usize)| {
            let luck =
                if self.is_one_sided { 0 } else { (position.wrapping_mul(2_654_435_761) >> side >> 8) as u8 & 0x7f };
            SeatResult {
                side,
                rank: 120 - entry as u8 % 100 + luck,
                micros: (self.micros_of)(entry),
                ..SeatResult::default()
            }
        };
        let result = GameResult { seats: (0..).zip(&sides).map(seat).collect(), ..GameResult::default() };
        self.rungs.hear(position, &sides, None, Some(&result));
        self.now = now;
        self.played.push(sides);
        true
    }

    fn run_until_rest(&mut self) {
        while self.step() {
            assert!(self.played.len() < 20_000, "it does not rest");
        }
        assert_eq!(self.rungs.backlog(), Default::default());
    }

    fn games_of(&self, entry: usize) -> usize {
        self.played.iter().filter(|sides| sides.contains(&entry)).count()
    }
}

#[test]
fn everyone_meets_everyone_about_equally_and_then_it_rests() {
    for (sides, entrants) in [(2, 1), (2, 12), (5, 1), (5, 3), (5, 12)] {
        let mut world = World::new(sides, 0..=entrants);
        world.run_until_rest();
        let games: Vec<_> = (1..=entrants).map(|entry| world.games_of(entry)).collect();
        assert!(games.iter().all(|games| (200..260).contains(games)), "{sides} sides: {games:?}");
        let mut met: HashMap<usize, usize> = HashMap::new();
        let own = world.played.iter().filter(|table| table.contains(&1));
        own.flatten().filter(|&&other| other > 1).for_each(|&other| *met.entry(other).or_default() += 1);
        let (least, most) = (met.values().min().unwrap_or(&1), met.values().max().unwrap_or(&1));
        assert!(met.len() == entrants - 1 && *most <= 2 * least, "{sides} sides: {met:?}");
    }
}

#[test]
fn players_whose_games_always_end_alike_soon_stop_meeting() {
    let mut world = World { is_one_sided: true, ..World::new(2, 0..=3) };
    world.run_until_rest();
    assert!((60..80).contains(&world.games_of(1)), "{}", world.games_of(1));
}

#[test]
fn a_new_version_plays_next_and_wakes_a_ladder_that_rests() {
    let mut world = World::new(2, 0..=20);
    (0..500).for_each(|_| assert!(world.step()));
    world.seat((0..=20).map(|entry| if entry == 7 { 107 } else { entry }));
    (0..=SLOTS).for_each(|_| assert!(world.step()));
    assert_eq!(world.games_of(107), 1);

    world.run_until_rest();
    world.seat((0..=20).map(|entry| if entry == 7 { 207 } else { entry }));
    world.run_until_rest();
    assert!(world.games_of(207) >= 200);
}

#[test]
fn slow_bots_get_their_share_of_the_cores_and_delay_no_first_rating() {
    let micros_of = |entry| if (1..=5).contains(&entry) { 60_000_000 } else { 50_000 };
    let mut world = World { micros_of, ..World::new(2, 0..=30) };
    (0..1500).for_each(|_| assert!(world.step()));
    assert!((1..=5).all(|slow| world.games_of(slow) <= 2) && world.games_of(30) > 80);

    (0..1500).for_each(|_| assert!(world.step()));
    let uploaded = world.now;
    world.seat(0..=31);
    while world.games_of(31) == 0 {
        world.step();
    }
    assert!(world.now - uploaded < 1_000_000, "{}", world.now - uploaded);
}

#[test]
fn games_that_cannot_be_played_are_made_up_for() {
    let mut world = World::new(2, 0..=3);
    for position in 1_000_000..1_001_000 {
        let sides = world.rungs.plan(SLOTS / 2).unwrap();
        world.rungs.begin(position, &sides, None);
        world.rungs.hear(position, &sides, None, None);
    }
    world.run_until_rest();
    assert!((1..=3).all(|entry| world.games_of(entry) >= 200));
}

#[test]
fn a_crowd_of_new_versions_get_their_first_games_from_each_other() {
    for sides in [2, 5] {
        let mut world = World::new(sides, 0..=60);
        while !(1..=60).all(|entry| world.games_of(entry) > 0) {
            world.step();
        }
        assert!(world.played.len() <= 60 / sides + 8, "{} games of {sides}", world.played.len());
    }
}
