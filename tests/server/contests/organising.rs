use super::*;

#[tokio::test]
async fn ratings_follow_the_organisers_actions_and_each_is_logged() {
    let cup = Cup::of_ctf(json!({"house": ["still"]})).await;
    let (ada, _, _) = (cup.enter("Ada", RUSHER).await, cup.enter("Bo", STILL).await, cup.enter("Cy", STARTER).await);
    let over = cup.finish().await;
    assert_eq!((&over["games"], &row(&over, "Ada").unwrap()["games"]), (&json!(24), &json!(12)));

    let game =
        games(&ada, "player=Bo").await.iter().find(|game| game.to_string().contains("Ada")).unwrap()["id"].clone();
    cup.organise(Method::DELETE, &format!("/games/{game}?reason=a+power+cut"), json!({})).await;
    assert_eq!(row(&cup.view().await, "Ada").unwrap()["games"], 11);
    assert_eq!(
        ada.get(&format!("/api/contests/cup/games/{game}")).await.1["reason"],
        "voided by the organiser: a power cut"
    );

    let cy = text(&row(&over, "Cy").unwrap()["agent_id"]);
    cup.organise(Method::DELETE, &format!("/entrants/{cy}"), json!({})).await;
    let without = cup.view().await;
    assert_eq!((row(&without, "Cy"), &row(&without, "Ada").unwrap()["games"]), (None, &json!(7)));
    assert!(games(&ada, "limit=200").await.iter().all(|game| !game.to_string().contains("Cy")));
    cup.organise(Method::PATCH, "/entrants/cy", json!({"removed": false, "name": "Cyrus"})).await;
    assert_eq!(row(&cup.view().await, "Cyrus").unwrap()["games"], 12);
    let replay = ada.get(text(&games(&ada, "player=Cyrus").await[0]["replay"])).await.1;
    assert!(replay["config"].to_string().contains("Cyrus") && !replay.to_string().contains("\"Cy\""));

    let path = format!("/api/operator/agents/{}/key", text(&row(&over, "Ada").unwrap()["agent_id"]));
    let key = cup.server.operator().post(&path, json!({})).await.1;
    assert_eq!(ada.get("/api/contests/cup/entry").await.0, 401);
    assert_eq!(ada.with_key(text(&key["api_key"])).get("/api/contests/cup/entry").await.1["current"], 1);

    let log = cup.organise(Method::GET, "", json!({})).await;
    let first_words: Vec<_> =
        items(&log["log"]).iter().take(6).map(|it| text(&it["what"]).split(' ').next().unwrap()).collect();
    assert_eq!(first_words, ["Replaced", "Reinstated", "Renamed", "Removed", "Voided", "Closed"]);
}

#[tokio::test]
async fn the_organiser_sees_whose_bot_fails_and_who_has_copied() {
    let cup = Cup::of_longer_ctf(json!({"house": ["still"]})).await;
    let own = include_str!("../../data/bots/workload/typed.js");
    let late = "module.exports = (s) => (s.tick === 205 ? oops() : 'stay');";
    cup.enter("Ada", own).await;
    cup.enter("Bo", &format!("// All my own work.\nconst unused = 1;\n{}", own.replace("  ", " "))).await;
    submit(&cup.enter("Cy", STARTER).await, BROKEN).await;
    cup.enter("Di", STARTER).await;
    cup.enter("Ed", late).await;
    cup.until_rated("Ed", 1).await;

    let overview = cup.organise(Method::GET, "", json!({})).await;
    assert!(text(&overview["entries"][2]["problem"]).contains("SyntaxError"), "{overview}");
    let has_fault =
        async || cup.organise(Method::GET, "", json!({})).await["entries"][4]["fault"].to_string().contains("oops");
    eventually("the fault", has_fault).await;
    let audit = cup.organise(Method::GET, "/audit", json!({})).await;
    assert_eq!(
        items(&audit["pairs"]).iter().map(|pair| pair["names"].clone()).collect::<Value>(),
        json!([["Ada", "Bo"]])
    );
}

#[tokio::test]
async fn pruning_keeps_every_result_the_final_and_each_entrants_latest_replays() {
    let cup = Cup::of_ctf(json!({"house": ["still"]})).await;
    let ada = cup.enter("Ada", RUSHER).await;
    cup.until("a few games", |view| view["games"].as_u64() > Some(5)).await;
    let over = cup.finish().await;
    let before = games(&ada, "limit=200").await;
    assert_eq!(cup.organise(Method::POST, "/prune", json!({"keep": 2})).await["replays"], before.len() - 4 - 2);

    let after = games(&ada, "limit=200").await;
    assert_eq!((after.len(), cup.view().await), (before.len(), over));
    assert!(after.iter().enumerate().all(|(index, game)| game["replay"].is_string() == (index < 6)));
    let (status, refusal) = ada.get(text(&before[6]["replay"])).await;
    assert!(status == 404 && text(&refusal["message"]).contains("pruned"), "{refusal}");
}

#[tokio::test]
async fn pages_of_games_miss_none_and_repeat_none() {
    let cup = Cup::of_ctf(json!({"house": ["still"]})).await;
    let ada = cup.enter("Ada", RUSHER).await;
    cup.until("a few games", |view| view["games"].as_u64() > Some(5)).await;
    cup.finish().await;
    for limit in [3, 4] {
        let (mut paged, mut before) = (Vec::new(), Some(String::new()));
        while let Some(query) = before {
            let page = ada.get(&format!("/api/contests/cup/games?player=Ada&limit={limit}{query}")).await.1;
            paged.extend_from_slice(items(&page["games"]));
            before = page["next"].as_str().map(|next| format!("&before={next}"));
        }
        assert_eq!(paged, games(&ada, "limit=200").await);
    }
}

#[tokio::test]
async fn a_final_of_diplomacy_is_played_again_without_an_entrant_who_is_removed() {
    let cup =
        Cup::create("diplomacy", json!({"years": 1, "negotiation_rounds": 1}), json!({"house": ["greedy"]})).await;
    for name in ["Ada", "Bo", "Cy"] {
        cup.enter(name, include_str!("../../../crates/diplomacy/assets/starter.js")).await;
    }
    let first = cup.finish().await;
    cup.organise(Method::DELETE, "/entrants/Cy", json!({})).await;
    let second = cup.until("another final", |view| view["status"] == "over").await;
    assert_eq!((row(&second, "Cy"), &row(&second, "Ada").unwrap()["games"]), (None, &json!(10)));
    cup.organise(Method::PATCH, "/entrants/Cy", json!({"removed": false})).await;
    assert_eq!(cup.until("the first final", |view| view["status"] == "over").await["standings"], first["standings"]);
}
