//! Runs the binary with every provider pointed at a stand-in, and with made-up keys in place of any real ones.

use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};

use crate::common::{Ran, Yard};
use crate::stand_in::{Reply, Request, StandIn};

const KEYS: [&str; 3] = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"];
const KEY_START: &str = "made-up-key";

pub fn command(yard: &Yard, provider: &StandIn, arguments: &str) -> Command {
    let addresses = ["openai", "anthropic", "gemini"].map(|name| format!("--llm-base-url {name}={}", provider.url));
    let mut command = yard.command(&format!("{arguments} {} --llm-base-url {}", addresses.join(" "), provider.url));
    command.envs(KEYS.map(|name| (name, format!("{KEY_START}-{name}"))));
    command
}

/// Whatever else a test is about, it fails if a key is printed or stored.
pub fn run(yard: &Yard, provider: &StandIn, arguments: &str) -> Ran {
    checked(yard, &mut command(yard, provider, arguments))
}

pub fn run_traced(yard: &Yard, provider: &StandIn, arguments: &str) -> Ran {
    checked(yard, command(yard, provider, arguments).env("TILTYARD_LOG", "trace"))
}

fn checked(yard: &Yard, command: &mut Command) -> Ran {
    let ran = Ran::from(command.output().unwrap());
    assert!(!ran.stdout.contains(KEY_START) && !ran.stderr.contains(KEY_START), "{}{}", ran.stdout, ran.stderr);
    assert_nowhere(&yard.path(""), &[KEY_START]);
    ran
}

pub fn assert_nowhere(folder: &Path, secrets: &[&str]) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_nowhere(&path, secrets);
        } else {
            let text = String::from_utf8_lossy(&std::fs::read(&path).unwrap()).into_owned();
            secrets.iter().for_each(|secret| assert!(!text.contains(secret), "{secret} is in {path:?}"));
        }
    }
}

/// Runs a command to its end, but kills it first at each of `kills`, which count its calls. Gives what the last run
/// printed, and the calls that were answered.
pub fn run_with_kills(
    yard: &Yard,
    arguments: &str,
    kills: &'static [usize],
    script: impl Fn(&Request) -> Reply + Send + Sync + 'static,
) -> (Ran, Vec<Request>) {
    let (calls, (hang, hung)) = (AtomicUsize::new(0), mpsc::channel());
    let provider = StandIn::start(move |request| match kills.contains(&calls.fetch_add(1, SeqCst)) {
        true => hang.send(()).map(|()| Reply::never()).unwrap(),
        false => script(request),
    });
    for _ in kills {
        let mut child =
            command(yard, &provider, arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        let has_hung = hung.recv_timeout(Duration::from_secs(60));
        child.kill().and_then(|()| child.wait()).unwrap();
        has_hung.unwrap();
    }
    let ran = run(yard, &provider, arguments);
    let answered = provider.requests().into_iter().enumerate().filter(|(index, _)| !kills.contains(index));
    (ran, answered.map(|(_, request)| request).collect())
}

/// Presses Ctrl-C while a command's first call is under way, and checks that it makes no other.
pub fn interrupt_first_call(yard: &Yard, arguments: &str, script: fn(&Request) -> Reply) -> StandIn {
    let (ask, asked) = mpsc::channel();
    let delay = move || Duration::from_secs(if ask.send(()).is_ok() { 2 } else { 0 });
    let provider = StandIn::start(move |request| script(request).after(delay()));
    let mut child = command(yard, &provider, arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
    asked.recv_timeout(Duration::from_secs(60)).unwrap();
    drop(asked);
    kill_process(Pid::from_child(&child), Signal::INT).unwrap();
    assert_eq!((child.wait().unwrap().code(), provider.requests().len()), (Some(130), 1));
    provider
}
