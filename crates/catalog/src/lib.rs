//! The list of Tiltyard's games: from a name to playing, verifying and viewing it.
