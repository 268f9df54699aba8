//! `submit`: an entrant's upload to a contest.

use std::path::PathBuf;

use serde_json::json;
use tiltyard_client::{Arena, Credentials, Entrant};
use tiltyard_game::{files, json};
use tiltyard_players::{Bot, Check, Language};

use crate::context::Context;
use crate::failure::{fail_if, wrong_call};

#[derive(clap::Args)]
#[command(after_help = "Your key is kept under --data, so only the first upload needs your link or your name.")]
pub struct Args {
    /// The arena's address, or the whole link that you were given
    url: String,
    /// The contest's id
    contest: String,
    /// A .js or .py file
    file: PathBuf,
    /// Enter a contest that is open to all under this name
    #[arg(long)]
    name: Option<String>,
    /// The code of your invitation, if URL does not hold it
    #[arg(long, value_name = "CODE", conflicts_with = "name")]
    invitation: Option<String>,
    /// Upload as the agent that has this key
    #[arg(long, env = "TILTYARD_API_KEY", hide_env_values = true)]
    key: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    // Read here and not by clap, whose error would repeat a key in the link.
    let (page, fragment) = args.url.trim().split_once('#').unwrap_or((&args.url, ""));
    let arena: Arena = page.split_once("/contests/").map_or(page, |(arena, _)| arena).parse().map_err(wrong_call)?;
    let not_a_bot = || wrong_call(format!("{} is not a .js or .py file", args.file.display()));
    let language = Language::of_file(&args.file).ok_or_else(not_a_bot)?;
    let source = files::read_bytes(&args.file, Bot::MAX_BYTES)?;

    let invitation = args.invitation.as_deref().or(fragment.strip_prefix("invitation="));
    let credentials = match (invitation, fragment.strip_prefix("entrant="), &args.name, &args.key) {
        (Some(code), ..) => Credentials::Invitation(code),
        (_, Some(key), ..) => Credentials::Link(key),
        (_, _, Some(name), _) => Credentials::Name(name),
        (.., Some(key)) => Credentials::Key(key),
        _ => Credentials::Kept,
    };
    let entrant = Entrant::find(&arena, &args.contest, credentials, &context.data_dir().join("keys"))?;
    if entrant.is_new {
        tracing::info!("Keep this link to yourself. It opens your entry in a browser: {}", entrant.link());
    }
    let answer = entrant.submit(&language.to_string(), source)?;
    let check: Check = json::from_value(&answer["check"])?;
    let version = answer["version"].as_u64().unwrap_or_default();
    match (args.json, check.passed()) {
        (true, _) => say!("{}", json!(answer)),
        (false, true) => say!("{check}\n\nVersion {version} now plays. Follow it at {}", entrant.page()),
        (false, false) => {
            say!("{check}\n\nVersion {version} did not pass, so it does not play. An earlier one that did still does.")
        }
    }
    fail_if(!check.passed())
}
