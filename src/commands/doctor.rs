//! `tiltyard doctor`.

use std::path::Path;

use serde_json::json;
use tiltyard_game::text;
use tiltyard_players::Roster;
use tiltyard_sandbox::{Finding, Language, Report};
use tiltyard_store::Store;

use crate::context::Context;
use crate::failure::fail_if;
use crate::game_flags::SandboxFlags;

#[derive(clap::Args)]
#[command(after_help = "It exits with 1 if something cannot work, and with 0 if there are only warnings.")]
pub struct Args {
    /// Print JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    sandbox: SandboxFlags,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    let host = context.host(&args.sandbox, None);
    let files = [store(&context.data_dir()), roster(context.roster_path())];
    let Report { mut findings, can_play, .. } = host.sandbox().report(Language::JavaScript);
    let is_broken = !can_play || files.iter().any(|finding| !finding.ok);
    findings.extend(host.sandbox().report(Language::Python).findings.into_iter().chain(files));
    if args.json {
        say!("{}", json!({"version": env!("CARGO_PKG_VERSION"), "findings": findings}));
        return fail_if(is_broken);
    }
    say!("Tiltyard {} on {} {}", env!("CARGO_PKG_VERSION"), std::env::consts::OS, std::env::consts::ARCH);
    for Finding { topic, ok, detail, advice } in &findings {
        say!("{:<4} {topic:<12} {}", if *ok { "ok" } else { "!!" }, text::printable(detail));
        advice.iter().for_each(|advice| say!("{:<17} {advice}.", ""));
    }
    fail_if(is_broken)
}

fn finding(topic: &'static str, found: anyhow::Result<String>, advice: &str) -> Finding {
    match found {
        Ok(detail) => Finding { topic, ok: true, detail, advice: None },
        Err(error) => Finding { topic, ok: false, detail: format!("{error:#}"), advice: Some(advice.into()) },
    }
}

fn store(folder: &Path) -> Finding {
    let found = Store::open(folder).map(|store| format!("{} opens, and its schema is current", store.path().display()));
    finding(
        "store",
        found.map_err(Into::into),
        "Restore a backup with `tiltyard restore`, or choose another folder with --data",
    )
}

fn roster(path: &Path) -> Finding {
    let found = Roster::load_or_empty(path).and_then(|roster| {
        roster.entries().iter().try_for_each(|entry| roster.entrant(entry).map(drop))?;
        Ok(match path.exists() {
            true => format!("{} lists {}", path.display(), text::counted(roster.entries().len(), "bot")),
            false => format!("there is no {}; `tiltyard bot add` starts one", path.display()),
        })
    });
    finding("roster", found.map_err(Into::into), "`tiltyard bot list` names every entry that is wrong")
}
