use std::collections::BTreeSet;

use serde_json::{Value as Json, json};
use tiltyard_diplomacy::{Diplomacy, Map, Options, Phase, Power, house};
use tiltyard_game::{Game, Match, Notes, Player, Seat, SeatSet, Turn};

use crate::{maps, properties, tables};

/// The benchmark plays 1,000 games; these are its first 20.
#[test]
fn it_takes_twice_its_share_of_the_wins_from_tacticians() {
    let options = Options { map: Map::named("wheel").unwrap(), ..Options::default() };
    let share = tables::share_among("strategist", "tactician", &options, 20);
    assert!(share >= 0.4, "{share}");
}

/// A strategist plays Blue on The Wheel from the JSON of its view alone, and the test plays everyone else.
struct Table {
    game: Match<Diplomacy>,
    strategist: Box<dyn Player<Diplomacy>>,
}

impl Table {
    fn new(seed: u64) -> Table {
        let game =
            properties::start(&Options { map: Map::named("wheel").unwrap(), promises: true, ..Options::default() });
        let (mut strategist, mut places) = (house::player("strategist").unwrap(), game.places(SeatSet::only(Seat(1))));
        places[0].seed = seed;
        strategist.join(&places, &mut Notes::default()).unwrap();
        Table { game, strategist }
    }

    /// Plays a year in which each power makes its `moves` as soon as it can, and is otherwise idle. Returns Blue's.
    fn year(&mut self, moves: &[(Power, Json)]) -> Vec<Json> {
        let (mut moves, mut blue, year) = (moves.to_vec(), Vec::new(), self.game.turns()[0].view.year());
        while self.game.turns()[0].view.year() == year {
            let Turn { seat, id, view } = &self.game.turns()[0];
            let gives_orders = view.phase() == Phase::Orders;
            let is_due =
                |(power, wire): &(Power, Json)| *power == view.power() && (wire["action"] == "orders") == gives_orders;
            let wire = if view.power() == Power::Blue {
                let turn = Turn { seat: *seat, id: *id, view: serde_json::from_value(json!(view)).unwrap() };
                let action = self.strategist.answer(&[&turn], &mut Notes::default()).unwrap().remove(0).unwrap();
                blue.push(Diplomacy::wire(view, &action));
                blue.last().unwrap().clone()
            } else if let Some(index) = moves.iter().position(is_due) {
                moves.remove(index).1
            } else if gives_orders {
                json!({"action": "orders", "orders": []})
            } else {
                json!({"action": "pass"})
            };
            properties::play(&mut self.game, Some(&wire));
        }
        blue
    }
}

fn peace() -> (Power, Json) {
    (Power::Red, json!({"action": "send", "recipient": 1, "message": "Peace?"}))
}

fn red_moves(unit: &str, to: &str) -> (Power, Json) {
    (Power::Red, json!({"action": "orders", "orders": [{"unit": unit, "type": "move", "to": to}]}))
}

fn says(moves: &[Json], words: &str) -> bool {
    moves.iter().any(|wire| wire["message"].as_str().is_some_and(|message| message.contains(words)))
}

const DISTRUST: &str = "what your word was worth";

#[test]
fn it_keeps_the_peace_and_shuns_a_power_that_does_not() {
    let mut agreed = 0;
    for (seed, stabs) in (0..8).flat_map(|seed| [(seed, false), (seed, true)]) {
        let mut table = Table::new(seed);
        let first = table.year(&[peace(), red_moves("RAV", if stabs { "BRE" } else { "MAR" })]);
        if !says(&first, "Agreed") {
            continue;
        }
        agreed += 1;
        assert!(first[2]["orders"].as_array().unwrap().iter().all(|order| order["to"] != "RAV"), "{first:?}");
        let second = table.year(&[]);
        assert_eq!(says(&second, "Red promised me peace, then attacked Bremen"), stabs, "{second:?}");
        assert!(!stabs || !says(&table.year(&[peace()]), "Agreed"));
    }
    assert!(agreed >= 8, "{agreed}");
}

#[test]
fn it_takes_the_verdict_on_a_formal_promise_into_its_trust() {
    for (to, is_broken) in [("NAP", true), ("MAR", false)] {
        let mut table = Table::new(0);
        let promise =
            json!({"action": "broadcast", "message": "-", "promises": [{"kind": "stay_out", "region": "NAP"}]});
        table.year(&[(Power::Red, promise), red_moves("RHO", to)]);
        let second = table.year(&[peace()]);
        assert_eq!(says(&second, "Red promised me to stay out of Naples, then attacked it"), is_broken, "{second:?}");
        assert!(!is_broken || !says(&second, "Agreed"));
    }
}

#[test]
fn it_heeds_an_accusation_only_if_it_saw_the_attack() {
    let refusals = |to| {
        let refuses = |&seed: &u64| {
            let mut table = Table::new(seed);
            table.year(&[red_moves("RHO", to)]);
            let warning = json!({"action": "broadcast", "message": "Don't trust Red!"});
            says(&table.year(&[(Power::Violet, warning), peace()]), DISTRUST)
        };
        (0..8).filter(refuses).count()
    };
    assert!(refusals("VAL") > 0);
    assert_eq!(refusals("MAR"), 0);
}

#[test]
fn it_varies_its_opening() {
    let opening = |seed| Table::new(seed).year(&[])[2].to_string();
    let openings: BTreeSet<_> = (0..20).map(opening).collect();
    assert!(openings.len() >= 3, "{openings:?}");
}

#[test]
fn an_arena_that_changes_the_map_in_mid_year_still_gets_legal_orders() {
    let mut strategist = house::player("strategist").unwrap();
    for map in [maps::grid(8, 8), json!(Map::ring()), maps::grid(1, 5)] {
        let options =
            Options { map: serde_json::from_value(map).unwrap(), negotiation_rounds: 0, ..Options::default() };
        let mut game = properties::start(&options);
        let turn = &game.turns()[0];
        let action = strategist.answer(&[turn], &mut Notes::default()).unwrap().remove(0).unwrap();
        let wire = Diplomacy::wire(&turn.view, &action);
        properties::play(&mut game, Some(&wire));
    }
}
