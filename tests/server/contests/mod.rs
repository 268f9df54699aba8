//! Contests, from creation to final.

mod commands;
mod crashes;
mod organising;
mod privacy;
mod refusals;
mod uploads;

use reqwest::Method;

use crate::support::*;

const STILL: &str = "module.exports = () => 'stay';";
const RUSHER: &str = include_str!("../../../crates/ctf/bots/rusher.js");
const STARTER: &str = include_str!("../../../crates/ctf/bots/starter.js");
const PYTHON_STARTER: &str = include_str!("../../../crates/ctf/bots/starter.py");
const BROKEN: &str = "module.exports = (";

/// The contest `cup`, whose games are short.
struct Cup {
    server: Server,
}

impl Cup {
    async fn of_ctf(changes: Value) -> Self {
        Self::create("ctf", json!({"size": 1, "max_ticks": 60, "width": 11, "height": 9}), changes).await
    }

    /// Its games go on after tick 200, where a bot's check ends.
    async fn of_longer_ctf(changes: Value) -> Self {
        Self::create("ctf", json!({"size": 1, "max_ticks": 210, "captures_to_win": 99}), changes).await
    }

    async fn create(game: &str, options: Value, changes: Value) -> Self {
        let server = Server::start(&[]);
        let mut new = json!({"id": "cup", "game": game, "options": options, "final_rounds": 2});
        new.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        let (status, created) = server.operator().post("/api/operator/contests", new).await;
        assert_eq!(status, 201, "{created}");
        Self { server }
    }

    async fn invite(&self, name: &str) -> Api {
        let invited = self.organise(Method::POST, "/invitations", json!({"names": [name]})).await;
        let path = format!("/api/invitations/{}", text(&invited["invitations"][0]["code"]));
        let (status, agent) = self.server.api.post(&path, json!({})).await;
        assert_eq!(status, 201, "{agent}");
        self.server.api.with_key(text(&agent["api_key"]))
    }

    async fn enter(&self, name: &str, source: &str) -> Api {
        let entrant = self.invite(name).await;
        let (status, answer) = submit(&entrant, source).await;
        assert_eq!((status, &answer["passed"]), (200, &json!(true)), "{answer}");
        entrant
    }

    async fn organise(&self, method: Method, path: &str, body: Value) -> Value {
        let path = format!("/api/operator/contests/cup{path}");
        let (status, answer) = self.server.operator().call(method, &path, body.to_string()).await;
        assert_eq!(status, 200, "{path}: {answer}");
        answer
    }

    async fn view(&self) -> Value {
        self.server.api.get("/api/contests/cup").await.1
    }

    async fn until(&self, what: &str, holds: impl Fn(&Value) -> bool) -> Value {
        eventually(what, async || holds(&self.view().await)).await;
        self.view().await
    }

    async fn until_rated(&self, name: &str, version: u64) -> Value {
        self.until("a rating", |view| row(view, name).is_some_and(|row| row["version"] == version)).await
    }

    async fn finish(&self) -> Value {
        self.organise(Method::POST, "/close", json!({})).await;
        self.until("the final", |view| view["status"] == "over").await
    }
}

async fn submit(entrant: &Api, source: &str) -> (u16, Value) {
    let language = if source.contains("def move") { "?language=python" } else { "" };
    entrant.call(Method::PUT, &format!("/api/contests/cup/entry{language}"), source.to_owned()).await
}

async fn games(reader: &Api, query: &str) -> Vec<Value> {
    let (status, page) = reader.get(&format!("/api/contests/cup/games?{query}")).await;
    assert_eq!(status, 200, "{page}");
    items(&page["games"]).to_vec()
}

fn row<'a>(view: &'a Value, name: &str) -> Option<&'a Value> {
    items(&view["standings"]).iter().find(|row| row["name"] == name)
}

fn names(view: &Value) -> Vec<&str> {
    items(&view["standings"]).iter().map(|row| text(&row["name"])).collect()
}

#[tokio::test]
async fn capture_the_flag_runs_from_creation_to_final() {
    let cup = Cup::of_ctf(json!({"entry": "invited", "house": ["still"]})).await;
    assert_eq!(cup.view().await["options"]["rules"], "ctf-2");
    let (ada, _) = (cup.enter("Ada", STILL).await, cup.enter("Bo", PYTHON_STARTER).await);
    cup.until_rated("Ada", 1).await;

    let (status, broken) = submit(&ada, BROKEN).await;
    assert_eq!((status, &broken["version"], &broken["passed"]), (200, &json!(2), &json!(false)));
    assert_eq!(ada.get("/api/contests/cup/entry").await.1["current"], 1);
    assert_eq!(submit(&ada, RUSHER).await.1["version"], 3);
    cup.until_rated("Ada", 3).await;
    let make_current = async |version| {
        ada.call(Method::PUT, "/api/contests/cup/entry/current", json!({"version": version}).to_string()).await
    };
    assert_refused(&make_current(2).await.1, "bad_message");
    assert_eq!(make_current(1).await.0, 200);
    cup.until_rated("Ada", 1).await;
    eventually("a loss", async || !games(&ada, "player=ada&version=1&lost=true").await.is_empty()).await;
    let entry = ada.get("/api/contests/cup/entry").await.1;
    assert!(entry["versions"][0]["losses"].as_u64() > Some(0) && entry["versions"][1]["games"] == 0, "{entry}");

    let over = cup.finish().await;
    assert_eq!(
        (names(&over), &over["is_final"], &over["games"]),
        (vec!["Bo", "Ada", "still"], &json!(true), &json!(12))
    );
    assert_eq!(row(&over, "Ada").unwrap()["level_with_next"], true, "{over}");
    let latest = &games(&cup.server.api, "player=Bo").await[0];
    assert_eq!(latest["stage"], "final");
    std::fs::write(
        cup.server.data().join("final.json"),
        cup.server.api.get(text(&latest["replay"])).await.1.to_string(),
    )
    .unwrap();
    cup.server.succeed(&["replay", "verify", "final.json"]);
    let history: Value = serde_json::from_str(&cup.server.succeed(&["history", "--json"])).unwrap();
    assert_eq!(history.to_string().matches("round_robin").count(), 1, "the final, and not the ladder: {history}");
}

#[tokio::test]
async fn diplomacy_closes_at_its_time_and_tells_no_player_who_sits_where() {
    let cup =
        Cup::create("diplomacy", json!({"years": 2, "negotiation_rounds": 1}), json!({"house": ["greedy"]})).await;
    let starter = include_str!("../../../crates/diplomacy/assets/starter.js");
    let nosy = format!(
        "{starter}\n{{ const move = module.exports; module.exports = (turn) => (console.log(JSON.stringify(turn.visible_state.powers)), move(turn)); }}"
    );
    let ada = cup.server.agent("Ada", Transport::ALL[0]).await.api;
    assert_eq!(submit(&ada, &nosy).await.1["passed"], true);
    cup.enter("Bo", include_str!("../../../crates/diplomacy/assets/starter.py")).await;
    cup.until_rated("Ada", 1).await;

    let soon = tiltyard_contest::Time(tiltyard_contest::Time::now().0 + 1_500);
    cup.organise(Method::PATCH, "", json!({"closes_at": soon})).await;
    let over = cup.until("the final", |view| view["status"] == "over").await;
    assert!(["Ada", "Bo", "greedy"].iter().all(|name| row(&over, name).is_some()), "{over}");

    let played = games(&ada, "player=Ada&limit=200").await;
    // The newest of each stage, since the oldest replays may have been deleted.
    for stage in ["final", "ladder"] {
        let game = played.iter().find(|game| game["stage"] == stage).expect(stage);
        let replay = ada.get(text(&game["replay"])).await.1;
        let logs = items(&replay["annex"]["seats"]).iter().map(|seat| seat["logs"].to_string()).collect::<String>();
        assert!(
            logs.contains("Player 1") && ["Bo", "greedy", "diplomat"].iter().all(|name| !logs.contains(name)),
            "{logs}"
        );
        assert!(items(&replay["config"]["names"]).contains(&json!("Ada")), "{}", replay["config"]);
        std::fs::write(cup.server.data().join("game.json"), replay.to_string()).unwrap();
        cup.server.succeed(&["replay", "verify", "game.json"]);
    }
    assert_eq!(played[0]["stage"], "final");
}

#[tokio::test]
async fn the_ladder_rests_and_a_trial_is_unrated_and_private() {
    let cup = Cup::of_ctf(json!({"house": ["still"]})).await;
    let ada = cup.enter("Ada", STILL).await;
    let is_resting = |view: &Value| {
        row(view, "Ada").is_some() && view["backlog"] == json!({"unrated": 0, "games": 0, "under_way": 0})
    };
    cup.until("a rest", is_resting).await;
    let rated = games(&ada, "limit=200").await.len();
    assert!(rated < 200, "a result that never changes is not played 200 times");

    for against in [json!("squad"), json!(1)] {
        assert_eq!(ada.post("/api/contests/cup/entry/trials", json!({"version": 1, "against": against})).await.0, 201);
    }
    let are_played = async || games(&ada, "trials=true").await.iter().filter(|game| game["id"].is_u64()).count() == 2;
    eventually("the trials", are_played).await;
    let trial = &games(&ada, "trials=true").await[0];
    assert_eq!(
        [ada.get(text(&trial["replay"])).await.0, cup.server.api.get(text(&trial["replay"])).await.0],
        [200, 404]
    );
    assert!(games(&cup.server.api, "trials=true").await.is_empty());
    cup.until("the same standings", |view| view["games"] == rated).await;
}

#[tokio::test]
async fn a_contest_without_entrants_ends_all_the_same() {
    let over = Cup::of_ctf(json!({})).await.finish().await;
    assert_eq!(over["standings"], json!([]));
}

#[tokio::test]
async fn a_finalist_that_sometimes_fails_to_load_loses_only_those_games() {
    let cup = Cup::of_ctf(json!({"house": ["still"]})).await;
    cup.enter("Ada", STILL).await;
    cup.server.database().execute("UPDATE sources SET body = CAST('throw 1' AS BLOB)", []).unwrap();
    assert_eq!(row(&cup.finish().await, "Ada").unwrap()["forfeits"], 4);
}
