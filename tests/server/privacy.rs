//! What a visitor is not shown.

use crate::support::*;

const LEAKY: &str = "console.log('opening book'); module.exports = () => { throw new Error('secret plan'); };";

async fn shown(api: &Api, paths: &[&str]) -> String {
    let mut shown = String::new();
    for path in paths {
        let (status, answer) = api.get(path).await;
        assert_eq!(status, 200, "{path}: {answer}");
        shown += &answer.to_string();
    }
    shown
}

#[tokio::test]
async fn a_visitor_sees_a_tournament_only_while_it_is_published_and_never_its_logs() {
    let server = Server::start(&[]);
    std::fs::write(server.data().join("leaky.js"), LEAKY).unwrap();
    std::fs::write(server.data().join("typo.js"), "secret typo").unwrap();
    server.succeed(&["tournament", "ctf", "leaky.js", "typo.js", "guard", "--rounds", "1", "--max-ticks", "5"]);
    let paths = [
        "/api/site/tournaments/1",
        "/api/site/tournaments/1/games?limit=9",
        "/api/site/replays/g1/timeline",
        "/api/site/replays/g1/state?step=0&seat=0",
        "/api/site/replays/g1/json",
        "/api/site/replays/g1/html",
    ];
    let secrets = ["opening book", "secret plan", "typo.js:1"];
    let everything = shown(&server.operator(), &paths).await;
    assert!(secrets.iter().all(|secret| everything.contains(secret)));

    let assert_hidden = async || {
        assert_eq!(server.api.get("/api/site/tournaments?limit=9").await.1, json!([]));
        for path in paths {
            let (status, refusal) = server.api.get(path).await;
            assert!(status == 404 && text(&refusal["message"]).contains("history publish"), "{path}: {refusal}");
        }
    };
    assert_hidden().await;
    server.succeed(&["history", "publish", "1"]);
    let published = shown(&server.api, &paths).await;
    assert!(published.contains("leaky") && secrets.iter().all(|secret| !published.contains(secret)));
    server.succeed(&["history", "unpublish", "1"]);
    assert_hidden().await;
    assert_eq!(server.run(&["history", "publish", "2"]).status.code(), Some(1));
}

#[tokio::test]
async fn a_pasted_bots_logs_go_to_whoever_started_its_game() {
    let server = Server::start(&[]);
    let game = json!({"game": "ctf", "seats": [{"source": LEAKY}, {"player": "guard"}], "pace_ms": 0, "options": {"max_ticks": 3}});
    let mut starters = Vec::new();
    for _ in 0..2 {
        starters.push(server.api.with_key(text(&server.api.post("/api/exhibitions", game.clone()).await.1["key"])));
    }
    server.api.ended("m1").await;
    for (api, may_see) in
        [(&starters[0], true), (&starters[1], false), (&server.api, false), (&server.operator(), true)]
    {
        let shown = shown(api, &["/api/matches/m1/replay", "/api/site/replays/m1/timeline"]).await;
        assert_eq!(["opening book", "secret plan"].map(|secret| shown.contains(secret)), [may_see; 2]);
    }
}
