//! `contest`: the organiser's side. It works on the store, whether or not a server is running.

mod create;
mod show;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Context as _;
use serde_json::json;
use tiltyard_client::Arena;
use tiltyard_contest::{
    CLASS_LIST_BYTES, Contest, Error, Export, KEPT_REPLAYS, Part, Time, invitations_csv, read_class_list,
};
use tiltyard_game::files;
use tiltyard_game::text::{counted, printable};
use tiltyard_store::{Claim, Store, Writer};

use crate::context::Context;
use crate::failure::wrong_call;
use crate::output;

/// Where `tiltyard serve` listens unless it is told otherwise.
const USUAL_ORIGIN: &str = "http://127.0.0.1:7878";

#[derive(clap::Args)]
#[command(after_help = "A contest's games are played by `tiltyard serve` on the same data folder.")]
pub struct Args {
    #[command(subcommand)]
    action: Action,

    /// Print JSON
    #[arg(long, global = true)]
    json: bool,

    /// The address that entrants reach the server at, for links [default: that of the server that last ran]
    #[arg(long, global = true)]
    url: Option<Arena>,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Create a contest
    Create(Box<create::Args>),
    /// Print one link for each entrant, as CSV. A name that has a link keeps it
    Invite {
        contest: String,
        /// Names, or class lists that end in .csv, .tsv or .txt [default: list those who are invited]
        #[arg(value_name = "NAME|FILE")]
        names: Vec<String>,
        /// The heading of the class list's column of names
        #[arg(long, value_name = "HEADING")]
        column: Option<String>,
    },
    /// Show a contest's standings, entrants and log, or list the contests
    Show { contest: Option<String> },
    /// Move the deadline
    Extend {
        contest: String,
        /// With its offset, as in 2030-01-31T17:00+01:00
        closes_at: Time,
    },
    /// Freeze the entries now, and have the server play the final
    Close { contest: String },
    /// Give an entrant another name
    Rename { contest: String, entrant: String, name: String },
    /// Take an entrant out, so that its games count for nobody, or withdraw an unused invitation
    Remove {
        contest: String,
        /// Its name or agent id
        entrant: String,
        /// Put it back
        #[arg(long)]
        undo: bool,
    },
    /// Stop a finished game from counting
    Void {
        contest: String,
        game: i64,
        /// Everyone who sees the game sees this
        #[arg(long)]
        reason: Option<String>,
    },
    /// List suspicious pairs of entrants, with the evidence
    Audit { contest: String },
    /// Write results.csv, the sources and a static site into a new folder
    Export {
        contest: String,
        /// [default: the contest's id]
        folder: Option<PathBuf>,
        /// The most replays that the site has
        #[arg(long, value_name = "N", default_value_t = Export::USUAL_REPLAYS)]
        replays: usize,
    },
    /// Delete the ladder's older replays. Every result stays, and so do the final's replays
    Prune {
        contest: String,
        /// How many of each entrant's latest replays stay
        #[arg(long, value_name = "N", default_value_t = KEPT_REPLAYS)]
        keep: u32,
    },
}

/// The store, open for an organiser.
struct Desk {
    store: Store,
    writer: Writer,
    origin: String,
    json: bool,
}

pub fn run(Args { action, json, url }: Args, context: &Context) -> anyhow::Result<()> {
    if !matches!(action, Action::Create(_)) {
        context.existing_store()?;
    }
    let store = Store::open(&context.data_dir())?;
    let origin = url.map(|url| url.to_string()).or(store.origin()?).unwrap_or_else(|| USUAL_ORIGIN.into());
    let desk = Desk { writer: Writer::start(store.try_clone()?, |_| ())?, store, origin, json };
    desk.act(action, context).map_err(|error| match error.downcast_ref() {
        Some(Error::Invalid(_)) => wrong_call(error),
        _ => error,
    })
}

impl Desk {
    fn act(&self, action: Action, context: &Context) -> anyhow::Result<()> {
        let Self { store, writer, .. } = self;
        let load = |id: &str| Contest::load(store, id);
        let done = match action {
            Action::Create(args) => return create::run(*args, self),
            Action::Invite { contest, names, column } => {
                return self.invite(&load(&contest)?, &names, column.as_deref());
            }
            Action::Show { contest: None } => return show::list(self),
            Action::Show { contest: Some(contest) } => return show::contest(&load(&contest)?, self),
            Action::Audit { contest } => return show::audit(&load(&contest)?, self),
            Action::Extend { contest, closes_at } => {
                load(&contest)?.move_deadline(writer, closes_at)?;
                format!("{contest} now closes at {closes_at}.")
            }
            Action::Close { contest } => {
                load(&contest)?.close(writer)?;
                format!(
                    "{contest} is closed. The server plays its final, and `tiltyard contest show {contest}` has the result."
                )
            }
            Action::Rename { contest, entrant, name } => {
                load(&contest)?.rename(writer, &entrant, &name)?;
                format!("{entrant} is now {name}.")
            }
            Action::Remove { contest, entrant, undo: false }
                if load(&contest)?.withdraw_invitation(writer, &entrant)? =>
            {
                format!("The invitation of {entrant} is withdrawn.")
            }
            Action::Remove { contest, entrant, undo } => match load(&contest)?.set_removed(writer, &entrant, !undo)? {
                name if undo => format!("{name} is back in, and its games count again."),
                name => format!("{name} is removed, and its games no longer count. `--undo` puts it back."),
            },
            Action::Void { contest, game, reason } => {
                load(&contest)?.void(store, writer, game, reason.as_deref())?;
                format!("Game {game} is void.")
            }
            Action::Export { contest, folder, replays } => {
                let folder = folder.unwrap_or_else(|| contest.as_str().into());
                export(&Export::new(&load(&contest)?, store, replays)?, &folder)?;
                format!(
                    "Wrote the results, the sources and the site into {}. Only site/ is for the public.",
                    folder.display()
                )
            }
            Action::Prune { contest, keep } => {
                let pruned = counted(load(&contest)?.prune_and_log(store, writer, keep)?, "replay");
                match Claim::take(&context.data_dir()) {
                    Ok(_no_server) => store.shrink().map(|()| format!("Deleted {pruned}, and shrank the store."))?,
                    Err(_) => format!(
                        "Deleted {pruned}. New games use that room; the file shrinks if you prune with no server running."
                    ),
                }
            }
        };
        if self.json {
            say!("{}", json!({"done": done}))
        } else {
            say!("{}", printable(&done))
        }
        Ok(())
    }

    fn invite(&self, contest: &Contest, words: &[String], column: Option<&str>) -> anyhow::Result<()> {
        let mut names = Vec::new();
        for word in words {
            let extension = Path::new(word).extension().unwrap_or_default().to_ascii_lowercase();
            if ["csv", "tsv", "txt", "xls", "xlsx", "ods"].iter().any(|known| extension == *known) {
                let file = files::read_bytes(word.as_ref(), CLASS_LIST_BYTES as u64)?;
                names.extend(read_class_list(&file, column).map_err(|error| anyhow::anyhow!("{word}: {error}"))?);
            } else {
                names.push(word.clone());
            }
        }
        let invitations = match words {
            [] => contest.invitations(&self.store, &self.origin)?,
            _ => contest.invite(&self.store, &self.writer, &names, &self.origin)?,
        };
        match self.json {
            true => say!("{}", json!({"invitations": invitations})),
            false => output::write(format_args!("{}", String::from_utf8_lossy(&invitations_csv(&invitations)))),
        }
        Ok(())
    }
}

/// Into an empty folder only, since an earlier export may have been marked by hand.
fn export(export: &Export, folder: &Path) -> anyhow::Result<()> {
    if fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_some()) {
        return Err(wrong_call(format!("{} is not empty; name a new folder", folder.display())));
    }
    let mut save = |path: &str, body: &[u8]| {
        let path = folder.join(path);
        fs::create_dir_all(files::folder_of(&path)).and_then(|()| fs::write(path, body))
    };
    let written =
        [Part::Results, Part::Sources, Part::Site].into_iter().try_for_each(|part| export.write(part, &mut save));
    written.with_context(|| format!("cannot export into {}", folder.display()))
}
