//! Seats a local player at a remote Tiltyard arena.
