//! Tournaments over a real NATS server give the standings of a local run, whatever is killed on the way.

use rustix::process::Signal;
use serde_json::{Value, json};

use crate::cluster::Cluster;
use crate::common::{Yard, assert_says};
use crate::support::{Running, SMALL, dawdler, stored, wait_for_games, wait_until, yard_with_bots};

fn locally(yard: &Yard, command: &str) -> Value {
    yard.run(&format!("{command} --data local")).json()
}

#[test]
fn a_killed_worker_server_and_coordinator_lose_nothing() {
    let (yard, mut cluster) = (yard_with_bots(), Cluster::start());
    let command = format!("tournament ctf bots {SMALL} --rounds 25 --json");
    let remote = format!("{command} --lease 2");
    let (mut coordinator, doomed) = (cluster.coordinator(&yard, &remote), cluster.worker("--jobs 2"));
    wait_for_games(&yard, 5);
    // Frozen first, so that it is sure to die with a game in hand.
    doomed.signal(Signal::STOP);
    cluster.wait_for_deliveries(|_, in_hand| in_hand > 0);
    drop(doomed);

    let _worker = cluster.worker("--jobs 1");
    wait_for_games(&yard, stored(&yard, "games") + 5);
    cluster.kill_server();
    coordinator.wait_to_say("lost the NATS server");
    cluster.start_server();
    wait_for_games(&yard, stored(&yard, "games") + 5);
    drop(coordinator);

    let kept = stored(&yard, "games");
    let output = cluster.coordinator(&yard, &remote).finish().json();
    assert_eq!(output["standings"], locally(&yard, &command)["standings"]);
    assert_eq!(json!([output["games"], output["played"], stored(&yard, "replays")]), json!([150, 150 - kept, 150]));
    assert!(kept < 150, "the coordinator was killed before the end");
}

#[test]
fn parameters_reach_the_workers() {
    let (yard, cluster) = (Yard::new(), Cluster::start());
    yard.write("picky.js", "module.exports = () => params.way;");
    let _worker = cluster.worker("--jobs 1");
    let command = format!("tournament ctf picky.js@way=up picky.js@way=nowhere {SMALL} --rounds 1 --json");
    let standings = &cluster.coordinator(&yard, &command).finish().json()["standings"];
    assert_eq!(json!([standings[0]["name"], standings[0]["faults"]]), json!(["picky@way=up", 0]));
    assert_ne!(standings[1]["faults"], 0);
}

#[test]
fn python_bots_go_only_to_workers_that_have_the_same_python() {
    let (yard, cluster) = (Yard::new(), Cluster::start());
    yard.run("bot new mine.py").ok();
    let command = format!("tournament ctf mine.py guard {SMALL} --rounds 2 --runtime quickjs --json");
    let mut lacking = yard.command(&format!("worker --nats {} --runtime quickjs", cluster.url));
    lacking.env("PATH", yard.path("empty"));
    let _lacking = Running::start(lacking);
    let mut coordinator = cluster.coordinator(&yard, &command);
    coordinator.wait_to_say("there is no `python3` on PATH");
    let worker = cluster.worker("--jobs 1 --runtime quickjs");
    assert_eq!(coordinator.finish().json()["standings"], locally(&yard, &command)["standings"]);
    worker.interrupt().fails(0, &["4 games"]);
}

#[test]
fn a_game_longer_than_the_lease_is_played_once() {
    let (yard, cluster) = (Yard::new(), Cluster::start());
    yard.write("slow.js", dawdler(100));
    let workers = [cluster.worker("--jobs 2"), cluster.worker("--jobs 2")];
    // Forty moves of a tenth of a second are twice the lease, and there are idle slots to take the games again.
    cluster.coordinator(&yard, &format!("tournament ctf slow.js guard {SMALL} --rounds 1 --lease 2")).finish().ok();
    cluster.wait_for_deliveries(|all, _| {
        assert_eq!(all, 2);
        true
    });
    for worker in workers {
        worker.interrupt().fails(0, &["Stopped after"]);
    }
}

#[test]
fn a_restarted_coordinator_takes_the_results_that_came_meanwhile() {
    let (yard, cluster) = (yard_with_bots(), Cluster::start());
    let command = format!("tournament ctf bots {SMALL} --rounds 1 --json");
    let mut coordinator = cluster.coordinator(&yard, &command);
    coordinator.wait_to_say("no workers can take these games; waiting for `tiltyard worker --nats nats://127.0.0.1:");
    drop(coordinator);

    let worker = cluster.worker("");
    wait_until(|| "six results".into(), || cluster.messages_in("TILTYARD_RESULTS") == 6);
    assert_eq!(cluster.coordinator(&yard, &command).finish().json()["games"], 6);
    worker.interrupt().fails(0, &["Stopped after 6 games"]);
}

#[test]
fn a_server_that_lost_its_data_is_sent_the_games_again() {
    let (yard, mut cluster) = (yard_with_bots(), Cluster::start());
    // Frozen, so that the games cannot all be played before they are lost.
    let worker = cluster.worker("--jobs 1");
    worker.signal(Signal::STOP);
    let coordinator = cluster.coordinator(&yard, &format!("tournament ctf bots {SMALL} --rounds 8 --json"));
    wait_until(|| "the jobs".into(), || cluster.messages_in("TILTYARD_JOBS") > 0);
    cluster.kill_server();
    std::fs::remove_dir_all(cluster.folder.path().join("store")).unwrap();
    cluster.start_server();
    worker.signal(Signal::CONT);
    let ran = coordinator.finish();
    assert_says(&ran.stderr, &["sending again"]);
    assert_eq!(ran.json()["games"], 48);
}

#[test]
fn a_tournament_that_leaves_takes_only_its_own_games() {
    let (yard, cluster) = (Yard::new(), Cluster::start());
    let command = "tournament diplomacy greedy random --years 1 --rounds 1";
    let [leaving, staying] = [1, 2].map(|seed| cluster.coordinator(&yard, &format!("{command} --seed {seed}")));
    wait_until(|| "ten jobs".into(), || cluster.messages_in("TILTYARD_JOBS") == 10);
    leaving.interrupt().fails(130, &[]);
    let worker = cluster.worker("");
    assert!(!staying.finish().fails(0, &[]).stderr.contains("sending again"));
    worker.interrupt().fails(0, &["Stopped after 5 games"]);
}

#[test]
fn tournaments_and_comparisons_share_workers_and_leave_nothing_behind() {
    let (yard, cluster) = (yard_with_bots(), Cluster::start());
    let _workers = [cluster.worker("--jobs 1"), cluster.worker("--jobs 1")];
    let commands = [
        format!("tournament ctf bots squad {SMALL} --rounds 1 --json"),
        format!("compare ctf bots/ada.js bots/cy.js {SMALL} --margin 300 --json"),
        "tournament diplomacy greedy random --years 2 --rounds 1 --json".to_owned(),
    ];
    let running = commands.each_ref().map(|command| cluster.coordinator(&yard, command));
    for (command, coordinator) in commands.iter().zip(running) {
        let (remote, local) = (coordinator.finish().json(), locally(&yard, command));
        assert_eq!((&remote["standings"], &remote["sentence"]), (&local["standings"], &local["sentence"]));
    }
    assert_eq!(cluster.messages_in("TILTYARD_JOBS"), 0);
}

#[test]
fn ctrl_c_hands_a_workers_games_back_and_withdraws_a_coordinators() {
    let (yard, cluster) = (Yard::new(), Cluster::start());
    yard.write("slow.js", dawdler(100));
    let coordinator = cluster.coordinator(&yard, "tournament ctf slow.js guard --size 1 --rounds 1 --lease 3600");
    // More often than a game may lose its worker.
    for restart in 1..=6 {
        let worker = cluster.worker("--jobs 2");
        cluster.wait_for_deliveries(|all, _| all >= 2 * restart);
        worker.interrupt().fails(0, &["Stopped after 0 games"]);
    }
    assert_eq!((coordinator.stderr().contains("set aside"), cluster.messages_in("TILTYARD_JOBS")), (false, 2));

    assert_says(&coordinator.interrupt().fails(130, &["interrupted"]).stdout, &["0 of 2 games"]);
    assert_eq!(cluster.messages_in("TILTYARD_JOBS"), 0);
}

#[test]
fn a_worker_looks_ahead_only_after_a_quick_game_and_hands_that_one_back_too() {
    let (yard, cluster) = (Yard::new(), Cluster::start());
    yard.write("slow.js", dawdler(100));
    let worker = cluster.worker("--jobs 1");
    cluster.coordinator(&yard, "tournament ctf rusher guard --size 1 --max-ticks 1 --rounds 1").finish().ok();
    let command = "tournament ctf slow.js guard --size 1 --rounds 2 --lease 3600";
    let _coordinator = cluster.coordinator(&yard, command);
    cluster.wait_for_deliveries(|all, in_hand| (all, in_hand) == (4, 2));
    worker.interrupt().fails(0, &["Stopped after 2 games"]);
    cluster.wait_for_deliveries(|_, in_hand| in_hand == 0);
    assert_eq!(cluster.messages_in("TILTYARD_JOBS"), 4);

    let newcomer = cluster.worker("--jobs 1");
    cluster.wait_for_deliveries(|_, in_hand| in_hand > 0);
    newcomer.interrupt().fails(0, &["Stopped after 0 games"]);
    cluster.wait_for_deliveries(|all, in_hand| (all, in_hand) == (5, 0));
}

#[test]
fn a_worker_of_another_runtime_takes_no_games_and_says_why() {
    let (yard, cluster) = (yard_with_bots(), Cluster::start());
    let mut misfit = cluster.worker("--runtime quickjs --name old-box");
    let mut coordinator = cluster.coordinator(&yard, &format!("tournament ctf bots {SMALL} --rounds 1 --runtime node"));
    misfit.wait_to_say("taking no games from a tournament: the runtime is quickjs");
    coordinator.wait_to_say("worker old-box takes no games: the runtime is quickjs");
    coordinator.wait_to_say("no workers can take these games");

    let _fit = cluster.worker("--runtime node");
    coordinator.finish().ok();
    misfit.interrupt().fails(0, &["Stopped after 0 games"]);
}

#[test]
fn workers_play_a_contests_ladder_and_its_final() {
    let (yard, cluster) = (yard_with_bots(), Cluster::start());
    yard.run(&format!("contest create cup {SMALL} --house still --final-rounds 2")).ok();
    let server = cluster.coordinator(&yard, "serve --listen 127.0.0.1:0");
    wait_until(|| server.stderr(), || server.stdout().contains("operator"));
    let url = server.stdout().split_whitespace().nth(2).unwrap().to_owned();
    let show = || yard.run("contest show cup --json").json();
    let wait_for_rows =
        |count| wait_until(|| server.stderr(), || show()["standings"].as_array().unwrap().len() == count);

    yard.write("ada.js", crate::support::runner(0.1));
    yard.run(&format!("submit {url} cup ada.js --name Ada")).ok();
    cluster.wait_for_deliveries(|all, _| all == 0);
    assert_eq!(stored(&yard, "games"), 0, "the server plays none itself");
    let _worker = cluster.worker("--jobs 2");
    wait_for_rows(2);
    yard.write("bo.py", "move = lambda state: 'stay'");
    yard.run(&format!("submit {url} cup bo.py --name Bo")).ok();
    wait_for_rows(3);

    yard.run("contest close cup").ok();
    wait_until(|| server.stderr(), || show()["status"] == "over");
    assert_eq!((&show()["games"], &show()["standings"][0]["name"]), (&json!(12), &json!("Ada")));
}
