//! `tiltyard replay`.

pub mod story;

use std::path::{Path, PathBuf};

use anyhow::Context as _;
use tiltyard_catalog::Error;
use tiltyard_game::{SeatRecord, json, text};

use super::replay_export;
use crate::context::Context;
use crate::failure::{fail_if, wrong_call};
use crate::input::Input;
use crate::output;

#[derive(clap::Args)]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Subcommand)]
enum Action {
    /// Play replays again, and name the first step that differs
    Verify {
        /// [default: standard input]
        #[arg(value_name = "FILE")]
        files: Vec<PathBuf>,
    },
    /// Tell the story of a game, with its faults and logs
    Show {
        /// [default: standard input]
        file: Option<PathBuf>,
        /// Leave out the players' logs
        #[arg(long)]
        no_logs: bool,
        /// Print the players, the events, the faults, the logs and the ending as JSON
        #[arg(long)]
        json: bool,
    },
    /// Print exactly what a seat was given
    State {
        /// [default: standard input]
        file: Option<PathBuf>,
        /// The tick in Capture the Flag, or the turn_id in Diplomacy
        #[arg(long, value_name = "N")]
        at: usize,
        /// The seat: w1 to e4, or 0 to 4
        #[arg(long, value_name = "ID")]
        seat: String,
        /// Print the state inside its turn, with turn_id and legal_actions, as a Diplomacy bot or a program reads it
        #[arg(long)]
        turn: bool,
    },
    /// Write a replay as one HTML file that works offline, or as an animated GIF
    Export(replay_export::Args),
}

pub fn run(args: Args, context: &Context) -> anyhow::Result<()> {
    match args.action {
        Action::Verify { files } if files.is_empty() => verify(Path::new("-")),
        Action::Verify { files } => {
            let errors = files.iter().filter_map(|file| verify(file).err());
            fail_if(errors.inspect(|error| output::tell(&format!("error: {error:#}"))).count() > 0)
        }
        Action::Show { file, no_logs, json } => {
            let mut input = Input::open(file.as_deref())?;
            let tell = if json { story::to_json } else { story::tell };
            let told = tell(&input.replay()?, !no_logs).with_context(|| input.name.display().to_string())?;
            say!("{told}");
            Ok(())
        }
        Action::State { file, at, seat, turn } => state(Input::open(file.as_deref())?, at, &seat, turn),
        Action::Export(args) => replay_export::run(args, context),
    }
}

fn verify(file: &Path) -> anyhow::Result<()> {
    let mut input = Input::open(Some(file))?;
    let replay = input.replay()?;
    let name = input.name.display().to_string();
    let headline = tiltyard_catalog::verify(&replay).context(name.clone())?;
    say!("{}", text::printable(&format!("{name}: ok, {}. {headline}", text::counted(replay.steps.len(), "step"))));
    Ok(())
}

fn state(mut input: Input, moment: usize, label: &str, whole_turn: bool) -> anyhow::Result<()> {
    let replay = input.replay()?;
    let name = input.name.display();
    let seat = replay.seat_labelled(label).ok_or_else(|| {
        let labels: Vec<String> = replay.seats.iter().map(SeatRecord::label).collect();
        wrong_call(format!("{name} has no seat {label:?}: its seats are {}", labels.join(", ")))
    })?;
    match tiltyard_catalog::turn_at(&replay, moment, seat) {
        Ok(turn) if whole_turn => say!("{}", json::to_string(&turn)),
        Ok(turn) => say!("{}", turn.visible_state),
        Err(error @ Error::NoSuchTurn(_)) => return Err(wrong_call(format!("{name}: {error}"))),
        Err(error) => return Err(error).context(name.to_string()),
    }
    Ok(())
}
