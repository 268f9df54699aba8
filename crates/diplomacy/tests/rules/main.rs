//! The rules and the house players, through the crate's public interface.

mod adjudication;
mod deeds;
mod engine;
mod house;
mod maps;
mod pot;
mod promises;
mod properties;
mod strategist;
mod tables;
mod vectors;
mod wire;
