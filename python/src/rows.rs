//! The rows of a dataset: making them, posing them and scoring replies to them.

use crate::arguments::texts_of;
use crate::chunks::{CHUNK_BYTES, cores, in_chunks, interruptible};
use crate::outcome::value_error;
use puzzled_client::Row;
use puzzled_puzzles::{Failure, Generator, Judge, Request};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyString, PyTuple};

/// The fields of a [`Request`], from a dict.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Filters {
    size: Option<(usize, usize)>,
    largest_size: bool,
    steps: Option<(u32, u32)>,
    jumps: Option<(u32, u32)>,
    unsolvable: Option<f64>,
    split: Option<String>,
    even: bool,
    suite: bool,
    threads: Option<usize>,
}

/// Yields the lines of `generate --json`.
#[pyclass]
pub struct Rows {
    judge: Judge,
    seed: u64,
    generator: Generator,
}

#[pymethods]
impl Rows {
    #[new]
    fn new(puzzle: &str, count: Option<u64>, seed: u64, filters: Filters) -> PyResult<Self> {
        let judge = puzzle.parse().map_err(value_error)?;
        let mut request = Request::new(count, seed);
        request.size = filters.size;
        request.largest_size = filters.largest_size;
        request.steps = filters.steps.map(|(least, most)| least..=most);
        request.jumps = filters.jumps.map(|(least, most)| least..=most);
        request.unsolvable = filters.unsolvable;
        request.split = filters.split.map(|name| name.parse()).transpose().map_err(value_error)?;
        request.even = filters.even;
        request.suite = filters.suite;
        request.threads = filters.threads.unwrap_or_else(cores);
        Ok(Self { judge, seed, generator: Generator::new(judge, request).map_err(value_error)? })
    }

    fn next_line(&mut self, py: Python) -> PyResult<Option<String>> {
        let row = interruptible(py, |may_continue| {
            let Some(generated) = self.generator.next_while(may_continue)? else { return Ok(None) };
            Ok(Some(Row::new(self.judge, self.seed, &generated, generated.describe(may_continue)?)))
        })?;
        let row = row.map_err(|failure: Failure| PyRuntimeError::new_err(failure.message))?;
        row.map(|row| serde_json::to_string(&row).map_err(value_error)).transpose()
    }

    fn left_out(&self) -> Option<String> {
        self.generator.left_out()
    }
}

#[pyfunction]
pub fn prompt(puzzle: &str, text: &str) -> PyResult<String> {
    let pose = |judge: Judge| judge.prompt(&judge.read(text.as_bytes())?);
    puzzle.parse().and_then(pose).map_err(value_error)
}

#[pyfunction]
pub fn reward(
    replies: Vec<Bound<PyString>>,
    puzzles: Vec<PyBackedStr>,
    texts: &Bound<PyTuple>,
) -> PyResult<Vec<f64>> {
    let (py, texts) = (texts.py(), texts_of(texts)?);
    if [puzzles.len(), texts.len()] != [replies.len(); 2] {
        return Err(value_error("each column must have one value for each completion"));
    }
    // A model may write half of a surrogate pair, which must not stop its training.
    let replies: Vec<_> = replies.iter().map(|reply| reply.to_string_lossy()).collect();
    let chunks = in_chunks(py, &texts, CHUNK_BYTES, None, |range, solver, watch| {
        let mut reward = |at: usize| -> Result<f64, Failure> {
            let judge: Judge = puzzles[at].parse()?;
            judge.reward(solver, &judge.read(&texts[at])?, &replies[at], watch.limits())
        };
        range
            .map(|at| reward(at).map_err(|cause| value_error(format!("row {at}: {cause}"))))
            .collect::<PyResult<Vec<_>>>()
    })?;
    Ok(chunks.concat())
}
