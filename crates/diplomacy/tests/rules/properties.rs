//! What holds in every game, tried on seeded random ones.

use std::collections::BTreeSet;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use serde_json::{Value as Json, json};
use tiltyard_diplomacy::{Diplomacy, Options, Phase, Power, View, split_pot};
use tiltyard_game::playout::{self, ChaCha8Rng};
use tiltyard_game::{Game, Lineup, Match, PlayerInfo, PlayerKind, Seat, Viewer};

use crate::promises::{any_promises, with_promises};

pub fn start(options: &Options) -> Match<Diplomacy> {
    let names: Vec<_> = (0..5).map(|seat| format!("player {seat}")).collect();
    let players = names.iter().map(|name| PlayerInfo::new(name, PlayerKind::Remote)).collect();
    let setup = Diplomacy::configure(options, &Lineup::new(names, 0, 10_000)).unwrap();
    Match::start(&setup, 0, players).unwrap()
}

/// Plays the open turn, or misses it.
pub fn play(game: &mut Match<Diplomacy>, wire: Option<&Json>) {
    let (seat, id) = (game.turns()[0].seat, game.turns()[0].id);
    if let Some(wire) = wire {
        game.submit(seat, id, wire).unwrap();
    }
    game.advance();
}

fn any_send(view: &View, rng: &mut ChaCha8Rng) -> Json {
    let recipients: Vec<_> = view.recipients().map(Power::seat).collect();
    json!({"action": "send", "recipient": recipients.choose(rng), "message": format!("secret {}", rng.random::<u32>()), "promises": any_promises(view, rng)})
}

pub fn any_orders(view: &View, rng: &mut ChaCha8Rng) -> Json {
    let map = view.map();
    let neighbour = |of, rng: &mut ChaCha8Rng| *map.adjacent(of).iter().collect::<Vec<_>>().choose(rng).unwrap();
    let orders = view.units().of(view.power()).iter().map(|unit| {
        let (id, near) = (map.id(unit), neighbour(unit, rng));
        match rng.random_range(0..8) {
            0 => json!({"unit": id, "type": "hold"}),
            1 => json!({"unit": id, "type": "support", "target": map.id(near)}),
            2 | 3 => json!({"unit": id, "type": "support", "target": map.id(neighbour(near, rng)), "to": map.id(near)}),
            _ => json!({"unit": id, "type": "move", "to": map.id(near)}),
        }
    });
    json!({"action": "orders", "orders": orders.collect::<Json>()})
}

pub fn any_move(view: &View, rng: &mut ChaCha8Rng) -> Option<Json> {
    Some(match (view.phase(), rng.random_range(0..4)) {
        (_, 0) => return None,
        (Phase::Orders, _) => any_orders(view, rng),
        (_, 1) if rng.random() => json!({"action": "pass"}),
        (_, 1) => json!({"action": "broadcast", "message": "hear ye", "promises": any_promises(view, rng)}),
        _ => any_send(view, rng),
    })
}

#[test]
fn views_read_back_and_a_replay_reproduces_the_game() {
    playout::check::<Diplomacy>(&Options { negotiation_rounds: 1, ..Options::default() }, 5, 6, any_move);
}

#[test]
fn armies_are_accounted_for_and_payouts_add_up() {
    for seed in 0..150 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let mut game = start(&Options { years: 15, negotiation_rounds: 0, ..Options::default() });
        while game.outcome().is_none() {
            let wire = any_move(&game.turns()[0].view, rng);
            play(&mut game, wire.as_ref());
            check_armies(&game.game().view(Seat(0)));
        }
        let stakes = rng.random::<u64>() >> rng.random_range(0..64);
        let split = split_pot(stakes, rng.random_range(0..=10_000), &game.outcome().unwrap().placings);
        assert_eq!(split.rake + split.payouts.iter().sum::<u64>(), stakes, "seed {seed}");
    }
}

/// Follows each army through the year on its own, so that two arriving in one region would show.
fn check_armies(view: &View) {
    let Some(report) = view.last_year() else { return };
    let year = report.adjudication();
    let survivors = year.units_before().iter().filter_map(|(unit, power)| {
        use tiltyard_diplomacy::{Label, Order};
        match (year.reason(unit).label(), year.order(unit)) {
            (Label::Dislodged, _) => None,
            (Label::Ok, Order::Move { to }) => Some((to, power)),
            _ => Some((unit, power)),
        }
    });
    let mut armies: Vec<_> = survivors.chain(report.built().iter()).collect();
    assert_eq!(armies.iter().map(|(region, _)| region).collect::<BTreeSet<_>>().len(), armies.len());
    armies.retain(|&(region, _)| report.disbanded().at(region).is_none());
    armies.sort();
    assert_eq!(armies, view.units().iter().collect::<Vec<_>>());
    for power in Power::ALL {
        assert!(view.units().of(power).len() <= view.owners().of(power).len());
    }
}

/// Everything that the match would hand to `viewer`.
fn seen_by(game: &Match<Diplomacy>, viewer: Viewer, cursor: usize) -> Json {
    let turns: Vec<_> = game.turns().iter().map(|turn| (turn.seat, turn.id)).collect();
    let own = match viewer {
        Viewer::Seat(seat) => {
            let view = game.game().view(seat);
            json!([Diplomacy::legal_actions(&view), view])
        }
        Viewer::Spectator => json!([game.game().frame(), game.game().headline()]),
    };
    json!([game.events_since(cursor, viewer), turns, own])
}

/// Plays two games that differ in one turn, and compares what outsiders see after each step until the secret is due.
///
/// `vary` gives the two moves and the seats in the know, or `None` to wait for a later turn.
fn check_secret_kept(
    seed: u64,
    is_due: impl Fn(&Match<Diplomacy>, u32) -> bool,
    vary: impl Fn(&View, &mut ChaCha8Rng) -> Option<[Option<Json>; 2]>,
) -> usize {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let options = Options { years: 5, ..with_promises() };
    let mut games = [start(&options), start(&options)];
    let (earliest, mut secret, mut compared) = (rng.random_range(0..45), None, 0);
    while games[0].outcome().is_none() {
        let view = games[0].turns()[0].view.clone();
        let varied = (secret.is_none() && games[0].steps_played() >= earliest).then(|| vary(&view, rng)).flatten();
        if let Some(moves) = &varied {
            let recipients = moves.iter().flatten().filter_map(|wire| wire["recipient"].as_u64());
            secret = Some((view.year(), recipients.chain([view.power().seat() as u64]).collect::<Vec<_>>()));
        }
        let moves = varied.unwrap_or_else(|| {
            [(); 2].map({
                let wire = any_move(&view, rng);
                move |()| wire.clone()
            })
        });
        let cursors = games.each_ref().map(Match::event_cursor);
        games.iter_mut().zip(&moves).for_each(|(game, wire)| play(game, wire.as_ref()));
        let Some((year, insiders)) = &secret else { continue };
        if is_due(&games[0], *year) {
            break;
        }
        let outsiders = Seat::all(5).filter(|seat| !insiders.contains(&seat.0.into())).map(Viewer::Seat);
        for viewer in outsiders.chain([Viewer::Spectator]) {
            let [one, other] = [0, 1].map(|index| seen_by(&games[index], viewer, cursors[index]));
            assert_eq!(one, other, "seed {seed}, {viewer:?}");
            compared += 1;
        }
    }
    compared
}

#[test]
fn sealed_orders_or_a_miss_show_nothing_until_all_have_submitted() {
    let is_due =
        |game: &Match<Diplomacy>, year| game.game().view(Seat(0)).last_year().is_some_and(|r| r.year() >= year);
    let vary = |view: &View, rng: &mut ChaCha8Rng| {
        (view.phase() == Phase::Orders)
            .then(|| [Some(any_orders(view, rng)), rng.random_bool(0.5).then(|| any_orders(view, rng))])
    };
    assert!((0..60).map(|seed| check_secret_kept(seed, is_due, vary)).sum::<usize>() > 500);
}

#[test]
fn the_text_recipient_and_promises_of_a_private_message_never_show() {
    let vary = |view: &View, rng: &mut ChaCha8Rng| {
        (view.phase() == Phase::Negotiation).then(|| [Some(any_send(view, rng)), Some(any_send(view, rng))])
    };
    assert!((0..12).map(|seed| check_secret_kept(seed, |_, _| false, vary)).sum::<usize>() > 500);
}
