//! Uploads whose checks take long.

use std::time::Duration;

use super::*;

/// Its check takes about a second.
const SLOW: &str = "let n = 0; module.exports = () => { const t = Date.now(); while (n < 1 && Date.now() - t < 40); n++; return 'stay'; };";

#[tokio::test]
async fn a_fix_that_follows_a_slow_upload_is_the_later_version() {
    let cup = Cup::of_ctf(json!({"house": []})).await;
    let ada = cup.invite("Ada").await;
    let fix = async {
        tokio::time::sleep(Duration::from_millis(400)).await;
        submit(&ada, STILL).await
    };
    let (slow, fix) = tokio::join!(submit(&ada, SLOW), fix);
    assert_eq!(json!([slow.1["version"], slow.1["passed"], fix.1["version"]]), json!([1, true, 2]));
    assert_eq!(ada.get("/api/contests/cup/entry").await.1["current"], 2);
}

#[tokio::test]
async fn a_rush_at_the_deadline_is_all_in_the_final_even_if_its_senders_hang_up() {
    let cup = Cup::of_ctf(json!({"house": [], "final_rounds": 1})).await;
    let mut entrants = Vec::new();
    for number in 0..11 {
        entrants.push(cup.invite(&format!("entrant {number}")).await);
    }
    let hang_up = |entrant| tokio::time::timeout(Duration::from_millis(1_500), submit(entrant, SLOW));
    futures_util::future::join_all(entrants.iter().map(hang_up)).await;
    cup.organise(Method::POST, "/close", json!({})).await;
    let finalists = || {
        cup.server
            .database()
            .query_one("SELECT count(final_name) FROM entries", [], |row| row.get::<_, u32>(0))
            .unwrap()
    };
    eventually("the freeze", async || finalists() > 0).await;
    assert_eq!(finalists(), 11);
}
