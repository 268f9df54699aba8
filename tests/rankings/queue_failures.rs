//! Whatever is wrong with the server or a message is said, and never waited for in silence.

use std::process::Command;

use async_nats::jetstream::Context;
use base64::Engine;
use base64::prelude::BASE64_URL_SAFE_NO_PAD as BASE64;
use nkeys::KeyPair;
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};
use tiltyard_store::PackedReplay;

use crate::cluster::{Cluster, free_port};
use crate::common::{Ran, Yard, assert_says};
use crate::support::{Running, SMALL, dawdler, runner, wait_until, yard_with_bots};

const HOUSE: &str = "tournament diplomacy greedy random --years 1 --rounds 1";
const JETSTREAM: &str = "jetstream { store_dir: store }\n";

/// Both ends fail at once, with `words`.
fn both_fail(access: &str, words: &[&str]) -> [Ran; 2] {
    [HOUSE, "worker"].map(|command| Yard::new().run(&format!("{command} --nats {access}")).fails(1, words))
}

fn both_work(access: &str) {
    let yard = Yard::new();
    let _worker = Running::start(yard.command(&format!("worker --nats {access}")));
    Running::start(yard.command(&format!("{HOUSE} --nats {access}"))).finish().ok();
}

#[test]
fn no_server_at_the_address() {
    let url = format!("nats://127.0.0.1:{}", free_port());
    both_fail(&url, &["cannot connect to a NATS server", &url]);
    Yard::new().run("worker --nats http://127.0.0.1").fails(2, &["nats://HOST:PORT"]);
}

#[test]
fn jetstream_off() {
    both_fail(&Cluster::configured("").url, &["JetStream is not enabled", "nats-server -js"]);
}

#[test]
fn passwords_and_tokens() {
    let cluster = Cluster::configured(&format!("{JETSTREAM}authorization {{ user: ann, password: \"p@ss:1\" }}"));
    both_fail(&cluster.url, &["refused the credentials"]);
    for ran in both_fail(&cluster.url.replace("//", "//ann:guess@"), &["refused the credentials"]) {
        assert!(!ran.stderr.contains("guess"));
    }
    both_fail(&format!("{} --nats-creds @/bots/workload/idle.js", cluster.url), &["not a NATS credentials file"]);
    both_work(&cluster.url.replace("//", "//ann:p%40ss%3A1@"));
    both_work(&format!("{} --nats-auth ann:p@ss:1", cluster.url));

    let cluster = Cluster::configured(&format!("{JETSTREAM}authorization {{ token: sesame }}"));
    both_work(&cluster.url.replace("//", "//sesame@"));
}

/// A NATS JWT in which `issuer` makes `claims` about `subject`.
fn jwt(issuer: &KeyPair, subject: &KeyPair, mut claims: Value) -> String {
    claims["version"] = json!(2);
    let body = json!({"iss": issuer.public_key(), "sub": subject.public_key(), "iat": 1, "nats": claims});
    let parts = [json!({"typ": "JWT", "alg": "ed25519-nkey"}), body].map(|part| BASE64.encode(part.to_string()));
    let signed = parts.join(".");
    format!("{signed}.{}", BASE64.encode(issuer.sign(signed.as_bytes()).unwrap()))
}

#[test]
fn a_credentials_file() {
    let (operator, user) = (KeyPair::new_operator(), KeyPair::new_user());
    let [system, account] = [(); 2].map(|()| KeyPair::new_account());
    let limits =
        json!({"conn": -1, "subs": -1, "data": -1, "payload": -1, "disk_storage": -1, "streams": -1, "consumer": -1});
    let cluster = Cluster::configured(&format!(
        "{JETSTREAM}operator: {}\nsystem_account: {system_key}\nresolver: MEMORY\nresolver_preload {{ {system_key}: {}, {}: {} }}",
        jwt(&operator, &operator, json!({"type": "operator"})),
        jwt(&operator, &system, json!({"type": "account"})),
        account.public_key(),
        jwt(&operator, &account, json!({"type": "account", "limits": limits})),
        system_key = system.public_key(),
    ));
    both_fail(&cluster.url, &["refused the credentials"]);

    let block = |name: &str, text: String| format!("-----BEGIN {name}-----\r\n{text}\r\n------END {name}------\r\n");
    let claims = json!({"type": "user", "subs": -1, "data": -1, "payload": -1});
    let file = cluster.folder.path().join("user.creds");
    let credentials =
        block("NATS USER JWT", jwt(&account, &user, claims)) + &block("USER NKEY SEED", user.seed().unwrap());
    std::fs::write(&file, credentials).unwrap();
    both_work(&format!("{} --nats-creds {}", cluster.url, file.display()));
}

#[test]
fn tls_with_client_certificates() {
    let keys = Yard::new();
    let certify = |name: &str, flags: &str| {
        let key = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -days 2";
        let arguments = format!("{key} -subj /CN={name} -keyout {name}.key -out {name}.pem {flags}");
        let mut openssl = Command::new("openssl");
        Ran::from(openssl.args(arguments.split_whitespace()).current_dir(keys.path("")).output().unwrap()).ok();
    };
    certify("ca", "");
    certify("stranger", "");
    certify("node", "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1");
    let [ca, stranger, cert, key] =
        ["ca.pem", "stranger.pem", "node.pem", "node.key"].map(|name| keys.path(name).display().to_string());

    let tls = format!("tls {{ cert_file: '{cert}', key_file: '{key}', ca_file: '{ca}', verify: true }}");
    let cluster = Cluster::configured(&format!("{JETSTREAM}{tls}"));
    let url = cluster.url.replace("nats:", "tls:");
    both_fail(&format!("{url} --nats-ca {stranger}"), &["no TLS connection", "--nats-ca"]);
    both_fail(&format!("{url} --nats-ca {ca}"), &["no TLS connection", "--nats-cert"]);
    both_fail(&format!("{url} --nats-ca missing.pem"), &["cannot read missing.pem"]);
    both_work(&format!("{url} --nats-ca {ca} --nats-cert {cert} --nats-key {key}"));

    let plain = Cluster::start();
    both_fail(&format!("{} --nats-ca {ca}", plain.url), &["no TLS connection"]);
}

#[test]
fn a_bot_or_a_replay_over_the_message_limit() {
    let (yard, cluster) = (yard_with_bots(), Cluster::configured(&format!("{JETSTREAM}max_payload: 8192")));
    let noise = ChaCha8Rng::seed_from_u64(1).random::<[u8; 10_000]>();
    yard.write("big.js", format!("{} // {}", runner(0.0), hex::encode(noise)));
    let ran = cluster.coordinator(&yard, "tournament ctf big.js squad").finish();
    ran.fails(1, &["the bot big needs a message of", "limit of 8192", "max_payload"]);

    yard.write(
        "chatty.js",
        "module.exports = () => { console.log(...Array.from({ length: 90 }, Math.random)); return 'stay'; };",
    );
    let _worker = cluster.worker("");
    let ran =
        cluster.coordinator(&yard, &format!("tournament ctf chatty.js guard squad {SMALL} --rounds 1 --json")).finish();
    let ran =
        ran.fails(1, &["the standings lack 4 games", "chatty v guard on seed", "its replay needs", "max_payload"]);
    assert_eq!(ran.stdout.parse::<Value>().unwrap()["games"], 2);
}

#[test]
fn a_streams_own_limit_on_messages_is_named() {
    let (yard, cluster) = (yard_with_bots(), Cluster::start());
    let _worker = cluster.worker("");
    let run_with = |name: &str, max_message_size: i32| {
        let limit = |max_message_size| {
            cluster.client(async |jetstream| {
                let config = jetstream.get_stream(name).await.unwrap().cached_info().config.clone();
                jetstream
                    .update_stream(async_nats::jetstream::stream::Config { max_message_size, ..config })
                    .await
                    .unwrap()
            })
        };
        limit(max_message_size);
        let ran = cluster.coordinator(&yard, "tournament ctf guard rusher --rounds 1 --max-ticks 300").finish();
        limit(-1);
        ran.fails(1, &[name, "max_msg_size"]);
    };
    run_with("TILTYARD_JOBS", 600);
    run_with("TILTYARD_BOTS", 600);
    run_with("TILTYARD_RESULTS", 100);
    run_with("TILTYARD_RESULTS", 1100);
}

/// Starts a tournament with no worker, and takes its jobs off the queue as their subjects and bodies.
fn intercept(cluster: &Cluster, yard: &Yard, jobs: u64) -> (Running, Vec<(String, Value)>) {
    let coordinator = cluster.coordinator(yard, &format!("tournament ctf bots {SMALL} --rounds 1 --json"));
    wait_until(|| "the jobs".into(), || cluster.messages_in("TILTYARD_JOBS") == jobs);
    let read = async |jetstream: Context| {
        let (stream, mut taken) = (jetstream.get_stream("TILTYARD_JOBS").await.unwrap(), Vec::new());
        for sequence in 1..=jobs {
            let job = stream.get_raw_message(sequence).await.unwrap();
            taken.push((job.subject.to_string(), serde_json::from_slice(&job.payload).unwrap()));
        }
        taken
    };
    (coordinator, cluster.client(read))
}

fn publish(cluster: &Cluster, subject: String, body: Vec<u8>) {
    cluster.client(async |jetstream| jetstream.publish(subject, body.into()).await.unwrap().await.unwrap());
}

#[test]
fn a_malformed_job_is_set_aside_and_the_worker_goes_on() {
    let (yard, cluster) = (yard_with_bots(), Cluster::start());
    let (coordinator, jobs) = intercept(&cluster, &yard, 6);
    let (subject, job) = &jobs[0];
    let altered = |pointer: &str, value: Value| {
        let mut job = job.clone();
        *job.pointer_mut(pointer).unwrap() = value;
        job.to_string()
    };
    let cases = [
        ("{not json".to_owned(), "the job is malformed"),
        (altered("/seats/0/1", json!({"exec": "true"})), "unknown variant `exec`"),
        (altered("/seats/0/1/bot/hash", json!("0".repeat(64))), "is not on the server"),
        (altered("/seats/0/1/bot/hash", json!(">")), "is not named by a SHA-256"),
        (altered("/game", json!("chess")), "no game called"),
        (altered("/options/width", json!(4)), "odd"),
    ];
    let queue = subject.rsplitn(3, '.').last().unwrap();
    for (number, (body, _)) in cases.iter().enumerate() {
        publish(&cluster, format!("{queue}.other.{number}"), body.clone().into_bytes());
    }
    let mut worker = cluster.worker("");
    cases.iter().for_each(|(_, words)| worker.wait_to_say(words));
    assert_eq!(coordinator.finish().json()["games"], 6);
}

#[test]
fn a_game_whose_bot_the_server_lacks_is_set_aside_only_on_its_last_try() {
    let (yard, cluster) = (yard_with_bots(), Cluster::start());
    let (coordinator, jobs) = intercept(&cluster, &yard, 6);
    drop(coordinator);
    cluster.client(async |jetstream| {
        jetstream.delete_stream("TILTYARD_BOTS").await.unwrap();
        let stream = jetstream.get_stream("TILTYARD_JOBS").await.unwrap();
        for sequence in 2..=jobs.len() as u64 {
            stream.delete_message(sequence).await.unwrap();
        }
    });
    let mut worker = cluster.worker("");
    for words in ["is not on the server", "handing back", "setting aside"] {
        worker.wait_to_say(words);
    }
    cluster.wait_for_deliveries(|all, _| {
        assert_eq!(all, 4);
        true
    });
}

#[test]
fn a_replay_that_does_not_verify_is_not_counted() {
    let (yard, cluster) = (yard_with_bots(), Cluster::start());
    yard.run(&format!("tournament ctf bots {SMALL} --rounds 1 --jobs 1 --data local")).ok();
    let replay = |game: u32| yard.run(&format!("history replay {game} --data local")).json();
    let mut forged = replay(2);
    forged["ending"]["outcome"]["placings"][0]["rank"] = json!(9);

    let (coordinator, jobs) = intercept(&cluster, &yard, 6);
    let pack = |replay: Value| PackedReplay::pack(replay.to_string().as_bytes()).as_bytes().to_vec();
    let results = [pack(replay(3)), pack(forged), b"junk".to_vec(), pack(replay(4)), pack(replay(5)), pack(replay(6))];
    for ((subject, _), body) in jobs.iter().zip(results) {
        publish(&cluster, format!("tiltyard.results.{}", subject.splitn(4, '.').last().unwrap()), body);
    }
    let ran = coordinator.finish().fails(1, &["lack 3 games", "it is of another game", "outcome", "is not a replay"]);
    assert_eq!(ran.stdout.parse::<Value>().unwrap()["games"], 3);
}

#[test]
fn a_game_whose_result_came_before_the_run_reached_it_is_sent_at_once() {
    let (yard, cluster) = (Yard::new(), Cluster::start());
    let command = "tournament diplomacy greedy random --years 1 --schedule adaptive --rounds 8 --json";
    let killed = cluster.coordinator(&yard, command);
    wait_until(|| "the jobs".into(), || cluster.messages_in("TILTYARD_JOBS") > 0);
    drop(killed);
    let first_job =
        cluster.client(async |jetstream| jetstream.get_stream("TILTYARD_JOBS").await.unwrap().get_raw_message(1).await);
    let subject = first_job.unwrap().subject.to_string();
    // The last game, which is planned only once the others have their results.
    publish(&cluster, format!("tiltyard.results.{}.39", subject.split('.').nth(3).unwrap()), b"early".to_vec());

    let _worker = cluster.worker("");
    let ran = cluster.coordinator(&yard, command).finish();
    assert!(!ran.stderr.contains("sending again"), "{}", ran.stderr);
    assert_eq!(ran.json()["games"], 40);
}

#[test]
fn games_that_keep_killing_workers_are_set_aside_and_named() {
    let (yard, cluster) = (Yard::new(), Cluster::start());
    yard.write("slow.js", dawdler(100));
    let coordinator = cluster.coordinator(&yard, "tournament ctf slow.js guard --size 1 --rounds 1 --lease 2 --json");
    // Both games share a worker for two tries, and then each has one to itself.
    for (handed_out, workers) in [(2, 1), (4, 1), (6, 2), (8, 2)] {
        let _doomed: Vec<_> =
            (0..workers).map(|_| cluster.worker(if workers == 1 { "--jobs 2" } else { "--jobs 1" })).collect();
        cluster.wait_for_deliveries(|all, _| all >= handed_out);
    }
    let _survivor = cluster.worker("--name last");
    let ran = coordinator.finish().fails(1, &["guard v slow on seed", "slow v guard on seed", "4 workers took it"]);
    assert_says(&ran.stdout, &[r#""games":0"#, r#""set_aside":[{"game":"#]);
}
