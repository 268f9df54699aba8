//! Formal promises: what may be promised, and how it is judged.

use std::collections::BTreeMap;

use rand::seq::IndexedRandom;
use rand::{Rng, SeedableRng};
use serde_json::{Value as Json, json};
use tiltyard_diplomacy::{Diplomacy, Map, Options, Phase, Power, View};
use tiltyard_game::playout::{self, ChaCha8Rng};
use tiltyard_game::{Game, Match, Seat, Viewer};

use crate::properties::{any_move, any_orders, play, start};

pub fn with_promises() -> Options {
    Options { promises: true, negotiation_rounds: 1, ..Options::default() }
}

/// Up to three that the rules take.
pub fn any_promises(view: &View, rng: &mut ChaCha8Rng) -> Json {
    let (map, mut promises) = (view.map(), Vec::new());
    let armies: Vec<_> = view.units().all().iter().collect();
    for _ in (0..3).filter(|_| view.has_promises() && !armies.is_empty()) {
        let target = *armies.choose(rng).unwrap();
        let near = map.id(*map.adjacent(target).iter().collect::<Vec<_>>().choose(rng).unwrap());
        promises.push(match rng.random_range(0..5) {
            0 => json!({"kind": "peace"}),
            1 => json!({"kind": "stay_out", "region": near}),
            2 => json!({"kind": "support", "target": map.id(target)}),
            _ => json!({"kind": "support", "target": map.id(target), "to": near}),
        });
        if Diplomacy::parse(view, &broadcast(json!(promises))).is_err() {
            promises.pop();
        }
    }
    promises.into()
}

fn broadcast(promises: Json) -> Json {
    json!({"action": "broadcast", "message": "My word on it.", "promises": promises})
}

/// The rules' table once more, from nothing but the JSON that a player gets.
fn naive_verdict(state: &Json, orders: &[Json], missed: bool, [from, to]: [u64; 2], promise: &Json) -> &'static str {
    let army_in = |region: &Json| region.as_str().and_then(|id| state["units"][id].as_u64());
    let own: Vec<&Json> = orders.iter().filter(|order| army_in(&order["unit"]) == Some(from)).collect();
    if promise["kind"] == "support" {
        let theirs = orders.iter().find(|order| order["unit"] == promise["target"] && order["type"] == "move");
        if missed || theirs.map_or(&Json::Null, |order| &order["to"]) != &promise["to"] {
            return "moot";
        }
        let is_it = |o: &&Json| o["type"] == "support" && o["target"] == promise["target"] && o["to"] == promise["to"];
        return if own.iter().any(is_it) { "kept" } else { "broken" };
    }
    let breaks = |order: &Json| {
        let Some(place) = order["to"].as_str() else { return false };
        let is_hostile = order["type"] == "move" || army_in(&order["target"]).is_some_and(|p| p != from && p != to);
        is_hostile
            && match promise["kind"] == "peace" {
                true => state["units"][place] == to || state["owners"][place] == to,
                false => promise["region"] == place,
            }
    };
    let regions = state["map"]["regions"].as_array().unwrap().iter();
    let mut reach =
        regions.filter(|region| army_in(&region["id"]) == Some(from)).flat_map(|r| r["adj"].as_array().unwrap());
    match () {
        () if own.iter().any(|order| breaks(order)) => "broken",
        () if reach.any(|place| breaks(&json!({"type": "move", "to": place}))) => "kept",
        () => "moot",
    }
}

#[derive(Default)]
struct Year {
    state: Json,
    orders: Vec<Json>,
    missed: Vec<u64>,
    /// The moves that promised something, with their seats.
    said: Vec<(u64, Json)>,
}

#[test]
fn verdicts_agree_with_a_naive_judge() {
    let mut seen: BTreeMap<(String, &str), u32> = BTreeMap::new();
    for seed in 0..80 {
        let rng = &mut ChaCha8Rng::seed_from_u64(seed);
        let map = Map::named(["ring", "wheel"][seed as usize % 2]).unwrap();
        let mut game = start(&Options { map, years: 8, ..with_promises() });
        let mut years: BTreeMap<u32, Year> = BTreeMap::new();
        while game.outcome().is_none() {
            let view = game.turns()[0].view.clone();
            let (wire, seat) = (any_move(&view, rng), view.power().seat() as u64);
            let Year { orders, missed, said, .. } =
                years.entry(view.year()).or_insert_with(|| Year { state: json!(view), ..Year::default() });
            match (&wire, view.phase()) {
                (None, Phase::Orders) => missed.push(seat),
                (Some(wire), Phase::Orders) => orders.extend(wire["orders"].as_array().unwrap().clone()),
                (Some(wire), _) if wire["promises"][0].is_object() => said.push((seat, wire.clone())),
                _ => {}
            }
            play(&mut game, wire.as_ref());
        }
        let mut expected = Vec::new();
        for (year, Year { state, orders, missed, said }) in &years {
            for (from, wire) in said {
                let mut promises = wire["promises"].clone();
                for promise in promises.as_array_mut().unwrap() {
                    let is_living = |seat: &u64| state["powers"][*seat as usize]["eliminated"] == false;
                    let is_told =
                        |seat: &u64| seat != from && (wire["action"] == "broadcast" || wire["recipient"] == *seat);
                    for to in (0..5).filter(is_living).filter(is_told) {
                        let verdict = naive_verdict(state, orders, missed.contains(from), [*from, to], promise);
                        promise["verdicts"][to.to_string()] = verdict.into();
                        *seen.entry((promise["kind"].to_string(), verdict)).or_default() += 1;
                    }
                }
                expected.push(json!({"year": year, "from": from, "to": wire["recipient"], "promises": promises}));
            }
        }
        check_everyone_is_told(&game, &expected);
    }
    assert_eq!(seen.len(), 9);
    assert!(seen.values().all(|&count| count >= 5), "{seen:?}");
}

/// Each seat has just the verdicts of its own messages and of broadcasts, in its view and in its events.
fn check_everyone_is_told(game: &Match<Diplomacy>, expected: &[Json]) {
    let gist = |whole: &Json| json!({"year": whole["year"], "from": whole["from"], "to": whole["to"], "promises": whole["promises"]});
    for seat in Seat::all(5) {
        let is_party = |said: &&Json| said["to"].is_null() || said["to"] == seat.0 || said["from"] == seat.0;
        let due: Vec<Json> = expected.iter().filter(is_party).cloned().collect();
        let view = json!(game.game().view(seat));
        let messages = view["messages"].as_array().unwrap().iter().filter(|message| message["promises"].is_array());
        assert_eq!(messages.map(gist).collect::<Vec<_>>(), due);
        let events = game.events_since(0, Viewer::Seat(seat));
        let verdicts: Vec<_> = events.iter().filter(|seen| seen.event.starts_with("verdict")).collect();
        assert_eq!(verdicts.iter().map(|seen| gist(&seen.payload)).collect::<Vec<_>>(), due);
        for seen in verdicts {
            let is_broken = seen.payload["promises"].to_string().contains("broken");
            assert_eq!(seen.payload["breaches"][0].is_object(), is_broken, "{}", seen.payload);
        }
    }
}

#[test]
fn promises_read_back_and_a_replay_reproduces_them() {
    playout::check::<Diplomacy>(&Options { years: 4, ..with_promises() }, 5, 4, any_move);
}

#[test]
fn a_wrong_promise_is_refused_with_its_cause() {
    let view = start(&with_promises()).game().view(Seat(0));
    let [own, other] = [0, 1].map(|nth| view.map().id(view.units().of(Power::Red).iter().nth(nth).unwrap()));
    let far = view.map().id(view.units().of(Power::Green).iter().next().unwrap());
    let empty = view.map().id((view.map().regions() - view.units().all()).iter().next().unwrap());
    let peace = json!({"kind": "peace"});
    let cases = [
        (json!("peace"), "must be a list"),
        (json!(["peace"]), "a promise is an object"),
        (json!([peace, peace, peace, peace]), "the limit is 3"),
        (json!([peace, peace]), "promise 2 {\"kind\":\"peace\"}: it is in the message twice"),
        (json!([{"kind": "war"}]), "unknown kind \"war\""),
        (json!([{"kind": "peace", "region": own}]), "unknown field \"region\""),
        (json!([{"kind": "peace", "verdicts": {"1": "kept"}}]), "unknown field \"verdicts\""),
        (json!([{"kind": "stay_out"}]), "\"region\" is missing"),
        (json!([{"kind": "stay_out", "region": "Atlantis"}]), "Atlantis"),
        (json!([{"kind": "support", "target": empty}]), "there is no army"),
        (json!([{"kind": "support", "target": far}]), "you cannot give that support"),
        (json!([{"kind": "support", "target": far, "to": own}]), "which it does not border"),
        (json!([{"kind": "support", "target": own, "to": other}]), "you cannot give that support"),
    ];
    for (promises, cause) in cases {
        let refusal = Diplomacy::parse(&view, &broadcast(promises)).unwrap_err().0;
        assert!(refusal.contains(cause), "{refusal}");
    }
}

#[test]
fn without_the_option_nothing_speaks_of_promises() {
    let rng = &mut ChaCha8Rng::seed_from_u64(1);
    let mut game = start(&Options { years: 2, ..Options::default() });
    while game.outcome().is_none() {
        let view = game.turns()[0].view.clone();
        assert!(!json!([Diplomacy::legal_actions(&view), view]).to_string().contains("promise"));
        let wire =
            if view.phase() == Phase::Orders { any_orders(&view, rng) } else { broadcast(json!([{"kind": "peace"}])) };
        play(&mut game, Some(&wire));
    }
    let all = json!([game.replay().unwrap().to_json(), game.game().scene(), game.clone().into_events()]).to_string();
    assert!(!all.contains("promise") && !all.contains("verdict"));
}
