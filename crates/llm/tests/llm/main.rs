//! The client and the player against a loopback stand-in for each provider's wire format.

mod authors;
mod dressing;
mod failures;
mod limits;
mod promises;
mod prompts;
mod replies;
mod requests;
mod servers;
mod stand_in;
mod table;
