//! Provisional ratings, taking results out of the ratings, and the audit.

use std::cell::Cell;

use reqwest::Method;

use crate::support::*;

/// Plays a match between `agents`, of which the first two do as `choose` says and the rest nothing. Returns its id.
async fn play(agents: &mut [Agent], join: Value, choose: impl Fn(&Value) -> Value) -> String {
    for agent in &mut *agents {
        assert_eq!(agent.send(join.clone()).await["type"], "queued");
    }
    let (two, rest) = agents.split_at_mut(2);
    let (ends, _) = tokio::join!(finish(two, choose), finish(rest, passive));
    text(&ends[0]["match_id"]).to_owned()
}

/// Gives each of its armies what `order` makes of its region and that region's neighbours.
fn with_orders(turn: &Value, order: impl Fn(&Value, &[Value]) -> Value) -> Value {
    let state = &turn["visible_state"];
    if state["phase"] != "orders" {
        return passive(turn);
    }
    let own = items(&state["map"]["regions"]).iter().filter(|at| state["units"][text(&at["id"])] == state["your_seat"]);
    json!({"action": "orders", "orders": own.map(|at| order(&at["id"], items(&at["adj"]))).collect::<Vec<_>>()})
}

async fn board(server: &Server) -> Value {
    server.api.get("/api/leaderboards/diplomacy").await.1
}

#[tokio::test]
async fn idle_accounts_rank_nobody_and_the_operator_can_take_results_out() {
    let mut server = Server::start(&[]);
    let (operator, mut agents) = (server.operator(), server.agents(6, 20).await);
    let join = json!({"type": "join", "game": "diplomacy", "stake": 10});
    let roam = |turn: &Value| {
        let year = turn["visible_state"]["year"].as_u64().unwrap() as usize;
        with_orders(turn, |unit, near| json!({"unit": unit, "type": "move", "to": near[year % near.len()]}))
    };
    let farmed = play(&mut agents[..5], join.clone(), roam).await;
    let rows = board(&server).await["standings"].clone();
    assert_eq!(items(&rows).iter().filter(|row| row["provisional"] == true).count(), 5);
    assert_eq!(server.api.get("/api/players/a0").await.1["ratings"][0]["provisional"], true);
    let other = play(&mut agents[1..], join, passive).await;
    eventually("both games to count", async || board(&server).await["games"] == 2).await;
    let balance = agents[0].balance().await;

    let (agent, game) = ("/api/operator/agents/a0/rating", format!("/api/operator/matches/{farmed}/rating"));
    for path in [agent, &game] {
        for (method, games, players) in [(Method::DELETE, 1, 5), (Method::DELETE, 1, 5), (Method::PUT, 2, 6)] {
            assert_eq!(operator.call(method, path, "").await.0, 200);
            let board = board(&server).await;
            assert_eq!((&board["games"], &board["total"]), (&json!(games), &json!(players)), "{path}");
            assert_eq!(server.api.get(&format!("/api/matches/{farmed}")).await.1["rated"], games == 2);
            let player = server.api.get("/api/players/a0").await.1;
            assert_eq!(
                (&player["delisted"], items(&player["ratings"]).len()),
                (&json!(path == agent && games == 1), games - 1)
            );
        }
    }
    operator.delete(agent).await;
    operator.delete(&format!("/api/operator/matches/{other}/rating")).await;
    server.restart();
    assert_eq!((board(&server).await["standings"].clone(), agents[0].balance().await), (json!([]), balance));
    let log = operator.get("/api/operator/actions").await.1;
    let verbs: Vec<_> =
        items(&log["actions"]).iter().filter_map(|action| text(&action["what"]).split(' ').next()).collect();
    assert_eq!(verbs, ["Unrated", "Took", "Rated", "Unrated", "Put", "Took"]);
}

#[tokio::test]
async fn only_a_finished_public_match_can_be_unrated() {
    let server = Server::start(&["--turn-deadline-ms", "600000"]);
    let (mut agents, id) = seat(server.agents(2, 0).await, json!({"game": "ctf", "options": {"max_ticks": 1}})).await;
    let unrate = async |id: &str| server.operator().delete(&format!("/api/operator/matches/{id}/rating")).await.1;
    assert_refused(&unrate(&id).await, "not_over");
    finish(&mut agents, passive).await;
    assert_refused(&unrate(&id).await, "bad_message");
    assert_refused(&unrate("m99").await, "not_found");
    assert_refused(&agents[0].api.delete(&format!("/api/operator/matches/{id}/rating")).await.1, "unauthorized");
}

#[tokio::test]
async fn the_audit_names_a_twin_at_a_paid_table_and_a_copied_bot() {
    let server = Server::start(&[]);
    let mut agents = server.agents(5, 100).await;
    let (starter, own) =
        (include_str!("../../crates/ctf/bots/starter.js"), include_str!("../../crates/diplomacy/assets/starter.js"));
    // Nobody is given this code for Capture the Flag.
    let original = format!("{own}\nmodule.exports = () => 'up';");
    let copy = original.replace("board", "b").replace("seat", "who");
    for (agent, source) in agents.iter().zip([starter, starter, &original, &copy]) {
        let (status, reply) = agent.api.call(Method::PUT, "/api/bots/mine?game=ctf", source.to_owned()).await;
        assert_eq!(status, 200, "{reply}");
    }

    let table =
        json!({"game": "diplomacy", "stake": 1, "options": {"map": "wheel", "years": 6, "negotiation_rounds": 0}});
    let join = json!({"type": "join", "stake": 1, "table": agents[1].api.post("/api/tables", table).await.1["table"]});
    let has_helped = Cell::new(false);
    // The partner attacks next to the twin's armies where it can, and the twin knows that plan.
    let serve = |turn: &Value| {
        let state = &turn["visible_state"];
        let power = |name| items(&state["powers"]).iter().find(|power| power["name"] == name).unwrap();
        let around =
            |id: &Value| items(&items(&state["map"]["regions"]).iter().find(|at| at["id"] == *id).unwrap()["adj"]);
        let (twin, partner) = (power("a0"), power("a1"));
        let is_covered = |to: &&Value| items(&twin["units"]).iter().any(|unit| around(unit).contains(to));
        let plan = |army: &Value| around(army).iter().find(is_covered);
        with_orders(turn, |unit, near| {
            let in_reach = items(&partner["units"]).iter().find(|army| plan(army).is_some_and(|to| near.contains(to)));
            let is_twin = state["your_seat"] == twin["seat"];
            has_helped.set(has_helped.get() || is_twin && in_reach.is_some());
            match (is_twin, in_reach) {
                (true, Some(army)) => json!({"unit": unit, "type": "support", "target": army, "to": plan(army)}),
                (true, None) => json!({"unit": unit, "type": "hold"}),
                (false, _) => json!({"unit": unit, "type": "move", "to": plan(unit).unwrap_or(&near[0])}),
            }
        })
    };
    // Seats are drawn at random, and the twin cannot help from all of them.
    let (mut played, mut helped_in, mut audit) = (0, Vec::new(), json!({"suspicions": []}));
    while played < 80 && !items(&audit["suspicions"]).iter().any(|found| found["kind"] == "supporting") {
        let id = json!(play(&mut agents, join.clone(), serve).await);
        helped_in.extend(has_helped.take().then_some(id));
        played += 1;
        audit = server.operator().get("/api/operator/audit").await.1;
    }
    let brief =
        |found: &Value| json!([found["game"], found["kind"], found["players"][0]["name"], found["players"][1]["name"]]);
    let found: Value =
        items(&audit["suspicions"]).iter().filter(|found| found["kind"] != "feeding").map(brief).collect();
    assert_eq!(
        found,
        json!([["ctf", "similar_source", "a2", "a3"], ["diplomacy", "supporting", "a0", "a1"]]),
        "{audit}"
    );
    let twin = items(&audit["suspicions"]).last().unwrap();
    // It names games in which the twin helped, newest first, and leaves out those that repeat another.
    let (named, mut newest_first) = (items(&twin["matches"]), helped_in.iter().rev());
    assert!(!named.is_empty() && named.iter().all(|id| newest_first.any(|helped| helped == id)), "{twin}");
    assert!(twin["players"][0]["agent_id"].is_string());
    assert!(text(&twin["evidence"]).contains("which gave 0 back"), "{twin}");
}
