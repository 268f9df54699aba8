//! Results belong to a player, and not to a name.

use crate::support::*;

#[tokio::test]
async fn players_of_one_name_each_have_their_own_games() {
    let server = Server::start(&[]);
    let seats = json!([{"player": "warden"}, {"name": "warden", "source": "module.exports = () => 'stay'"}]);
    let game =
        json!({"game": "ctf", "seats": seats, "pace_ms": 0, "options": {"max_ticks": 200, "captures_to_win": 1}});
    server.api.post("/api/exhibitions", game).await;
    let seats = server.api.ended("m1").await["seats"].take();
    let shown = async |player: &str| {
        let page = server.api.get(&format!("/api/players/{player}")).await.1;
        let listed = items(&server.api.get(&format!("/api/matches?player={player}")).await.1["matches"]).len();
        (page["player_id"].clone(), items(&page["records"]).len(), listed)
    };
    let [house, pasted] = [0, 1].map(|seat| seats[seat]["player_id"].clone());
    assert_ne!(house, pasted);
    assert_eq!(shown("warden").await, (house.clone(), 1, 1));

    server.agent("warden", Transport::Poll).await;
    assert_eq!(shown("warden").await, (json!("ply_3"), 0, 0));
    for player in [house, pasted] {
        assert_eq!(shown(text(&player)).await, (player.clone(), 1, 1));
    }
}

#[tokio::test]
async fn an_agent_is_always_in_its_queue_or_its_match() {
    let server = Server::start(&[]);
    for round in 0..10 {
        let api = server.agent(&format!("agent {round}"), Transport::Poll).await.api;
        api.post("/api/join", json!({"game": "diplomacy", "fill": "house"})).await;
        let is_seated = async || {
            let me = api.get("/api/me").await.1;
            assert!(me["queue"].is_null() != me["match_id"].is_null(), "{me}");
            me["queue"].is_null()
        };
        eventually("its match", is_seated).await;
    }
}

#[tokio::test]
async fn a_secret_seed_does_not_follow_from_the_one_before() {
    let server = Server::start(&[]);
    let (seats, options) = (vec![json!({"player": "random"}); 5], json!({"years": 1}));
    let series = json!({"game": "diplomacy", "seats": seats, "options": options, "seed": 7, "series": 3, "pace_ms": 0});
    server.api.post("/api/exhibitions", series).await;
    let mut seeds = Vec::new();
    for id in ["m1", "m2", "m3"] {
        seeds.push(text(&server.api.ended(id).await["seed"]).parse::<u64>().unwrap());
    }
    assert!(seeds[0] == 7 && seeds.windows(2).all(|pair| pair[0].abs_diff(pair[1]) > 1_000), "{seeds:?}");
}
