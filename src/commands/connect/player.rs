//! A local player at somebody else's table.

use std::collections::HashSet;
use std::time::Duration;

use tiltyard_catalog::GameKind;
use tiltyard_client::{Agent, Message};
use tiltyard_game::{Abort, Json, ModelCall, Notes, Seat, SeenEvent, json};
use tiltyard_players::{Entrant, Host, WirePlayer};
use tiltyard_protocol::{Event, MatchStart, Notice, YourTurn};

use super::report::Report;

/// How many different faults of one game are worth a warning.
const WARNINGS: usize = 20;

/// The player, as it would enter one game.
#[derive(Clone)]
pub struct Role {
    pub game: &'static dyn GameKind,
    pub entrant: Entrant,
}

pub struct RemotePlayer {
    host: Host,
    roles: Vec<Role>,
    report: Report,
    sitting: Option<Sitting>,
}

/// One match.
struct Sitting {
    role: Role,
    seat: Seat,
    /// It joins at its first turn, which brings its first view.
    player: Option<Box<dyn WirePlayer>>,
    early_events: Vec<SeenEvent>,
    warned: HashSet<String>,
    /// With the id of their turn.
    calls: Vec<(u64, ModelCall)>,
}

impl RemotePlayer {
    pub fn new(host: Host, roles: Vec<Role>, report: Report) -> Self {
        Self { host, roles, report, sitting: None }
    }

    fn sit(&self, start: &MatchStart) -> Result<Sitting, Abort> {
        let role = self.roles.iter().find(|role| start.game == role.game.about().name).cloned();
        let role = role.ok_or_else(|| {
            Abort::Stop(format!("this agent is in a match of {}, which the player cannot play", start.game))
        })?;
        let seat = Seat(start.seat);
        Ok(Sitting { role, seat, player: None, early_events: Vec::new(), warned: HashSet::new(), calls: Vec::new() })
    }
}

impl Agent for RemotePlayer {
    fn hear(&mut self, message: &Message) -> Result<(), Abort> {
        self.report.progress(message);
        match (message, &mut self.sitting) {
            (Message::Notice(Notice::MatchStart(start), _), _) => self.sitting = Some(self.sit(start)?),
            (Message::Notice(Notice::Event(event), _), Some(sitting)) => sitting.observe(seen(event)?),
            (Message::Notice(Notice::MatchEnd(end), seq), Some(sitting)) => {
                sitting.leave();
                self.report.ending((end, *seq), sitting.seat, &sitting.calls, self.host.models());
                self.sitting = None;
            }
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, turn: &YourTurn) -> Result<Option<Json>, Abort> {
        let Some(sitting) = &mut self.sitting else { return Ok(None) };
        match sitting.answer(&self.host, turn) {
            // Another's arena cannot be asked to void the game, and the provider may be back by the next turn.
            Err(Abort::Void(reason)) => {
                sitting.warn(format!("missed a turn: {reason}"));
                Ok(None)
            }
            answer => answer,
        }
    }
}

impl Sitting {
    fn observe(&mut self, event: SeenEvent) {
        match &mut self.player {
            Some(player) => player.observe(self.seat, &event),
            None => self.early_events.push(event),
        }
    }

    fn answer(&mut self, host: &Host, turn: &YourTurn) -> Result<Option<Json>, Abort> {
        let mut notes = Notes::default();
        let player = match self.player.take() {
            Some(player) => player,
            None => self.join(host, turn, &mut notes)?,
        };
        let action = self.player.insert(player).answer(self.seat, turn, &mut notes);
        self.calls.extend(notes.calls().map(|(_, call)| (turn.turn_id, call.clone())));
        self.show(&notes);
        action
    }

    fn join(&mut self, host: &Host, turn: &YourTurn, notes: &mut Notes) -> Result<Box<dyn WirePlayer>, Abort> {
        let mut player = host.wire_player(self.role.game, &self.role.entrant, deadline(turn))?;
        let seed = getrandom::u64().map_err(|error| Abort::Host(format!("cannot draw a seed: {error}")))?;
        player.join(self.seat, seed, turn, notes)?;
        self.early_events.drain(..).for_each(|event| player.observe(self.seat, &event));
        Ok(player)
    }

    fn leave(&mut self) {
        let mut notes = Notes::default();
        self.player.iter_mut().for_each(|player| player.leave(&mut notes));
        self.show(&notes);
    }

    fn show(&mut self, notes: &Notes) {
        notes.logs().for_each(|(_, line)| tracing::info!("{}: {line}", self.role.entrant.name));
        notes.faults().for_each(|(_, kind, message)| self.warn(format!("{kind}: {message}")));
    }

    fn warn(&mut self, warning: String) {
        if self.warned.len() < WARNINGS && self.warned.insert(warning.clone()) {
            tracing::warn!("{}: {warning}", self.role.entrant.name);
        }
    }
}

/// The time for each turn of a match. A turn that was taken up late has only a part of it left.
fn deadline(turn: &YourTurn) -> Duration {
    const LEAST_MS: u64 = 150;
    const MOST_MS: u64 = 86_400_000;
    let state: Json = json::parse(turn.visible_state.get()).unwrap_or_default();
    let stated = state["limits"]["turn_deadline_ms"].as_u64().unwrap_or(0).max(turn.deadline_ms);
    Duration::from_millis(stated.clamp(LEAST_MS, MOST_MS))
}

fn seen(event: &Event) -> Result<SeenEvent, Abort> {
    json::parse(&json::to_string(event)).map_err(|error| Abort::Stop(format!("the arena sent a bad event: {error}")))
}
