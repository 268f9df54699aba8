//! The rules as tools, as `tiltyard ctf` and `tiltyard diplomacy` have them.

use std::path::PathBuf;

use numpy::{IntoPyArray, PyArray1, PyReadonlyArrayDyn};
use pyo3::prelude::*;
use serde_json::json;
use tiltyard_ctf::{Field, Size};
use tiltyard_diplomacy::{self as diplomacy, Board, Power};
use tiltyard_game::{Json, files, json};
use tiltyard_learning::diplomacy::DiplomacyEncoding;

use crate::errors::{exception, file_exception, invalid};

const MAP_BYTES: u64 = 1 << 20;

#[pyfunction]
pub fn field(seed: &str, width: u64, height: u64) -> PyResult<Vec<String>> {
    let seed = tiltyard_ctf::seed_from_text(seed).ok_or_else(|| invalid("a seed is a number"))?;
    Ok(Field::generate(seed, Size::new(width, height).map_err(invalid)?).rows())
}

#[pyfunction]
pub fn simulate(script: &str) -> PyResult<String> {
    Ok(tiltyard_ctf::simulate(json::parse(script).map_err(invalid)?).map_err(invalid)?.to_string())
}

#[pyclass(frozen, module = "tiltyard._native")]
pub struct Map(DiplomacyEncoding);

type Numbers<'py> = Bound<'py, PyArray1<i8>>;

#[pymethods]
impl Map {
    #[staticmethod]
    fn built_in() -> Vec<&'static str> {
        diplomacy::Map::BUILT_IN.into()
    }

    #[staticmethod]
    fn named(name: &str) -> PyResult<Self> {
        Ok(Self(DiplomacyEncoding::of(&*diplomacy::Map::named(name).map_err(invalid)?)))
    }

    #[staticmethod]
    fn parse(text: &str) -> PyResult<Self> {
        Ok(Self(DiplomacyEncoding::of(&diplomacy::Map::read(text).map_err(invalid)?)))
    }

    #[staticmethod]
    fn read(path: PathBuf) -> PyResult<Self> {
        let map = diplomacy::Map::read(&files::read_text(&path, MAP_BYTES).map_err(file_exception)?);
        Ok(Self(DiplomacyEncoding::of(&map.map_err(|error| invalid(format!("{}: {error}", path.display())))?)))
    }

    fn to_json(&self) -> String {
        json::to_string(self.0.map())
    }

    fn perspective(&self, seat: usize) -> PyResult<String> {
        let power = Power::from_seat(seat).ok_or_else(|| invalid(format!("there is no seat {seat}")))?;
        let (map, eyes) = (self.0.map(), self.0.perspective(power));
        let orders =
            eyes.orders.iter().map(|orders| orders.iter().map(|order| json!(order.wire(map))).collect::<Json>());
        let regions: Vec<&str> = eyes.regions.iter().map(|&region| map.id(region)).collect();
        Ok(json!([eyes.powers.map(Power::seat), regions, orders.collect::<Json>()]).to_string())
    }

    fn resolve(&self, board: &str) -> PyResult<String> {
        let board: Board = json::parse_small(board).map_err(|error| invalid(error.within_line()))?;
        Ok(board.resolve(self.0.map()).map_err(invalid)?.to_string())
    }

    fn adjudicate<'py>(
        &self,
        units: PyReadonlyArrayDyn<'py, i64>,
        orders: PyReadonlyArrayDyn<'py, i64>,
    ) -> PyResult<(Numbers<'py>, Numbers<'py>)> {
        let (py, units, orders) = (units.py(), units.as_slice().map_err(invalid)?, orders.as_slice().map_err(invalid)?);
        let (after, results) = py.detach(|| self.0.adjudicate(units, orders)).map_err(exception)?;
        Ok((after.into_pyarray(py), results.into_pyarray(py)))
    }
}
