//! A batch of games that writes into NumPy's arrays.

use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};

use numpy::{PyArrayDyn, PyArrayMethods, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use tiltyard_game::json;
use tiltyard_learning::{self as learning, Error, Interrupt, Outputs, Request, Restart};

use crate::errors::{interruptibly, invalid};
use crate::for_game;
use crate::state::State;

type Array<'py, T> = Bound<'py, PyArrayDyn<T>>;
/// In the order of the fields of [`Outputs`].
type Arrays<'py> =
    (Array<'py, f32>, Array<'py, i8>, Array<'py, f32>, Array<'py, f32>, Array<'py, bool>, Array<'py, bool>);

/// The lock only makes it `Sync`: PyO3 refuses a call while another is under way.
#[pyclass(module = "tiltyard._native")]
pub struct Batch(Mutex<Box<dyn learning::Batch>>);

#[pymethods]
impl Batch {
    #[new]
    #[expect(clippy::too_many_arguments, reason = "a constructor for Python")]
    fn new(
        py: Python,
        game: &str,
        options: &str,
        seats: Vec<(String, Option<String>)>,
        rewards: Vec<(String, f32)>,
        binary: PathBuf,
        games: usize,
        threads: usize,
    ) -> PyResult<Self> {
        let (agents, house) = seats.into_iter().unzip();
        let request = Request { options: json::parse_small(options).map_err(invalid)?, agents, house, rewards, binary };
        let open = |interrupt: Interrupt| for_game!(game, E => <dyn learning::Batch>::new::<E>(&request, games, threads, interrupt));
        Ok(Self(interruptibly(py, open)?.into()))
    }

    fn reset(&mut self, seeds: Vec<Option<u64>>, chosen: Vec<bool>, arrays: Arrays) -> PyResult<()> {
        let restart = |(seed, is_chosen): (Option<u64>, bool)| match is_chosen {
            true => seed.map_or(Restart::Next, Restart::Seed),
            false => Restart::Keep,
        };
        let restarts: Vec<Restart> = seeds.into_iter().zip(chosen).map(restart).collect();
        self.write(&arrays, |batch, outputs, interrupt| batch.reset(&restarts, outputs, interrupt))
    }

    fn step(&mut self, actions: PyReadonlyArrayDyn<i64>, arrays: Arrays) -> PyResult<()> {
        let actions = actions.as_slice().map_err(invalid)?;
        self.write(&arrays, |batch, outputs, interrupt| batch.step(actions, outputs, interrupt))
    }

    fn take_turn(&mut self, wire: Option<&str>, arrays: Arrays) -> PyResult<()> {
        let wire = wire.map(json::parse_small).transpose().map_err(invalid)?;
        self.write(&arrays, |batch, outputs, interrupt| batch.take_turn(wire.as_ref(), outputs, interrupt))
    }

    fn state(&mut self, game: usize) -> PyResult<State> {
        self.batch().state(game).map(State::from).ok_or_else(|| invalid(format!("there is no game {game}")))
    }
}

impl Batch {
    fn batch(&mut self) -> &mut dyn learning::Batch {
        &mut **self.0.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    fn write(
        &mut self,
        arrays: &Arrays,
        work: impl FnOnce(&mut dyn learning::Batch, Outputs, Interrupt) -> Result<(), Error> + Send,
    ) -> PyResult<()> {
        let unusable =
            |cause: &dyn std::fmt::Display| invalid(format!("the environment cannot write to its arrays: {cause}"));
        macro_rules! borrow {
            ($($name:ident = $index:tt),*) => {
                $(
                    let mut $name = arrays.$index.try_readwrite().map_err(|cause| unusable(&cause))?;
                    let $name = $name.as_slice_mut().map_err(|cause| unusable(&cause))?;
                )*
            };
        }
        borrow!(observations = 0, masks = 1, rewards = 2, wins = 3, eliminated = 4, terminated = 5);
        let (batch, outputs) = (self.batch(), Outputs { observations, masks, rewards, wins, eliminated, terminated });
        interruptibly(arrays.0.py(), |interrupt| work(batch, outputs, interrupt))
    }
}
