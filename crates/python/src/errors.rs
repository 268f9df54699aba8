//! Our errors as Python's exceptions.

use std::fmt::Display;
use std::io;

use pyo3::exceptions::{PyKeyboardInterrupt, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use tiltyard_game::files::FileError;
use tiltyard_learning::{Error, Interrupt};

pub fn invalid(cause: impl Display) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn exception(error: Error) -> PyErr {
    match error {
        Error::Invalid(why) => PyValueError::new_err(why),
        Error::Failed(why) => PyRuntimeError::new_err(why),
        Error::Interrupted => PyKeyboardInterrupt::new_err(()),
    }
}

pub fn file_exception(error: FileError) -> PyErr {
    match &error {
        FileError::Read { cause, .. } | FileError::Write { cause, .. } => {
            io::Error::new(cause.kind(), error.to_string()).into()
        }
        FileError::TooLarge { .. } => invalid(error),
    }
}

/// Does `work` without the GIL, and stops it when a signal's handler raises an exception, as Ctrl-C's does.
pub fn interruptibly<T: Send>(py: Python, work: impl FnOnce(Interrupt) -> Result<T, Error> + Send) -> PyResult<T> {
    py.detach(|| {
        let mut raised = None;
        let done = work(&mut || {
            raised = raised.take().or_else(|| Python::attach(|py| py.check_signals()).err());
            raised.is_some()
        });
        raised.map_or_else(|| done.map_err(exception), Err)
    })
}
