//! Python's values as the library takes them.

use crate::daemon::Daemon;
use crate::outcome::value_error;
use puzzled_puzzles::Judge;
use pyo3::prelude::*;
use pyo3::types::{PyString, PyTuple};
use std::borrow::Cow;

/// Boards and where to search them, from a tuple.
pub struct Job<'py> {
    pub judge: Judge,
    pub texts: Bound<'py, PyTuple>,
    pub threads: Option<usize>,
    pub daemon: Option<Bound<'py, Daemon>>,
}

impl<'a, 'py> FromPyObject<'a, 'py> for Job<'py> {
    type Error = PyErr;

    fn extract(tuple: Borrowed<'a, 'py, PyAny>) -> PyResult<Self> {
        let (puzzle, texts, threads, daemon): (&str, _, _, _) = tuple.extract()?;
        Ok(Self { judge: puzzle.parse().map_err(value_error)?, texts, threads, daemon })
    }
}

/// The text of each `str` or `bytes`. It may be read without the GIL, since none can change.
pub fn texts_of<'a>(texts: &'a Bound<PyTuple>) -> PyResult<Vec<Cow<'a, [u8]>>> {
    let mut all = Vec::with_capacity(texts.len());
    for text in texts.iter_borrowed() {
        all.push(match text.extract().map(str::as_bytes).or_else(|_| text.extract::<&[u8]>()) {
            Ok(whole) => whole.into(),
            // Half of a surrogate pair spoils only its own board.
            Err(_) => text.cast::<PyString>()?.to_string_lossy().as_bytes().to_vec().into(),
        });
    }
    Ok(all)
}
