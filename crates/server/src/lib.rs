//! The arena server and its site.
