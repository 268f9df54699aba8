use std::time::Duration;

use super::*;

/// Every source, log and fault of Ada's has the word `zebra`, which only her bots and never a name do.
const SECRETIVE: &str = "// zebra in the source
    module.exports = (state) => {
      console.log('zebra in a log');
      if (state.tick === 205) throw new Error('zebra in a fault');
      return 'stay';
    };";

/// Each way to fill in `route`'s parameters.
fn paths(route: &str, values: &[(&str, Vec<String>)]) -> Vec<String> {
    let Some((before, (name, after))) =
        route.split_once('{').and_then(|(before, rest)| Some((before, rest.split_once('}')?)))
    else {
        return vec![route.into()];
    };
    let (_, options) =
        values.iter().find(|(known, _)| *known == name).unwrap_or_else(|| panic!("give {{{name}}} a value"));
    options.iter().flat_map(|value| paths(&format!("{before}{value}{after}"), values)).collect()
}

/// The routes whose answer to `reader` has Ada's word, of all in `openapi.json` and those that the site's viewer uses.
async fn leaks(cup: &Cup, reader: &Api, games: &[String]) -> Vec<String> {
    let openapi = cup.server.api.get("/openapi.json").await.1;
    let operations = openapi["paths"].as_object().unwrap().iter();
    let mut routes: Vec<_> = operations
        .flat_map(|(path, methods)| {
            methods.as_object().unwrap().keys().map(move |method| (method.to_uppercase(), path.clone()))
        })
        .collect();
    let of_site = ["replays/{replay}/timeline", "replays/{replay}/json", "tournaments/{id}", "tournaments/{id}/games"];
    routes.extend(of_site.map(|path| ("GET".into(), format!("/api/site/{path}"))));
    let all = |words: &str| words.split(' ').map(String::from).collect::<Vec<_>>();
    let values = [
        ("id", all("cup bot 1 2 m1")),
        ("game", [all("ctf"), games.to_vec()].concat()),
        ("replay", games.iter().flat_map(|game| [format!("g{game}"), format!("cup.{game}")]).collect()),
        ("entrant", all("Ada agt_1")),
        ("agent", all("Ada")),
        ("player", all("Ada p1")),
        ("code", all("none")),
        ("seat", all("0")),
        ("file", all("sources.zip site.zip results.csv")),
    ];
    let mut found = Vec::new();
    // Giving up the key would make the rest of the test a visitor's.
    for (method, route) in routes.iter().filter(|(_, route)| route != "/api/me/key") {
        let queries: &[_] = if method == "GET" {
            &["wait_ms=0", "wait_ms=0&player=Ada&version=2", "wait_ms=0&trials=true"]
        } else {
            &["game=ctf"]
        };
        for path in
            paths(route, &values).iter().flat_map(|path| queries.iter().map(move |query| format!("{path}?{query}")))
        {
            let mut answer = reader.call(method.parse().unwrap(), &path, "{}").await;
            while answer.1["message"].as_str().is_some_and(|why| why.contains("a second")) {
                tokio::time::sleep(Duration::from_millis(100)).await;
                answer = reader.call(method.parse().unwrap(), &path, "{}").await;
            }
            found.extend((answer.1.to_string().contains("zebra") && !found.contains(route)).then(|| route.clone()));
        }
    }
    found
}

#[tokio::test]
async fn no_route_gives_an_entrant_anothers_source_or_logs() {
    let cup = Cup::of_longer_ctf(json!({"house": []})).await;
    let (ada, bo) = (cup.enter("Ada", SECRETIVE).await, cup.enter("Bo", STILL).await);
    assert_eq!(submit(&ada, "zebra zebra").await.1["passed"], false);
    ada.post("/api/contests/cup/entry/trials", json!({"version": 1, "against": 1})).await;
    eventually("the trial", async || games(&ada, "trials=true").await[0]["id"].is_u64()).await;
    cup.until_rated("Ada", 1).await;
    let mut ids =
        vec![games(&ada, "trials=true").await[0]["id"].to_string(), games(&ada, "").await[0]["id"].to_string()];

    // Her own answers come first, so that they are what the server has ready.
    let own = leaks(&cup, &ada, &ids).await;
    let expected = ["games", "games/{game}", "games/{game}/replay", "sources/{entrant}", "entry"]
        .map(|end| format!("/api/contests/{{id}}/{end}"));
    assert!(
        expected.iter().all(|route| own.contains(route)) && own.iter().any(|route| route.ends_with("timeline")),
        "{own:?}"
    );
    assert_eq!(leaks(&cup, &bo, &ids).await, [""; 0]);

    cup.finish().await;
    cup.server.succeed(&["history", "publish", "2"]);
    ids.push(games(&ada, "").await[0]["id"].to_string());
    assert!(
        cup.server
            .operator()
            .get(&format!("/api/contests/cup/games/{}/replay", ids[2]))
            .await
            .1
            .to_string()
            .contains("zebra")
    );
    for reader in [&bo, &cup.server.api] {
        assert_eq!(leaks(&cup, reader, &ids).await, [""; 0]);
    }
}

#[tokio::test]
async fn published_sources_are_those_of_the_final_and_only_once_it_is_over() {
    let cup = Cup::of_longer_ctf(json!({"publish_sources": true})).await;
    submit(&cup.enter("Ada", SECRETIVE).await, STILL).await;
    let read = async |query: &str| cup.server.api.get(&format!("/api/contests/cup/sources/Ada{query}")).await;
    assert_refused(&read("").await.1, "forbidden");
    cup.finish().await;
    assert_eq!(read("").await.1, json!({"version": 2, "language": "javascript", "source": STILL, "check": null}));
    assert_refused(&read("?version=1").await.1, "forbidden");
}
