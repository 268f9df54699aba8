//! A game on the wire. It has no way to name a program, a model or a file, so a worker never runs one.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Duration;

use serde::{Deserialize, Serialize};
use tiltyard_game::{Json, json};
use tiltyard_players::{Bot, Entrant, GameSpec, Params, Source};
use tiltyard_store::PackedReplay;
use tokio::sync::Mutex;

use super::queue::Queue;

/// A worker forgets its bots once their sources come to this much.
const CACHE_BYTES: usize = 256 << 20;

/// How long a coordinator takes to notice that the server has lost its bots, and to send them again.
const RESENT_WITHIN: Duration = Duration::from_secs(3);

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Job {
    game: String,
    seed: u64,
    options: Json,
    deadline_ms: Option<u64>,
    seats: Vec<(String, Player)>,
    masked: bool,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
enum Player {
    Bot {
        file_name: String,
        hash: String,
        house: bool,
        #[serde(default, skip_serializing_if = "Params::is_empty")]
        params: Params,
    },
    House {
        id: String,
        version: u32,
    },
}

pub(super) enum Unplayable {
    Malformed(String),
    /// The server did not give a bot's source, for this reason.
    NoSource(String),
}

impl Job {
    /// `None` if a seat is one that workers do not play.
    pub(super) fn encode(spec: GameSpec) -> Option<Vec<u8>> {
        let seat = |Entrant { name, source, .. }| {
            let bot = |bot: &Bot, house| Player::Bot {
                file_name: bot.file_name.clone(),
                hash: bot.hash.clone(),
                house,
                params: bot.params.clone(),
            };
            let player = match source {
                Source::Bot(source) => bot(&source, false),
                Source::HouseBot(source) => bot(&source, true),
                Source::House { id, version } => Player::House { id, version },
                Source::Exec(_) | Source::Llm(_) => return None,
            };
            Some((name, player))
        };
        let GameSpec { game, seed, options, deadline_ms, entrants, past: None, masked } = spec else { return None };
        let seats = entrants.into_iter().map(seat).collect::<Option<_>>()?;
        Some(json::to_string(&Self { game, seed, options, deadline_ms, seats, masked }).into_bytes())
    }

    pub(super) async fn decode(payload: &[u8], bots: &Bots, queue: &Queue) -> Result<GameSpec, Unplayable> {
        let Self { game, seed, options, deadline_ms, seats, masked } =
            json::parse(&String::from_utf8_lossy(payload)).map_err(|error| Unplayable::Malformed(error.to_string()))?;
        let mut entrants = Vec::new();
        for (name, player) in seats {
            let source = match player {
                Player::Bot { file_name, hash, house, params } => {
                    let bot = Arc::new(Bot::clone(&*bots.get(queue, file_name, hash).await?).with_params(params));
                    if house { Source::HouseBot(bot) } else { Source::Bot(bot) }
                }
                Player::House { id, version } => Source::House { id, version },
            };
            entrants.push(Entrant::new(name, source));
        }
        Ok(GameSpec { game, seed, options, deadline_ms, entrants, past: None, masked })
    }
}

/// A bot's source as the server keeps it: compressed as replays are.
pub(super) fn pack(bot: &Bot) -> Vec<u8> {
    PackedReplay::pack(bot.text.as_bytes()).as_bytes().to_vec()
}

/// The bots that a worker has fetched, by file name and hash.
#[derive(Default)]
pub(super) struct Bots(Mutex<HashMap<(String, String), Arc<Bot>>>);

impl Bots {
    async fn get(&self, queue: &Queue, file_name: String, hash: String) -> Result<Arc<Bot>, Unplayable> {
        let (mut known, key) = (self.0.lock().await, (file_name, hash));
        if let Some(bot) = known.get(&key) {
            return Ok(bot.clone());
        }
        let (file_name, hash) = &key;
        let malformed = |problem| Unplayable::Malformed(format!("the source of {file_name} {problem}"));
        if hash.len() != 64 || !hash.bytes().all(|digit| digit.is_ascii_hexdigit()) {
            return Err(malformed("is not named by a SHA-256"));
        }
        let mut fetched = queue.bot(hash).await;
        if !matches!(fetched, Ok(Some(_))) {
            queue.reconnected().await;
            tokio::time::sleep(RESENT_WITHIN).await;
            fetched = queue.bot(hash).await;
        }
        let lacking = |problem: String| Unplayable::NoSource(format!("the source of {file_name} {problem}"));
        let packed = fetched.map_err(|error| lacking(format!("cannot be fetched ({error})")))?;
        let packed = packed.ok_or_else(|| lacking("is not on the server".into()))?;
        let text = PackedReplay::from_bytes(packed).unpack().map_err(|_| malformed("cannot be unpacked"))?;
        let bot = Arc::new(Bot::new(file_name, String::from_utf8_lossy(&text)));
        if bot.hash != *hash {
            return Err(malformed("does not match its hash"));
        }
        if known.values().map(|bot| bot.text.len()).sum::<usize>() > CACHE_BYTES {
            known.clear();
        }
        known.insert(key, bot.clone());
        Ok(bot)
    }
}
