//! Every message between an arena and an agent, whatever carries it: a socket, HTTP, MCP or a program's pipes.
//!
//! An agent sends a [`Request`], and gets one [`Reply`] to it. A [`Notice`] comes unasked, and is [`Numbered`].
//! The doc comments here become the descriptions in `/openapi.json` and of the MCP tools.

mod notice;
mod reply;
mod request;

pub use notice::{Event, MatchEnd, MatchStart, Messages, Notice, Numbered, Placing, TurnRef, YourTurn};
pub use reply::{Briefing, Code, Progress, Queued, Refusal, Registration, Reply, Welcome};
pub use request::{Fill, Hello, Join, Move, OpenTable, Play, Poll, Register, Request};

pub const VERSION: u32 = 1;

/// The `match_id` of a game that is not played at an arena.
pub const LOCAL_MATCH: &str = "local";
