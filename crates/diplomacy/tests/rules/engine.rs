//! Holds `engine.js`, run by Node, to the conformance boards and to the Rust rules.

use std::collections::BTreeSet;
use std::io::{Seek, Write};
use std::process::Command;

use rand::{Rng, SeedableRng};
use serde_json::{Value as Json, json};
use tiltyard_diplomacy::{Diplomacy, ENGINE_JS, Map, Options, Orders, Power, house};
use tiltyard_game::playout::ChaCha8Rng;
use tiltyard_game::{Game, Notes, Seat};

use crate::{maps, properties, vectors};

/// What the JavaScript `function` gives for each of `inputs`, or the message of what it throws.
fn in_node(function: &str, inputs: &[Json]) -> Vec<Json> {
    let script = format!(
        "require('node:vm').runInThisContext(`((module) => {{ ${{process.argv[1]}} }})()`);
        const answer = (input) => {{ try {{ return ({function})(input); }} catch (error) {{ return error.message; }} }};
        console.log(JSON.stringify(JSON.parse(require('node:fs').readFileSync(0)).map(answer)));"
    );
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(json!(inputs).to_string().as_bytes()).unwrap();
    input.rewind().unwrap();
    let node = Command::new("node").args(["-e", &script, "--", ENGINE_JS]).stdin(input).output().expect("Node on PATH");
    assert!(node.status.success(), "{}", String::from_utf8_lossy(&node.stderr));
    let answers: Vec<Json> = serde_json::from_slice(&node.stdout).unwrap();
    assert_eq!(answers.len(), inputs.len());
    answers
}

#[test]
fn it_gives_the_results_of_the_conformance_boards() {
    let (map, cases) = (json!(Map::named("old-ring").unwrap()), vectors::cases());
    let function =
        format!("({{ units, orders }}) => DiplomacyEngine.create({{ map: {map}, units }}).adjudicate(orders)");
    for (case, answer) in cases.iter().zip(in_node(&function, &cases)) {
        assert_eq!(answer, case["expect"], "{}", case["name"]);
    }
}

/// A whole game between greedy and random powers: the first state with each year's orders, and what came of each year.
fn whole_game(seed: u64, map: &Json) -> (Json, Json) {
    let rng = &mut ChaCha8Rng::seed_from_u64(seed);
    let (map, years) = (serde_json::from_value(map.clone()).unwrap(), rng.random_range(1..30));
    let mut game = properties::start(&Options { map, years, negotiation_rounds: 0, ..Options::default() });
    let (first, mut greedy) = (json!(game.turns()[0].view), house::player("greedy").unwrap());
    let skills = Power::ALL.map(|_| rng.random::<f64>());
    let (mut orders, mut years) = (Vec::new(), Vec::new());
    while game.outcome().is_none() {
        let turn = &game.turns()[0];
        let wire = match rng.random_bool(skills[turn.seat.index()]) {
            true => {
                Diplomacy::wire(&turn.view, &greedy.answer(&[turn], &mut Notes::default()).unwrap().remove(0).unwrap())
            }
            false => properties::any_orders(&turn.view, rng),
        };
        properties::play(&mut game, Some(&wire));
        let view = game.game().view(Seat(0));
        if view.last_year().is_some_and(|report| report.year() as usize > years.len()) {
            let state = json!(view);
            let results = state["last_year"]["results"].as_array().unwrap();
            orders.push(results.iter().map(|army| army["order"].clone()).collect::<Json>());
            let results: Json =
                results.iter().map(|army| (army["order"]["unit"].as_str().unwrap(), army["result"].clone())).collect();
            let powers: Json = state["powers"]
                .as_array()
                .unwrap()
                .iter()
                .map(|each| json!([each["units"], each["centres"]]))
                .collect();
            years.push(json!({
                "results": results, "units": state["units"], "owners": state["owners"], "powers": powers, "year": state["year"],
                "winners": game.outcome().map(|end| &end.result["winners"]),
                "disbands": state["last_year"]["disbanded"].as_object().unwrap().len(),
            }));
        }
    }
    (json!({"state": first, "years": orders}), years.into())
}

#[test]
fn it_plays_the_same_whole_games_as_rust() {
    let function = "({ state, years }) => {
        let board = DiplomacyEngine.create(state);
        return years.map((orders) => {
          const { results, units } = board.adjudicate(orders);
          board = board.play(orders);
          const powers = [0, 1, 2, 3, 4].map((seat) => [board.armies(seat), board.centres(seat)]);
          const disbands = new Set(Object.keys(units).filter((id) => board.armyAt(id) === null).map((id) => units[id])).size;
          return { results, units: board.units(), owners: board.owners(), powers, year: board.year, winners: board.winners, disbands };
        });
      }";
    let awkward = json!(Map::ring()).to_string().replace("\"NAP\"", "\"__proto__\"").replace("\"MAR\"", "\"toString\"");
    let mut maps: Vec<Json> = Map::BUILT_IN.iter().map(|name| json!(Map::named(name).unwrap())).collect();
    maps.extend([maps::grid(8, 8), maps::grid(2, 5), serde_json::from_str(&awkward).unwrap()]);
    let (games, expected): (Vec<_>, Vec<_>) =
        (0..180).zip(maps.iter().cycle()).map(|(seed, map)| whole_game(seed, map)).unzip();

    let mut covered = BTreeSet::new();
    for (seed, (from_js, from_rust)) in in_node(function, &games).iter().zip(&expected).enumerate() {
        assert_eq!(from_js, from_rust, "seed {seed}");
        for year in from_rust.as_array().unwrap() {
            covered.extend(year["results"].as_object().unwrap().values().filter_map(Json::as_str));
            covered.extend((year["disbands"] != 0).then_some("disband"));
            covered.extend(year["winners"].as_array().map(|winners| match winners.len() {
                1 if year["year"] != games[seed]["state"]["years_total"] => "early win",
                1 => "win",
                _ => "shared win",
            }));
        }
    }
    let everything = ["bounced", "cut", "disband", "dislodged", "early win", "ok", "shared win", "void", "win"];
    assert_eq!(covered, BTreeSet::from(everything));
}

#[test]
fn it_takes_and_lists_the_orders_that_the_referee_takes() {
    let map = Map::ring();
    let units = json!({"RHO": 0, "RAV": 0, "MAR": 1, "VIE": 4});
    let board = format!("DiplomacyEngine.create({{ map: {}, units: {units} }})", json!(map));
    let regions =
        || map.regions().iter().map(|region| json!(map.id(region))).chain([json!(null), json!("na ples"), json!(3)]);
    let order = |kind, target: &Json, to| json!({"unit": "RHO", "type": kind, "target": target, "to": to});
    let mut lists: Vec<_> = (["hold", "move", "support", "convoy"].into_iter())
        .flat_map(|kind| regions().flat_map(move |target| regions().map(move |to| json!([order(kind, &target, to)]))))
        .collect();
    let hold = |unit| json!({"unit": unit, "type": "hold"});
    lists.extend([json!([hold("NAP")]), json!([hold("RHO"), hold("rhodes")]), json!([null]), json!([[]]), json!({})]);
    let answers = in_node(&format!("(orders) => {board}.adjudicate(orders)"), &lists);
    for (list, answer) in lists.iter().zip(answers) {
        let is_legal = Orders::read(&map, &vectors::armies(&map, &units), None, list).is_ok();
        assert_eq!(answer.is_object(), is_legal, "{list}: {answer}");
    }

    let function = format!("(unit) => {board}.legalOrders(unit).map((order) => Object.values(order).join(' '))");
    let listed = [
        "RHO hold",
        "RHO move RAV",
        "RHO move VAL",
        "RHO move NAP",
        "RHO support RAV",
        "RHO support VIE VAL",
        "RHO support RAV NAP",
        "RHO support MAR NAP",
    ];
    assert_eq!(in_node(&function, &[json!("Rhodes")]), [json!(listed)]);
}

#[test]
fn a_mistake_is_named() {
    let table = [
        ("DiplomacyEngine.create({ visible_state: {} })", "takes `turn.visible_state`"),
        ("DiplomacyEngine.create({ map, units: { RHO: 'Red' } })", "RHO has the seat \"Red\"; seats are 0 to 4"),
        ("board.armies('Red')", "a seat is a number from 0 to 4, not \"Red\""),
        ("board.legalOrders('NAP')", "there is no unit in NAP"),
        ("board.distance('RHO', 'Rome')", "unknown region \"Rome\""),
        ("board.play({ 0: [] })", "orders must be one list"),
        ("board.play([{ unit: 'RHO', type: 'move', to: 'BRE' }])", "\"BRE\"}: BRE is not adjacent to RHO"),
        ("board.play([]).play([])", "the game is over"),
    ];
    let function = format!(
        "(code, map = {}, board = DiplomacyEngine.create({{ map, years_total: 1 }})) => eval(code)",
        json!(Map::ring())
    );
    for ((code, expected), answer) in table.iter().zip(in_node(&function, &table.map(|(code, _)| json!(code)))) {
        assert!(answer.as_str().is_some_and(|message| message.contains(expected)), "{code}: {answer}");
    }
}
