//! Games that are played several at once, and reported in order without being stored.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::time::Duration;

use tiltyard_game::Replay;
use tiltyard_players::{GameSpec, Host};

use crate::Error;
use crate::executor::{Executor, Fate};
use crate::local::Threads;

/// How many games each job may be ahead of the first that is still being played.
const LEAD: usize = 8;

/// Plays `games`, which all have the same entrants, and shows `report` each replay until it has had enough.
pub fn play_series<E: From<Error>>(
    host: &Host,
    jobs: usize,
    games: impl Iterator<Item = GameSpec>,
    report: impl FnMut(Replay) -> Result<ControlFlow<()>, E>,
) -> Result<(), E> {
    let mut games = games.peekable();
    let Some(first) = games.peek() else { return Ok(()) };
    let mut threads = Threads::start(host, &first.entrants, jobs, |replay| replay)?;
    let outcome = report_in_order(&mut threads, LEAD * jobs, games, report);
    threads.stop_and_wait();
    outcome
}

fn report_in_order<E: From<Error>>(
    threads: &mut Threads<Replay>,
    most_unreported: usize,
    mut games: impl Iterator<Item = GameSpec>,
    mut report: impl FnMut(Replay) -> Result<ControlFlow<()>, E>,
) -> Result<(), E> {
    // Each game's seed, and its fate once that is known.
    let (mut unreported, mut positions) = (BTreeMap::new(), 0..=u32::MAX);
    loop {
        while threads.has_room()
            && unreported.len() < most_unreported
            && let Some((game, position)) = games.next().zip(positions.next())
        {
            unreported.insert(position, (game.seed, None));
            threads.submit(position, game)?;
        }
        let Some(mut first) = unreported.first_entry() else { return Ok(()) };
        let (seed, fate) = first.get_mut();
        match fate.take() {
            Some(Fate::Played(replay)) => {
                first.remove();
                if report(replay)?.is_break() {
                    return Ok(());
                }
            }
            Some(Fate::SetAside(reason) | Fate::Stopped(reason) | Fate::Failed(reason)) => {
                return Err(Error::Host(format!("the game with seed {seed} stopped: {reason}")).into());
            }
            None => {
                if let Some(delivery) = threads.next(Duration::from_secs(1), &|_| None) {
                    unreported.entry(delivery.position).and_modify(|(_, fate)| *fate = Some(delivery.fate));
                }
            }
        }
    }
}
