//! Python's values as the library takes them.

use crate::daemon::Daemon;
use crate::outcome::value_error;
use puzzled_puzzles::Judge;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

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

/// The bytes of each `str` or `bytes`. They may be read without the GIL, since none can change.
pub fn texts_of<'a>(texts: &'a Bound<PyTuple>) -> PyResult<Vec<&'a [u8]>> {
    let mut all = Vec::with_capacity(texts.len());
    for text in texts.iter_borrowed() {
        let bytes = text.extract::<&str>().map(str::as_bytes);
        all.push(bytes.or_else(|error| text.extract::<&[u8]>().map_err(|_| error))?);
    }
    Ok(all)
}
