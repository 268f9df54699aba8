//! Tiltyard's SQLite store.
