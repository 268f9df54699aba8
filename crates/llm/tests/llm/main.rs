//! The client and the player against a loopback stand-in for each provider's wire format.

mod authors;
mod failures;
mod limits;
mod prompts;
mod replies;
mod stand_in;
mod table;
