//! One game, to copy and to search in.

use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use tiltyard_game::{Seat, json};
use tiltyard_learning::{self as learning, Request};

use crate::errors::{exception, invalid};
use crate::for_game;

type Vector<'py, T> = Bound<'py, PyArray1<T>>;

#[pyclass(module = "tiltyard._native")]
pub struct State {
    state: Box<dyn learning::State>,
    seats: usize,
}

impl From<Box<dyn learning::State>> for State {
    fn from(state: Box<dyn learning::State>) -> Self {
        Self { seats: state.sides().len(), state }
    }
}

#[pymethods]
impl State {
    #[new]
    fn new(game: &str, options: &str, seats: u8, seed: u64) -> PyResult<Self> {
        let options = json::parse_small(options).map_err(invalid)?;
        let request = Request { options, house: vec![None; seats.into()], ..Request::default() };
        for_game!(game, E => <dyn learning::State>::new::<E>(&request, seed)).map(Self::from).map_err(exception)
    }

    #[staticmethod]
    fn seen_in(game: &str, view: &str) -> PyResult<(Self, usize)> {
        let (state, seat) = for_game!(game, E => <dyn learning::State>::seen_in::<E>(view)).map_err(exception)?;
        Ok((state.into(), seat.index()))
    }

    fn copy(&self) -> Self {
        Self { state: self.state.duplicate(), seats: self.seats }
    }

    fn sides(&self) -> Vec<usize> {
        self.state.sides()
    }

    fn features(&self) -> Vec<String> {
        self.state.features()
    }

    fn choices(&self) -> Vec<u16> {
        self.state.shape().choices.into()
    }

    fn observe<'py>(&self, py: Python<'py>, seat: u8) -> PyResult<(Vector<'py, f32>, Vector<'py, i8>)> {
        let shape = self.state.shape();
        let (mut observation, mut mask) = (vec![0.0; shape.features], vec![0; shape.mask_len()]);
        self.state.observe(self.seat(seat)?, &mut observation, &mut mask);
        Ok((observation.into_pyarray(py), mask.into_pyarray(py)))
    }

    fn view(&self, seat: u8) -> PyResult<String> {
        Ok(self.state.view(self.seat(seat)?))
    }

    fn legal_moves(&self, seat: u8) -> PyResult<String> {
        Ok(self.state.legal_actions(self.seat(seat)?).to_string())
    }

    fn waiting(&self) -> Vec<usize> {
        self.state.waiting().iter().map(Seat::index).collect()
    }

    fn is_over(&self) -> bool {
        self.state.outcome().is_some()
    }

    fn result(&self) -> Option<String> {
        self.state.outcome().map(|outcome| outcome.result.to_string())
    }

    fn wins(&self) -> Vec<f32> {
        Seat::all(self.seats).map(|seat| self.state.win(seat)).collect()
    }

    fn headline(&self) -> String {
        self.state.headline()
    }

    fn apply(&mut self, actions: Vec<i64>) -> PyResult<()> {
        self.state.apply(&actions).map_err(exception)
    }

    fn to_move(&self, seat: u8, action: Vec<i64>) -> PyResult<String> {
        Ok(self.state.wire(self.seat(seat)?, &action).map_err(exception)?.to_string())
    }

    fn to_action(&self, seat: u8, wire: &str) -> PyResult<Vec<u16>> {
        self.state.choices(self.seat(seat)?, &json::parse_small(wire).map_err(invalid)?).map_err(exception)
    }

    fn replay(&self) -> PyResult<String> {
        Ok(self.state.replay().map_err(exception)?.to_json())
    }
}

impl State {
    fn seat(&self, seat: u8) -> PyResult<Seat> {
        (usize::from(seat) < self.seats)
            .then_some(Seat(seat))
            .ok_or_else(|| invalid(format!("there is no seat {seat}")))
    }
}
