//! What can be learned from a replay by playing it again.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::ops::ControlFlow;

use serde::ser::{Error as _, SerializeSeq};
use serde::{Serialize, Serializer};
use tiltyard_game::json::RawJson;
use tiltyard_game::{Annex, Attendance, Clock, Ending, Fault, FaultKind, Replay, Seat, SeatRecord, SeenEvent};

use crate::{Error, LiveMatch, Revision, WireTurn, game};

/// All that a viewer draws, so that it plays no move itself.
#[derive(Debug, Serialize)]
#[non_exhaustive]
pub struct Timeline<'a> {
    pub game: &'a str,
    pub rules_version: &'a str,
    /// In decimal, because JavaScript would round the number.
    pub seed: String,
    pub clock: Clock,
    pub seats: Vec<SeatRecord>,
    pub scene: RawJson,
    pub frames: Frames<'a>,
    /// An event's `step` is the index of the first frame that shows its effect.
    pub events: Vec<SeenEvent>,
    pub faults: &'a [Fault],
    pub annex: &'a Option<Annex>,
    pub ending: Ending,
    pub headline: String,
}

/// One before the first step, and one after each. They are made as they are wanted, since a long game's are large,
/// and are written as [`Revision`]s.
#[derive(Debug)]
pub struct Frames<'a>(Cow<'a, Replay>);

impl Frames<'_> {
    /// The index of the last.
    pub fn last(&self) -> usize {
        self.0.steps.len()
    }

    /// Those whose indices are wanted.
    pub fn select(&self, is_wanted: impl Fn(usize) -> bool) -> Result<BTreeMap<usize, RawJson>, Error> {
        let mut frames = BTreeMap::new();
        play_back(&self.0, |game| {
            frames.extend(is_wanted(game.steps_played()).then(|| (game.steps_played(), game.frame())));
        })?;
        Ok(frames)
    }
}

impl Serialize for Frames<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (mut list, mut written) = (serializer.serialize_seq(None)?, Ok(()));
        let mut before = None::<RawJson>;
        let write = |game: &dyn LiveMatch| {
            if written.is_ok() {
                let (before, frame) = (before.take(), before.insert(game.frame()));
                let before = before.as_ref().map_or("", |before| before.get());
                written = list.serialize_element(&Revision { before, text: frame.get() });
            }
        };
        play_back(&self.0, write).map_err(S::Error::custom)?;
        written.and_then(|()| list.end())
    }
}

fn play_back(replay: &Replay, mut visit: impl FnMut(&dyn LiveMatch)) -> Result<Box<dyn LiveMatch>, Error> {
    Ok(game(&replay.game)?.play_back(replay, &mut visit)?)
}

/// Re-simulates `replay`, and gives the sentence that says who won and why.
pub fn verify(replay: &Replay) -> Result<String, Error> {
    let replay = replay.for_display();
    Ok(headline(&replay, &*play_back(&replay, |_| ())?))
}

/// The turns that each seat had and lost, in a replay of any age.
pub fn attendance(replay: &Replay) -> Result<Vec<Attendance>, Error> {
    if replay.attendance.is_empty() {
        return Ok(game(&replay.game)?.recover_attendance(replay)?);
    }
    Ok(replay.attendance.clone())
}

/// As [`verify`], with every event of the game, private ones included.
pub fn recount(replay: &Replay) -> Result<(String, Vec<SeenEvent>), Error> {
    let replay = replay.for_display();
    let ended = play_back(&replay, |_| ())?;
    Ok((headline(&replay, &*ended), ended.into_events()))
}

pub fn timeline(replay: &Replay) -> Result<Timeline<'_>, Error> {
    let shown = replay.for_display();
    let ended = play_back(&shown, |_| ())?;
    Ok(Timeline {
        game: &replay.game,
        rules_version: &replay.rules_version,
        seed: replay.seed.to_string(),
        clock: replay.clock,
        seats: shown.seats.clone(),
        scene: ended.scene(),
        faults: &replay.faults,
        annex: &replay.annex,
        ending: shown.ending.clone(),
        headline: headline(&shown, &*ended),
        events: ended.into_events(),
        frames: Frames(shown),
    })
}

/// Shows `visit` the turns that seats were given, each with the index of its step, until it has had enough.
pub fn each_turn(replay: &Replay, mut visit: impl FnMut(usize, WireTurn) -> ControlFlow<()>) -> Result<(), Error> {
    let mut flow = ControlFlow::Continue(());
    play_back(&replay.for_display(), |game| {
        if flow.is_continue() {
            let mut turns = game.turn_ids().into_iter().filter_map(|(seat, _)| game.turn(seat));
            flow = turns.try_for_each(|turn| visit(game.steps_played(), turn));
        }
    })?;
    Ok(())
}

/// Exactly what `seat` was given at a tick or turn.
pub fn turn_at(replay: &Replay, moment: usize, seat: Seat) -> Result<WireTurn, Error> {
    let (mut found, mut asked_at) = (None, Vec::new());
    play_back(replay, |game| {
        let now = replay.clock.moment(game.steps_played());
        if game.waiting().contains(seat) {
            asked_at.push(now);
        }
        if now == moment {
            found = game.turn(seat);
        }
    })?;
    found.ok_or_else(|| {
        let label = replay.seats.get(seat.index()).map_or_else(|| seat.0.to_string(), SeatRecord::label);
        let word = replay.clock.word();
        let nearest = asked_at.iter().min_by_key(|asked| asked.abs_diff(moment));
        let hint = nearest.map(|asked| format!(": its nearest is {word} {asked}")).unwrap_or_default();
        Error::NoSuchTurn(format!("seat {label} was not asked for a move at {word} {moment}{hint}"))
    })
}

/// A player that never moved can still win, so the sentence that names the winner must say so.
fn headline(replay: &Replay, ended: &dyn LiveMatch) -> String {
    let mut sentence = match &replay.ending {
        Ending::Outcome(_) => ended.headline(),
        Ending::Voided(reason) => format!("The game was voided: {}.", reason.trim_end_matches('.')),
    };
    let never_started = |seat| replay.faults.iter().any(|fault| fault.seat == seat && fault.kind == FaultKind::Load);
    let is_forfeit = |seat: Seat| replay.attendance.get(seat.index()).is_some_and(|own| own.forfeit && own.lost > 0);
    if let Some(names) = names_of(replay, never_started) {
        sentence += &format!(" Note that {names} failed to load, and never moved. Ratings count that as a forfeit.");
    }
    if let Some(names) = names_of(replay, |seat| is_forfeit(seat) && !never_started(seat)) {
        sentence += &format!(" Note that {names} lost most turns to faults, which ratings count as a forfeit.");
    }
    sentence
}

/// "ada and bob", or `None` if no seat is chosen.
fn names_of(replay: &Replay, is_chosen: impl Fn(Seat) -> bool) -> Option<String> {
    let chosen = Seat::all(replay.seats.len()).filter(|&seat| is_chosen(seat));
    let mut names: Vec<&str> = chosen.map(|seat| &*replay.seats[seat.index()].player.name).collect();
    names.sort_unstable();
    names.dedup();
    (!names.is_empty()).then(|| names.join(" and "))
}
