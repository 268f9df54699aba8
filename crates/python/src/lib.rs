//! `tiltyard._native`, on which the package in `python/` is built. `_native.pyi` describes it for Python.
//!
//! It only converts: JSON crosses as text, and arrays cross without a copy.

mod batch;
mod errors;
mod replay;
mod rules;
mod state;

/// Runs `$body` with `$encoding` as the type that encodes the game called `$name`.
macro_rules! for_game {
    ($name:expr, $encoding:ident => $body:expr) => {
        match $name {
            "ctf" => {
                type $encoding = tiltyard_learning::ctf::CtfEncoding;
                $body
            }
            "diplomacy" => {
                type $encoding = tiltyard_learning::diplomacy::DiplomacyEncoding;
                $body
            }
            other => Err(tiltyard_learning::Error::Invalid(format!("there is no game called {other:?}"))),
        }
    };
}
use for_game;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use super::batch::Batch;
    #[pymodule_export]
    use super::replay::{read_replay, verify_replay, write_replay};
    #[pymodule_export]
    use super::rules::{Map, field, simulate};
    #[pymodule_export]
    use super::state::State;

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
