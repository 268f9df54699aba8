//! A match and its log, without any I/O. Live play, recovery and old messages all come from applying the same entries.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};
use serde_json::json;
use tiltyard_catalog::LiveMatch;
use tiltyard_game::json::{self, Json};
use tiltyard_game::{
    Descriptor, Illegal, Lineup, Notes, PlayerInfo, PlayerKind, Refusal, Seat, SeatSet, SeenEvent, Submitted, Viewer,
};
use tiltyard_store::arena::{MatchRecord, MatchSummary, SeatKind};

use super::notices;
use crate::agents::Posted;
use crate::games::{self, Offer, Options};

/// What a match starts from, as it is stored.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Setup {
    /// Of this format and the log's.
    pub version: u32,
    pub rules_version: String,
    pub seed: u64,
    pub options: Options,
    pub players: Vec<PlayerInfo>,
    pub deadline_ms: u64,
    /// The least time for a step.
    pub pace_ms: u64,
    pub rake_bps: u16,
    /// The SHA-256 of an exhibition's key.
    pub key_hash: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub gathered: Option<Gathered>,
}

/// Where an exhibition's people come from, if they were invited to it.
#[derive(Clone, Serialize, Deserialize)]
pub(crate) struct Gathered {
    pub gathering: String,
    /// Each seat's place on the guest list. The players move on between the games of a series.
    pub places: Vec<u8>,
}

impl Setup {
    const VERSION: u32 = 1;

    /// Its players are filled in when it is stored.
    pub fn new(game: &Offer, seed: u64, options: &Options, deadline_ms: u64) -> Self {
        let options = game.complete(options);
        Self {
            version: Self::VERSION,
            rules_version: game.about.rules_version(&options.clone().into()).into(),
            seed,
            options,
            players: Vec::new(),
            deadline_ms,
            pace_ms: 0,
            rake_bps: 0,
            key_hash: None,
            gathered: None,
        }
    }
}

/// One line of a match's log.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Entry<'a> {
    Start,
    /// From an agent or a person, who is told `ack` once it is on disk.
    Move {
        seat: Seat,
        turn_id: u64,
        action: Cow<'a, Json>,
    },
    Step(LocalMoves),
}

/// What the server itself adds to a step: the moves of the players that it runs, and everyone's faults and logs.
#[derive(Default, Serialize, Deserialize)]
pub(super) struct LocalMoves {
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<(Seat, Json)>,
    #[serde(default, skip_serializing_if = "Notes::is_empty")]
    pub notes: Notes,
}

/// Why a stored match cannot be played back.
pub(super) type Unplayable = String;

pub(super) struct Record {
    pub summary: MatchSummary,
    pub game: &'static Offer,
    pub setup: Setup,
    pub live: Box<dyn LiveMatch>,
    pub has_started: bool,
    /// The entries that the store does not have yet, one a line.
    pub unsaved: String,
    /// How many messages each seat has had.
    pub told: Vec<u32>,
    /// Messages that have yet to be delivered, by seat.
    pub outbox: Vec<Vec<Posted>>,
    /// The seats whose messages are wanted.
    readers: SeatSet,
    events_told: usize,
}

impl Record {
    /// Plays back `stored`, writing the messages of `readers`. `before_step` sees each step as it was about to be played.
    pub fn replay(
        stored: &MatchRecord,
        readers: SeatSet,
        mut before_step: impl FnMut(&dyn LiveMatch) -> Result<(), Unplayable>,
    ) -> Result<Self, Unplayable> {
        let mut record = Self::open(stored, readers)?;
        for (line, number) in stored.log.lines().zip(1..) {
            let entry = json::parse(line).map_err(|_| format!("entry {number} of its log is damaged"))?;
            if let Entry::Step(_) = &entry {
                before_step(&*record.live)?;
            }
            record.apply(entry).map_err(|refusal| format!("entry {number} of its log is refused: {refusal}"))?;
        }
        Ok(record)
    }

    /// The match before its first entry.
    pub fn open(stored: &MatchRecord, readers: SeatSet) -> Result<Self, Unplayable> {
        let summary = stored.summary.clone();
        let game = games::named(&summary.game).map_err(|error| error.message)?;
        let setup: Setup = json::parse(&stored.setup).map_err(|_| "its setup is damaged")?;
        if setup.version > Setup::VERSION || !game.about.rules_versions.contains(&&*setup.rules_version) {
            return Err("it was started by a Tiltyard with other rules".into());
        }
        let names = summary.seats.iter().map(|seat| seat.name.clone()).collect();
        let deadline_ms = |player: &PlayerInfo| match player.kind {
            PlayerKind::Bot => game.bot_deadline(setup.deadline_ms).as_millis() as u64,
            _ => setup.deadline_ms,
        };
        let lineup = Lineup { names, seed: setup.seed, deadlines_ms: setup.players.iter().map(deadline_ms).collect() };
        let mut options = Json::from(game.as_played(&setup.options));
        options[Descriptor::RULES_OPTION] = setup.rules_version.as_str().into();
        let live = game.kind.open(&options, &lineup, setup.players.clone()).map_err(|error| error.0)?;
        let (told, outbox) = (vec![0; summary.seats.len()], vec![Vec::new(); summary.seats.len()]);
        let unsaved = String::new();
        Ok(Self { summary, game, setup, live, has_started: false, unsaved, told, outbox, readers, events_told: 0 })
    }

    pub fn seats_of(&self, kind: SeatKind) -> SeatSet {
        self.summary.seats.iter().filter(|seat| seat.kind == kind).map(|seat| Seat(seat.seat)).collect()
    }

    /// The bots that whoever started the exhibition brought. Among guests, in a game with secrets, there are none: a
    /// bot's log can hold what a guest told it.
    pub fn open_bots(&self) -> SeatSet {
        let is_secret = self.setup.gathered.is_some() && self.game.has_secrets();
        let brought = [SeatKind::Pasted, SeatKind::Roster].into_iter().flat_map(|kind| self.seats_of(kind).iter());
        brought.filter(|_| !is_secret).collect()
    }

    pub fn start(&mut self) {
        self.write(&Entry::Start);
        self.greet();
    }

    pub fn submit(&mut self, seat: Seat, turn_id: u64, sent: &Json) -> Result<Submitted, Refusal> {
        let mut action = Cow::Borrowed(sent);
        // Whatever else a client sends with a move is not worth keeping for each of thousands of ticks.
        if let (true, Some(fields)) = (self.game.about.real_time, sent.as_object()) {
            action =
                Cow::Owned(fields.get_key_value("action").map(|(name, it)| (name, it.clone())).into_iter().collect());
        }
        // The replay is made from the log, so a move that did not read back would let its sender void the match.
        let line = json::to_string(&Entry::Move { seat, turn_id, action: Cow::Borrowed(&action) });
        if !matches!(json::parse(&line), Ok(Entry::Move { action: read, .. }) if read == action) {
            return Err(Illegal("the move is nested too deeply, or has a field with a reserved name".into()).into());
        }
        let submitted = self.live.submit(seat, turn_id, &action)?;
        if submitted == Submitted::Accepted {
            self.write_line(&line);
        }
        Ok(submitted)
    }

    /// Plays the open step. Seats without a move miss their turn.
    pub fn step(&mut self, answers: LocalMoves) {
        let entry = Entry::Step(answers);
        self.write(&entry);
        self.apply(entry).expect("a step is never refused");
    }

    fn write(&mut self, entry: &Entry) {
        self.write_line(&json::to_string(entry));
    }

    fn write_line(&mut self, line: &str) {
        self.unsaved += line;
        self.unsaved.push('\n');
    }

    fn apply(&mut self, entry: Entry) -> Result<(), Refusal> {
        match entry {
            Entry::Start => self.greet(),
            Entry::Move { seat, turn_id, action } => drop(self.live.submit(seat, turn_id, &action)?),
            Entry::Step(LocalMoves { moves, mut notes }) => {
                for (seat, turn_id) in self.live.turn_ids() {
                    if let Some((_, action)) = moves.iter().find(|(mover, _)| *mover == seat) {
                        // A person who has sent a move for this tick keeps it, whatever key is held.
                        let _ = self.live.submit(seat, turn_id, action);
                    }
                }
                self.live.file(&mut notes);
                self.live.advance();
                self.tell();
            }
        }
        Ok(())
    }

    fn greet(&mut self) {
        self.has_started = true;
        for seat in self.readers.iter() {
            self.post(seat, notices::match_start(&self.summary, seat));
        }
        self.tell();
    }

    /// Posts each reader the events that it may see, and then its turn. An event is written once for all of them.
    fn tell(&mut self) {
        let match_id = self.summary.match_id;
        for cursor in self.events_told..self.live.event_cursor() {
            let audience = self.live.audience_at(cursor);
            let mut readers = self.readers.iter().filter(|&seat| audience.includes(Viewer::Seat(seat))).peekable();
            let seen =
                readers.peek().and_then(|&seat| self.live.events_in(cursor..cursor + 1, Viewer::Seat(seat)).pop());
            if let Some(SeenEvent { event, payload, text, .. }) = seen {
                let message = notices::event(match_id, &event, &payload, text.as_deref());
                readers.for_each(|seat| self.post(seat, message.clone()));
            }
        }
        self.events_told = self.live.event_cursor();
        for (seat, turn_id) in self.live.turn_ids() {
            if self.readers.contains(seat) && self.summary.seats[seat.index()].kind == SeatKind::Agent {
                self.post(seat, Posted::Turn { match_id, turn_id });
            }
        }
    }

    fn post(&mut self, seat: Seat, message: Posted) {
        self.told[seat.index()] += 1;
        self.outbox[seat.index()].push(message);
    }
}

/// A real-time game's move.
pub(super) fn plain_move(action: &str) -> Json {
    json!({"action": action})
}
