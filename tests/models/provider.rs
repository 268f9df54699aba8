//! Runs the binary with every provider pointed at a stand-in, and with made-up keys in place of any real ones.

use std::path::Path;
use std::process::Command;

use crate::common::{Ran, Yard};
use crate::stand_in::StandIn;

const KEYS: [&str; 3] = ["OPENAI_API_KEY", "ANTHROPIC_API_KEY", "GEMINI_API_KEY"];
const KEY_START: &str = "made-up-key";

fn command(yard: &Yard, provider: &StandIn, arguments: &str) -> Command {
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
    assert_no_key(&yard.path(""));
    ran
}

fn assert_no_key(folder: &Path) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            assert_no_key(&path);
        } else {
            assert!(!String::from_utf8_lossy(&std::fs::read(&path).unwrap()).contains(KEY_START), "{path:?}");
        }
    }
}
