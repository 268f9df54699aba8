//! Our own cost for one call: building the prompt, the HTTP exchange, reading the reply and keeping it for resuming.
//!
//! The turn is the dearest of a game, the orders of year 10 after 1,000 messages of full length. The stand-in answers at
//! once, and its own work is inside the figure. The baseline posts the same request with a bare HTTP client.

#[path = "../tests/llm/stand_in.rs"]
mod stand_in;
#[path = "../tests/llm/table.rs"]
mod table;

use std::time::{Duration, Instant};

use stand_in::{FORMATS, Reply, Request, StandIn};
// As in the binary.
use tiltyard_allocator as _;
use tiltyard_game::{Notes, Player, SeatSet};
use tiltyard_llm::{Models, Settings};

const CALLS: usize = 1_000;
const SENTENCE: &str =
    "I will support your move to Naples this year if you leave Nantes to me, and Green must be stopped. ";
const MOVE: &str =
    r#"{"notes": "Trust Blue.", "action": "orders", "orders": [{"unit": "Rhodes", "type": "move", "to": "Naples"}]}"#;

fn main() {
    let game = table::year_ten(20, &SENTENCE.repeat(3)[..280]);
    let turn = &game.turns()[0];
    let folder = tempfile::tempdir().expect("a temporary folder");
    println!(
        "| Format | Median | 99th percentile | Bare HTTP | Ratio | Prompt |\n| --- | --- | --- | --- | --- | --- |"
    );
    for format in FORMATS {
        let server =
            StandIn::saying([Reply::text(format!("<think>{}</think>\n```json\n{MOVE}\n```", SENTENCE.repeat(40)))]);
        let models =
            Models::new(Settings { unfinished_dir: Some(folder.path().to_owned()), ..table::settings(&server) });
        let mut player = table::player(models.for_game(format), table::model(format), table::AMPLE);
        player.join(&game.places(SeatSet::only(turn.seat)), &mut Notes::default()).expect("joining cannot fail");
        let (median, slow) =
            measure(|| assert!(player.answer(&[turn], &mut Notes::default()).expect("an answer")[0].is_some()));
        let request = server.requests().pop().expect("a request");
        let bare = bare_http(&server, &request);
        let (ratio, bytes) = (median.div_duration_f64(bare), request.system.len() + request.prompt.len());
        println!("| {format} | {median:.2?} | {slow:.2?} | {bare:.2?} | {ratio:.1} | {bytes} bytes |");
    }
}

fn bare_http(server: &StandIn, request: &Request) -> Duration {
    let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().expect("a runtime");
    let client = reqwest::Client::builder().no_proxy().tls_certs_only([]).build().expect("a client");
    let (url, body) = (format!("{}{}", server.url, request.path), request.body.to_string());
    let headers =
        [("content-type", "application/json"), ("authorization", "k"), ("x-api-key", "k"), ("x-goog-api-key", "k")];
    let post = async || {
        let request = headers.iter().fold(client.post(&url), |request, (name, value)| request.header(*name, *value));
        request.body(body.clone()).send().await?.error_for_status()?.bytes().await
    };
    measure(|| drop(runtime.block_on(post()).expect("a response"))).0
}

/// The median and the 99th percentile.
fn measure(mut call: impl FnMut()) -> (Duration, Duration) {
    let time = |_| {
        let started = Instant::now();
        call();
        started.elapsed()
    };
    let mut times: Vec<_> = (0..CALLS).map(time).collect();
    times.sort();
    (times[CALLS / 2], times[CALLS * 99 / 100])
}
