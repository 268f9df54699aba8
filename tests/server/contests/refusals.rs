use super::*;

#[track_caller]
fn assert_says((_, refusal): &(u16, Value), code: &str, words: &str) {
    assert_refused(refusal, code);
    assert!(text(&refusal["message"]).contains(words), "{refusal}");
}

#[tokio::test]
async fn a_contest_that_cannot_be_played_is_not_created() {
    let cup = Cup::of_ctf(json!({})).await;
    for (changes, code, words) in [
        (json!({"id": "cup"}), "name_taken", "already"),
        (json!({"id": "Spring Cup"}), "bad_message", "lower-case"),
        (json!({"game": "chess"}), "bad_message", "chess"),
        (json!({"house": ["nobody"]}), "bad_message", "squad"),
        (json!({"options": {"years": 3}}), "bad_message", "no option `years`"),
        (json!({"options": {"size": 9}}), "bad_message", "size"),
        (json!({"options": {"max_ticks": 10_001}}), "bad_message", "`max_ticks` is at most 10000"),
        (json!({"options": {"rules": "ctf-9"}}), "bad_message", "ctf-9"),
        (json!({"closes_at": "2020-01-01T00:00:00Z"}), "bad_message", "has passed"),
        (json!({"closes_at": "2999-01-01 17:00"}), "bad_message", "offset"),
        (json!({"opens_at": "2999-01-02T00:00Z", "closes_at": "2999-01-01T00:00Z"}), "bad_message", "before it opens"),
        (json!({"deadline": "2999-01-01T00:00Z"}), "bad_message", "deadline"),
        (json!({"final_rounds": 0}), "bad_message", "final_rounds"),
    ] {
        let mut new = json!({"id": "other", "game": "ctf"});
        new.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
        assert_says(&cup.server.operator().post("/api/operator/contests", new).await, code, words);
    }
    assert_eq!(items(&cup.server.api.get("/api/contests").await.1["contests"]).len(), 1);
}

#[tokio::test]
async fn an_upload_is_refused_when_it_is_early_late_or_uninvited() {
    let early = Cup::of_ctf(json!({"opens_at": "2999-01-01T00:00Z"})).await;
    assert_eq!(early.view().await["status"], "upcoming");
    assert_says(&submit(&early.invite("Ada").await, STILL).await, "forbidden", "opens at 2999");

    let cup = Cup::of_ctf(json!({"entry": "invited"})).await;
    let (ada, stranger) = (cup.enter("Ada", STILL).await, cup.server.agent("Bo", Transport::ALL[0]).await.api);
    assert_says(&submit(&stranger, STILL).await, "forbidden", "by invitation");
    cup.organise(Method::POST, "/close", json!({})).await;
    assert_says(&submit(&ada, RUSHER).await, "forbidden", "closed at");
    assert_eq!(items(&ada.get("/api/contests/cup/entry").await.1["versions"]).len(), 1);
}

#[tokio::test]
async fn an_invitation_works_once_and_a_name_keeps_its_own() {
    let cup = Cup::of_ctf(json!({"entry": "invited"})).await;
    cup.server.agent("Ada", Transport::ALL[0]).await;
    let first = cup.organise(Method::POST, "/invitations", json!({"names": ["Ada"]})).await;
    let again = cup.organise(Method::POST, "/invitations", json!({"names": ["Bo", "ADA"]})).await;
    assert_eq!(again["invitations"][1], first["invitations"][0]);
    let twice =
        cup.server.operator().post("/api/operator/contests/cup/invitations", json!({"names": ["Cy", "cy"]})).await;
    assert_says(&twice, "bad_message", "twice");

    cup.server.succeed(&["contest", "remove", "cup", "bo"]);
    assert_eq!(
        cup.server.api.get(&format!("/api/invitations/{}", text(&again["invitations"][0]["code"]))).await.0,
        404
    );

    let path = format!("/api/invitations/{}", text(&first["invitations"][0]["code"]));
    assert_eq!(cup.server.api.get(&path).await.1, json!({"contest": "cup", "name": "Ada", "used": false}));
    let mut answers = futures_util::future::join_all((0..8).map(|_| cup.server.api.post(&path, json!({})))).await;
    answers.sort_by_key(|(status, _)| *status);
    answers[1..].iter().for_each(|answer| assert_says(answer, "forbidden", "has been used"));
    let ada = cup.server.api.with_key(text(&answers[0].1["api_key"]));
    assert_eq!(
        ada.get("/api/contests/cup/entry").await.1["name"],
        "Ada",
        "another agent has that name, but no entrant"
    );
    assert_says(&cup.server.api.post("/api/invitations/none", json!({})).await, "not_found", "whole link");
}

#[tokio::test]
async fn bots_that_hang_or_hoard_and_a_flood_are_refused_and_others_go_on() {
    let cup = Cup::of_ctf(json!({"house": ["still"]})).await;
    let (hanger, hoarder, flooder) =
        (cup.invite("Hanger").await, cup.invite("Hoarder").await, cup.invite("Flooder").await);
    let hoard = "const kept = []; module.exports = () => { for (;;) kept.push(new Array(1e6).fill(1.5)); };";
    let flood = futures_util::future::join_all((0..40).map(|_| submit(&flooder, STILL)));
    let honest = async {
        cup.enter("Ada", RUSHER).await;
        cup.until_rated("Ada", 1).await
    };
    let (hung, hoarded, flood, _) =
        tokio::join!(submit(&hanger, "module.exports = () => { for (;;); };"), submit(&hoarder, hoard), flood, honest);

    for ((_, answer), kinds) in [(hung, ["timeout"].as_slice()), (hoarded, &["memory", "timeout"])] {
        let failed = items(&answer["check"]["items"]).iter().find(|item| item["passed"] == false).unwrap();
        assert!(answer["passed"] == false && kinds.contains(&text(&failed["kind"])), "{answer}");
    }
    let (stored, refused): (Vec<_>, Vec<_>) = flood.iter().partition(|(status, _)| *status == 200);
    assert!((3..20).contains(&stored.len()), "{}", stored.len());
    refused.iter().for_each(|answer| assert_says(answer, "rate_limited", "uploads"));
    assert_says(&submit(&hanger, &" ".repeat(600 << 10)).await, "too_large", "512 KiB");
    assert_eq!(row(&cup.view().await, "Hanger"), None);
}
