//! A local player at somebody else's table.

use std::collections::HashSet;
use std::time::Duration;

use tiltyard_catalog::{Entrant, GameKind, Host, LocalPlayer, WirePlace, WireTurn};
use tiltyard_client::Agent;
use tiltyard_game::{Abort, Json, ModelCall, Notes, Seat, SeenEvent, json};

use super::report::Report;

/// How many different faults of one game are worth a warning.
const WARNINGS: usize = 20;

/// The player, as it would enter one game.
#[derive(Clone)]
pub struct Role {
    pub game: &'static dyn GameKind,
    pub entrant: Entrant,
}

pub struct Visitor {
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
    player: Option<Box<dyn LocalPlayer>>,
    early_events: Vec<SeenEvent>,
    warned: HashSet<String>,
    /// With the id of their turn.
    calls: Vec<(u64, ModelCall)>,
}

impl Visitor {
    pub fn new(host: Host, roles: Vec<Role>, report: Report) -> Self {
        Self { host, roles, report, sitting: None }
    }

    fn sit(&self, start: &Json) -> Result<Sitting, Abort> {
        let role = self.roles.iter().find(|role| start["game"] == role.game.about().name).cloned();
        let role = role.ok_or_else(|| {
            Abort::Stop(format!("this agent is in a match of {}, which the player cannot play", start["game"]))
        })?;
        let seat = read(&start["seat"])?;
        Ok(Sitting { role, seat, player: None, early_events: Vec::new(), warned: HashSet::new(), calls: Vec::new() })
    }
}

impl Agent for Visitor {
    fn hear(&mut self, message: &Json) -> Result<(), Abort> {
        self.report.progress(message);
        match (message["type"].as_str(), &mut self.sitting) {
            (Some("match_start"), _) => self.sitting = Some(self.sit(message)?),
            (Some("event"), Some(sitting)) => sitting.observe(read(message)?),
            (Some("match_end"), Some(sitting)) => {
                sitting.leave();
                self.report.ending(message, sitting.seat, &sitting.calls, self.host.models());
                self.sitting = None;
            }
            _ => {}
        }
        Ok(())
    }

    fn answer(&mut self, turn: &Json) -> Result<Option<Json>, Abort> {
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
            Some(player) if player.listens() => player.observe(self.seat, &event),
            Some(_) => {}
            None => self.early_events.push(event),
        }
    }

    fn answer(&mut self, host: &Host, message: &Json) -> Result<Option<Json>, Abort> {
        let turn = WireTurn {
            seat: self.seat,
            turn_id: read(&message["turn_id"])?,
            legal_actions: message["legal_actions"].clone(),
            visible_state: json::to_raw(&message["visible_state"]),
        };
        let (mut notes, turn_id) = (Notes::default(), turn.turn_id);
        let player = match self.player.take() {
            Some(player) => player,
            None => self.join(host, &turn, deadline(message), &mut notes)?,
        };
        let answers = self.player.insert(player).answer(&[turn], &mut notes);
        self.calls.extend(notes.calls().map(|(_, call)| (turn_id, call.clone())));
        self.show(&notes);
        Ok(answers?.pop().flatten())
    }

    fn join(
        &mut self,
        host: &Host,
        turn: &WireTurn,
        deadline: Duration,
        notes: &mut Notes,
    ) -> Result<Box<dyn LocalPlayer>, Abort> {
        let mut player = self.role.game.local_player(host, &self.role.entrant, Some(deadline))?;
        let seed = getrandom::u64().map_err(|error| Abort::Host(format!("cannot draw a seed: {error}")))?;
        player.join(&[WirePlace { seat: self.seat, seed, visible_state: turn.visible_state.clone() }], notes)?;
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
fn deadline(turn: &Json) -> Duration {
    const LEAST_MS: u64 = 150;
    const MOST_MS: u64 = 86_400_000;
    let stated = [&turn["visible_state"]["limits"]["turn_deadline_ms"], &turn["deadline_ms"]];
    Duration::from_millis(stated.into_iter().filter_map(Json::as_u64).fold(LEAST_MS, u64::max).min(MOST_MS))
}

fn read<T: serde::de::DeserializeOwned>(value: &Json) -> Result<T, Abort> {
    json::from_value(value).map_err(|error| Abort::Stop(format!("the arena does not keep to the protocol: {error}")))
}
