//! JavaScript and program players, their names, and the roster.

pub mod exec;
