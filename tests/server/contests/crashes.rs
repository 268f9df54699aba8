use std::time::Duration;

use super::*;

/// Its moves depend on the seed, so that results vary.
fn wanderer(version: usize) -> String {
    format!(
        "{RUSHER}\n{{ const move = module.exports; module.exports = (s) => (Math.random() < 0.{version} ? 'stay' : move(s)); }}"
    )
}

fn final_games(server: &Server) -> u32 {
    let sql = "SELECT count(game_id) FROM fixtures WHERE tournament_id NOT IN (SELECT ladder_id FROM contests)";
    server.database().query_one(sql, [], |row| row.get(0)).unwrap()
}

#[tokio::test(flavor = "multi_thread")]
async fn ten_kills_lose_no_upload_and_leave_the_final_as_it_would_have_been() {
    let mut cup = Cup::of_ctf(json!({"final_rounds": 12, "house": ["guard"]})).await;
    let entrants = [cup.invite("Ada").await, cup.invite("Bo").await, cup.invite("Cy").await];
    let uploading = entrants.clone().map(|entrant| {
        tokio::spawn(async move {
            let mut acknowledged = Vec::new();
            while acknowledged.len() < 8 {
                let source = wanderer(acknowledged.len() + 1);
                let sent =
                    entrant.request(Method::PUT, "/api/contests/cup/entry").await.body(source.clone()).send().await;
                if let Ok(response) = sent
                    && let Ok(answer) = response.json::<Value>().await
                {
                    acknowledged.extend(answer["version"].as_u64().map(|version| (version, source)));
                }
                tokio::time::sleep(Duration::from_millis(300)).await;
            }
            acknowledged
        })
    });
    for kill in 0..8 {
        tokio::time::sleep(Duration::from_millis(250 + 70 * kill)).await;
        cup.server.restart();
    }
    for ((entrant, name), uploads) in entrants.iter().zip(["Ada", "Bo", "Cy"]).zip(uploading) {
        for (version, source) in soon("the uploads", uploads).await.unwrap() {
            assert_eq!(
                entrant.get(&format!("/api/contests/cup/sources/{name}?version={version}")).await.1["source"],
                source
            );
        }
    }

    // A copy that has the final's seed and none of its games plays the final undisturbed.
    cup.organise(Method::POST, "/close", json!({})).await;
    eventually("the final to begin", async || final_games(&cup.server) > 0).await;
    cup.server.kill();
    let copy = tempfile::tempdir().unwrap();
    cup.server.succeed(&["backup", copy.path().join("tiltyard.db").to_str().unwrap()]);
    let forget = "UPDATE games SET key = randomblob(32); UPDATE tournaments SET key = randomblob(32)";
    rusqlite::Connection::open(copy.path().join("tiltyard.db")).unwrap().execute_batch(forget).unwrap();
    let begun = final_games(&cup.server);
    cup.server.launch();
    eventually("the final to go on", async || final_games(&cup.server) > begun + 10).await;
    cup.server.kill();
    assert!(final_games(&cup.server) < 144, "the final was over before it was killed");
    cup.server.launch();

    let undisturbed = Cup { server: Server::start_in(copy, &[]) };
    let is_over = |view: &Value| view["status"] == "over";
    let (killed, undisturbed) = (cup.until("the final", is_over).await, undisturbed.until("its copy", is_over).await);
    assert_eq!((&killed["games"], &killed["standings"]), (&json!(144), &undisturbed["standings"]));
}

#[tokio::test]
async fn a_server_with_a_busy_ladder_stops_cleanly_and_a_sample_contest_opens() {
    let mut cup = Cup::of_ctf(json!({})).await;
    cup.enter("Ada", &wanderer(3)).await;
    cup.until_rated("Ada", 1).await;
    assert_eq!(cup.server.terminate().await, Some(0));
    assert!(!cup.server.data().join("tiltyard.db-wal").exists());

    let folder = tempfile::tempdir().unwrap();
    std::fs::copy(
        concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/stores/schema-4.db"),
        folder.path().join("tiltyard.db"),
    )
    .unwrap();
    let sample = Cup { server: Server::start_in(folder, &[]) };
    let view = sample.view().await;
    assert_eq!((&view["status"], names(&view).len()), (&json!("over"), 3));
    let latest = &games(&sample.server.api, "player=Ada").await[0];
    assert_eq!(sample.server.api.get(text(&latest["replay"])).await.0, 200);
}
