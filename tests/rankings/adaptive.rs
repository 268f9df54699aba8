//! `--schedule adaptive` and `--top`, on real games.

use serde_json::json;

use crate::cluster::Cluster;
use crate::common::{Yard, assert_says};
use crate::support::{LOSER, Running, SMALL, column, runner, stored, wait_for_games, yard_with_bots};

#[test]
fn jobs_workers_and_a_kill_change_nothing() {
    let (yard, cluster) = (yard_with_bots(), Cluster::start());
    yard.write("bots/twin.js", runner(0.21));
    let command = format!("tournament ctf bots {SMALL} --schedule adaptive --max-games 201 --json");
    let alone = yard.run(&format!("{command} --jobs 1 --data alone")).json();
    assert_eq!(json!([alone["games"], alone["settled"], alone["finished"]]), json!([200, false, true]));
    let games = |name| crate::support::row(&alone, name)["games"].as_u64().unwrap();
    assert!(games("twin") > 2 * games("cy"), "{}", alone["standings"]);

    let killed = Running::start(yard.command(&format!("{command} --jobs 4")));
    wait_for_games(&yard, 30);
    drop(killed);
    let (kept, _worker) = (stored(&yard, "games"), cluster.worker("--jobs 2"));
    let resumed = cluster.coordinator(&yard, &command).finish().json();
    assert_eq!((&resumed["standings"], &resumed["played"]), (&alone["standings"], &json!(200 - kept)));

    let longer = yard.run(&command.replace("201", "240")).json();
    assert_eq!((&longer["games"], &longer["played"]), (&json!(240), &json!(40)));
}

#[test]
fn it_stops_once_the_best_is_known_and_says_so_again() {
    let yard = Yard::new();
    yard.write("bots/ada.js", runner(0.1));
    ["bob", "cy", "di"].iter().for_each(|name| yard.write(&format!("bots/{name}.js"), LOSER));
    let command = format!("tournament ctf bots {SMALL} --top 1 --max-games 500");
    let output = yard.run(&format!("{command} --json")).json();
    assert!(output["settled"] == true && output["games"].as_u64() < Some(100), "{output}");
    assert_eq!(column(&output, "name")[0], "ada");
    assert_says(&yard.run(&command).ok(), &["adaptive schedule", "Who is best is settled after"]);
    assert_eq!(json!(stored(&yard, "games")), output["games"]);
}

#[test]
fn tables_of_five_are_chosen_too() {
    let entrants = "a=greedy b=greedy c=random d=random e=random f=still --baseline --years 3 --negotiation-rounds 0";
    for entrants in [entrants, "greedy random --years 3"] {
        let output = Yard::new()
            .run(&format!("tournament diplomacy {entrants} --schedule adaptive --max-games 60 --json"))
            .json();
        assert!(
            output["finished"] == true && column(&output, "games").iter().all(|games| games.as_u64() > Some(0)),
            "{output}"
        );
    }
}

#[test]
fn flags_that_do_not_fit_are_refused() {
    for (flags, words) in [
        ("--max-games 50", "need --schedule adaptive"),
        ("--schedule round-robin --top 1", "need --schedule adaptive"),
        ("--schedule adaptive --gauntlet ada", "leave out --gauntlet"),
        ("--top 3", "needs more than 3 entrants"),
        ("--top 1 --max-games 3", "the least is 4"),
    ] {
        yard_with_bots().run(&format!("tournament ctf bots {flags}")).fails(2, &[words]);
    }
}
