use std::collections::{BTreeMap, BTreeSet};

use super::*;

fn names(letters: &str) -> Vec<String> {
    letters.chars().map(String::from).collect()
}

fn fixtures(schedule: &Schedule) -> Vec<Fixture> {
    (0..schedule.games() as u32).map(|position| schedule.fixture(position)).collect()
}

/// Each game as its sides' names and its seed.
fn named(schedule: &Schedule) -> BTreeSet<(String, u64)> {
    let name = |fixture: &Fixture| fixture.sides.iter().map(|&side| schedule.names[side].as_str()).collect();
    fixtures(schedule).iter().map(|fixture| (name(fixture), fixture.seed)).collect()
}

fn counts<K: Ord>(keys: impl Iterator<Item = K>) -> BTreeMap<K, usize> {
    keys.fold(BTreeMap::new(), |mut counts, key| {
        *counts.entry(key).or_default() += 1;
        counts
    })
}

fn rotations(entrants: usize, rounds: u32) -> Vec<Vec<usize>> {
    let schedule = Schedule::rotations(Vec::new(), 1, rounds, entrants, 5);
    fixtures(&schedule).into_iter().map(|fixture| fixture.sides).collect()
}

#[test]
fn a_pair_swaps_sides_on_a_seed_of_its_own() {
    let games = fixtures(&Schedule::pairs(names("abcd"), 1, 3, |_| true));
    assert_eq!(games.len(), 36);
    for pair in games.chunks(2) {
        assert_eq!((pair[0].seed, pair[0].unit), (pair[1].seed, pair[1].unit));
        assert!(pair[0].sides.iter().eq(pair[1].sides.iter().rev()));
    }
    assert_eq!(counts(games.iter().map(|game| game.seed)).len(), 18);
    assert!(counts(games.iter().map(|game| &game.sides)).values().all(|&count| count == 3));
}

#[test]
fn a_pairing_keeps_its_seeds_whoever_else_enters() {
    let all = named(&Schedule::pairs(names("abcde"), 1, 3, |_| true));
    assert!(named(&Schedule::pairs(names("db"), 1, 2, |_| true)).is_subset(&all));
    assert!(named(&Schedule::pairs(names("db"), 2, 2, |_| true)).is_disjoint(&all));

    let gauntlet = named(&Schedule::pairs(names("abcde"), 1, 3, |entrant| entrant == 2));
    assert_eq!(gauntlet, all.into_iter().filter(|(sides, _)| sides.contains('c')).collect());
}

#[test]
fn each_entrant_takes_each_seat_once_a_round() {
    for entrants in [2, 4, 5, 6, 7, 12, 31] {
        let games = rotations(entrants, 3);
        let seatings = counts(games.iter().flat_map(|sides| sides.iter().enumerate()).filter(|(_, e)| **e < entrants));
        assert_eq!(seatings.into_values().collect::<Vec<_>>(), vec![3; 5 * entrants]);
        assert!(games.iter().all(|sides| counts(sides.iter().filter(|&&e| e < entrants)).len() == entrants.min(5)));
    }
}

#[test]
fn entrants_meet_evenly() {
    for entrants in 5..=22 {
        let games = rotations(entrants, 8);
        let spreads: Vec<usize> = (1..=8)
            .map(|rounds| {
                let games = &games[..rounds * entrants];
                let met = |(a, b)| games.iter().filter(|sides| sides.contains(&a) && sides.contains(&b)).count();
                let meetings: BTreeSet<_> = (0..entrants).flat_map(|a| (0..a).map(move |b| (a, b))).map(met).collect();
                meetings.last().unwrap() - meetings.first().unwrap()
            })
            .collect();
        assert!(spreads.iter().all(|&spread| spread <= 2), "{entrants} entrants: {spreads:?}");
    }
}

#[test]
fn five_entrants_change_neighbours() {
    let games = rotations(5, 4);
    let neighbours = counts(games.iter().flat_map(|sides| (0..5).map(|seat| (sides[seat], sides[(seat + 1) % 5]))));
    assert_eq!(neighbours.into_values().collect::<Vec<_>>(), [5; 20]);
}

#[test]
fn every_unit_of_a_comparison_is_fair_to_both_versions() {
    let schedules = [2, 5].into_iter().flat_map(|seats| {
        let entrants = if seats == 2 { "no" } else { "noh" };
        [Schedule::duel(names(entrants), 1, 2, seats), Schedule::against_field(names("noabc"), 1, 2, seats)]
    });
    for schedule in schedules {
        for unit in fixtures(&schedule).chunks(schedule.games_per_unit()) {
            let swap = |&side: &usize| if side <= OLD { NEW + OLD - side } else { side };
            let swapped = counts(unit.iter().map(|game| (game.sides.iter().map(swap).collect(), game.seed)));
            assert_eq!(swapped, counts(unit.iter().map(|game| (game.sides.clone(), game.seed))));
        }
    }
}

#[test]
fn every_seating_comes_once_before_any_comes_again() {
    for (entrants, seatings) in [(2, 20), (3, 60), (4, 120), (5, 120), (6, 720), (7, 2520)] {
        let games = rotations(entrants, 2 * seatings / entrants.max(5) as u32);
        let (first, second) = games.split_at(seatings as usize);
        assert_eq!(counts(first.iter()).len(), first.len(), "{entrants} entrants");
        assert_eq!(first, second);
    }
}

#[test]
fn a_field_changes_its_seats_from_round_to_round() {
    let games = fixtures(&Schedule::against_field(names("noabcd"), 1, 6, 5));
    assert_eq!(counts(games.iter().map(|game| &game.sides)).len(), 2 * 120);
}

#[test]
fn a_large_round_robin_is_played_round_by_round_and_seldom_changes_its_bots() {
    const KEPT_PROCESSES: usize = 14;
    let schedule = Schedule::pairs((0..40).map(|number| format!("bot {number}")).collect(), 1, 2, |_| true);
    let mut fixtures: Vec<_> = (0..schedule.games() as u32).map(|position| schedule.fixture(position)).collect();
    fixtures.sort_by_key(|fixture| schedule.precedence(fixture));
    let is_in_sight =
        |(played, fixture): (usize, &Fixture)| (fixture.position as usize) < played + Precedence::span(40);
    assert!(fixtures.iter().enumerate().all(is_in_sight));
    assert!(fixtures.is_sorted_by_key(|fixture| fixture.unit as usize / schedule.units_per_round()));

    let (mut kept, mut started) = (Vec::new(), 0);
    for &entrant in fixtures.iter().flat_map(|fixture| &fixture.sides) {
        started += usize::from(!kept.contains(&entrant));
        kept.retain(|&other| other != entrant);
        kept.insert(0, entrant);
        kept.truncate(KEPT_PROCESSES);
    }
    assert!(started < fixtures.len() / 8, "{started} processes for {} games", fixtures.len());
}
