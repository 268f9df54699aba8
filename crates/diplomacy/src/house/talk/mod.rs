//! What the house players that talk have in common: deals, the words for them, and checking that they were kept.

pub(super) mod accounts;
pub(super) mod conversation;
pub(super) mod deal;
pub(super) mod english;
pub(super) mod speech;
