//! The rules and the house players, through the crate's public interface.

mod adjudication;
mod properties;
mod vectors;
