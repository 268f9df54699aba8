//! The fixed limits. `assets/protocol.md` states each of them to clients.

use std::time::Duration;

use tiltyard_store::arena::UploadLimits;

/// A WebSocket message or a JSON body.
pub(crate) const MESSAGE_BYTES: usize = 64 << 10;
/// The action of a move and its parameters, which the match's log keeps.
pub(crate) const ACTION_BYTES: usize = 4 << 10;
pub(crate) const BOT_BYTES: usize = 512 << 10;
/// A JSON body that may hold the source of bots.
pub(crate) const BIG_BODY_BYTES: usize = 4 << 20;
pub(crate) const REPLAY_BYTES: usize = 16 << 20;
/// All the bodies that are arriving or being worked on: those that may be large, and apart from them the messages.
pub(crate) const BODY_BYTES_AT_ONCE: usize = 48 << 20;
/// A browser holds every frame of a replay in memory.
pub(crate) const REPLAY_STEPS: usize = 20_000;
/// One replay, timeline, page or report, before it is compressed.
pub(crate) const ANSWER_BYTES: usize = 256 << 20;
/// All such answers that are kept or being read, compressed.
pub(crate) const PACKED_BYTES: usize = 64 << 20;
/// Requests that wait for one kind of such answer to be built.
pub(crate) const WAITING_IN_A_LANE: usize = 128;
/// What the system buffers for each connection, which Linux doubles.
pub(crate) const SEND_BUFFER_BYTES: u32 = 128 << 10;
pub(crate) const HEADER_BYTES: usize = 32 << 10;

/// An agent's messages, not counting the first answer to each turn or a poll that moves on.
pub(crate) const MESSAGES_PER_SECOND: u32 = 50;
pub(crate) const MESSAGE_BURST: u32 = 200;
/// How many messages in a row a socket may send over its rate before it is closed.
pub(crate) const REFUSALS_BEFORE_CLOSING: u32 = 2_000;
/// From one address, not counting the play of known agents. Loopback has none unless a proxy may stand there.
pub(crate) const REQUESTS_PER_SECOND: u32 = 100;
pub(crate) const REQUEST_BURST: u32 = 1_000;
pub(crate) const CONNECTIONS_PER_ADDRESS: usize = 1_000;

pub(crate) const UPLOADS_PER_MINUTE: u32 = 10;
/// One agent's uploads to contests that are being checked, or wait to be.
pub(crate) const ENTRIES_IN_LINE: usize = 3;
pub(crate) const TRIALS_PER_MINUTE: u32 = 10;
pub(crate) const UPLOADS: UploadLimits = UploadLimits { bots: 20, bytes: 64 << 20, versions: 5_000 };
/// The time for a bot's first check. One that needs more is checked again, for as long as its game allows.
pub(crate) const QUICK_CHECK: Duration = Duration::from_millis(600);
/// The same for a bot in Python or a contest's entry, which are seldom so quick.
pub(crate) const PATIENT_CHECK: Duration = Duration::from_secs(3);
pub(crate) const REAL_TIME_CHECK: Duration = Duration::from_secs(10);
/// Above twice a turn's deadline, which is when a bot that never answers is retired.
pub(crate) const TURN_BASED_CHECK: Duration = Duration::from_secs(25);
pub(crate) const WAITING_CHECKS: usize = 64;
pub(crate) const WAITING_SLOW_CHECKS: usize = 8;
/// Agents that have an uploaded bot or JavaScript house players in a queue or match, if memory allows so many.
pub(crate) const HOSTED_SEATS: usize = 64;
/// How often a hosted bot goes back to its queue by itself. Unchecked, one `join` could fill the disk with replays.
pub(crate) const RETURNS_PER_MINUTE: u32 = 6;
pub(crate) const RETURN_BURST: u32 = 200;
pub(crate) const TABLES_PER_AGENT: u32 = 1_000;
pub(crate) const TABLE_LIFETIME: Duration = Duration::from_secs(7 * 24 * 60 * 60);
/// Exhibition games that are live or waiting.
pub(crate) const EXHIBITIONS: usize = 64;
/// Those that have yet to start. Each lasts as long as a private table.
pub(crate) const GATHERINGS: u32 = 256;

pub(crate) const DEADLINE_MS: std::ops::RangeInclusive<u64> = 10..=86_400_000;
pub(crate) const PACE_MS: u64 = 5_000;
pub(crate) const PAGE_ROWS: u32 = 200;
pub(crate) const MESSAGES_PER_POLL: usize = 1_000;
/// An answer ends with the message that passes this.
pub(crate) const POLL_BYTES: usize = 1 << 20;
pub(crate) const POLL_WAIT: Duration = Duration::from_secs(60);
/// For `play`, and for any wait over MCP, whose clients give a call up after 60 s.
pub(crate) const MODELS_WAIT: Duration = Duration::from_secs(45);

/// To send `hello`.
pub(crate) const ARRIVAL: Duration = Duration::from_secs(10);
/// Between requests, unless the server's turns are longer: an agent may think for a whole turn on one connection.
pub(crate) const IDLE: Duration = Duration::from_secs(130);
/// How long a request waits for a store that cannot be written to.
pub(crate) const STORE_PATIENCE: Duration = Duration::from_secs(2);
/// To send a connection's first request or any body, or to take more of an answer.
pub(crate) const STALL: Duration = Duration::from_secs(30);
pub(crate) const HEARTBEAT: Duration = Duration::from_secs(15);
/// A socket that has been silent for this many heartbeats is closed.
pub(crate) const SILENT_HEARTBEATS: u32 = 3;
