//! `history export`, and `replay show --json`.

use std::collections::HashMap;

use serde_json::{Value, json};

use crate::common::Yard;
use crate::provider::run;
use crate::stand_in::{Reply, Request, StandIn};

pub type Row = HashMap<String, String>;

pub const AWKWARD: &str = "=1+1, \"Zoë\" <script>alert(1)</script>\n@SUM(A1);-2";

pub fn table(yard: &Yard, path: &str) -> Vec<Row> {
    csv::Reader::from_path(yard.path(path)).unwrap().deserialize().map(Result::unwrap).collect()
}

/// Promises peace to all in words that are awkward for a table, and holds.
pub fn talker(request: &Request) -> Reply {
    match request.wants_orders() {
        true => request.idle(),
        false => Reply::text(json!({"action": "broadcast", "message": AWKWARD, "promises": [{"kind": "peace"}]})),
    }
}

#[test]
fn the_tables_add_up_to_the_standings_and_text_stays_text() {
    let (yard, provider) = (Yard::new(), StandIn::start(talker));
    let command =
        "tournament diplomacy llm:openai/a greedy --rounds 1 --years 3 --negotiation-rounds 1 --promises --json";
    let report = run(&yard, &provider, command).json();
    yard.run("history export 1 out").ok();
    yard.run("history export 1 out --format jsonl").ok();
    let read = |name: &str| table(&yard, &format!("out/{name}.csv"));
    let exact = |name: &str| {
        Vec::from_iter(yard.read(&format!("out/{name}.jsonl")).lines().map(|line| line.parse::<Value>().unwrap()))
    };

    let games = read("games");
    assert_eq!((games.len(), read("seats").len(), read("calls").len()), (5, 25, provider.requests().len()));
    for name in ["seats", "orders", "messages", "promises", "calls", "centres", "conduct"] {
        assert!(read(name).iter().all(|row| games.iter().any(|game| game["game"] == row["game"])), "{name}");
        assert!(!read(name).is_empty() && read(name).len() == exact(name).len(), "{name}");
    }
    assert!(games[0]["void"] == "FALSE" && read("conduct")[0].values().all(|cell| !cell.is_empty()));
    let of = |name: &str, player: &Value| Vec::from_iter(read(name).into_iter().filter(|row| *player == row["player"]));
    for row in report["standings"].as_array().unwrap() {
        let sum = |column: &str| {
            of("seats", &row["name"]).iter().map(|seat| seat[column].parse::<f64>().unwrap()).sum::<f64>()
        };
        assert_eq!(sum("centres") / 5.0, row["mean_centres"]);
        for verdict in ["kept", "broken", "moot"] {
            let judged = of("promises", &row["name"]).iter().filter(|promise| promise["verdict"] == verdict).count();
            let counts = of("conduct", &row["name"]).into_iter().map(|seat| seat[verdict].parse::<usize>().unwrap());
            assert!(row["promises"][verdict] == judged && counts.sum::<usize>() == judged, "{row}");
        }
    }
    assert!((read("seats").iter().map(|seat| seat["win"].parse::<f64>().unwrap()).sum::<f64>() - 5.0).abs() < 1e-9);

    let model = json!("openai/a");
    assert!(of("orders", &model).iter().all(|order| order["type"] == "hold"));
    let (messages, promises) = (of("messages", &model), of("promises", &model));
    assert_eq!(messages[0]["text"], "'=1+1, \"Zoë\" <script>alert(1)</script>\n'@SUM(A1);'-2");
    assert!(exact("messages").iter().any(|message| message["text"] == AWKWARD && message["to_seat"].is_null()));
    assert_eq!(promises.len(), 4 * messages.len());
    assert!(
        promises
            .iter()
            .all(|promise| ["kept", "moot"].contains(&&*promise["verdict"]) && promise["to_player"] != "openai/a")
    );
    let moment = |row: &Row| [row["game"].clone(), row["turn_id"].clone()];
    for (rows, others) in [(&promises, &messages), (&messages, &read("calls"))] {
        assert!(rows.iter().all(|row| others.iter().any(|other| moment(other) == moment(row))));
    }
}

#[test]
fn a_game_has_its_own_tables_and_nobody_elses_file_is_replaced() {
    let yard = Yard::new();
    let report = yard.run("tournament ctf rusher squad --rounds 1 --json").json();
    yard.write("out/games.csv", "mine");
    yard.run("history export 1 out").fails(2, &["games.csv exists", "--force"]);
    yard.run("history export 2 other").fails(1, &["there is no tournament 2"]);
    assert_eq!((yard.read("out/games.csv").as_str(), yard.path("out/seats.csv").exists()), ("mine", false));
    yard.run("history export 1 out --force").ok();
    assert_eq!(
        yard.run("history --json export 1 out").json()["files"],
        json!(["games.csv", "seats.csv", "calls.csv", "events.csv"])
    );
    let captures = table(&yard, "out/events.csv")
        .into_iter()
        .filter(|row| row["event"] == "capture" && report["standings"][0]["name"] == row["player"]);
    assert!(Some(captures.count()).is_some_and(|count| count > 0 && report["standings"][0]["captures_for"] == count));
    assert!(yard.read("out/calls.csv").starts_with("game,seat,player,"));
}

#[test]
fn a_replay_is_told_as_json() {
    let yard = Yard::new();
    yard.write(
        "a.js",
        "module.exports = (state) => { if (state.tick === 3) { console.log('three'); state.no.such } return 'up' }",
    );
    yard.run("match ctf --west rusher --east a.js --size 1 --seed 1 --replay game.json").ok();
    let told = yard.run("replay show game.json --json").json();
    assert_eq!(told["logs"], json!([{"seat": "e1", "tick": 3, "text": "three"}]));
    assert_eq!([&told["faults"][0]["tick"], &told["seats"][1]["name"]], [&json!(3), &json!("a")]);
    let (last, end) = (told["events"].as_array().unwrap().last().unwrap(), &told["ending"]["outcome"]["result"]);
    assert_eq!([&last["event"], &last["tick"]], [&json!("game_end"), &end["tick"]]);
    assert_eq!(yard.run("replay show game.json --json --no-logs").json()["logs"], json!([]));
}
