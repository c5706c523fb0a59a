//! A board's result, or why it has none, as an object of the result's class.

use puzzled_puzzles::{Failure, ReadError};
use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

pub type Object<'py> = Bound<'py, PyAny>;
/// A failure, and the line at fault.
type Fault = Box<(Failure, u64)>;
pub type Outcome<Fields> = Result<Fields, Fault>;

/// A bad argument is no result.
pub fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn failed(failure: impl Into<Failure>) -> Fault {
    Box::new((failure.into(), 1))
}

pub fn unread(error: ReadError) -> Fault {
    Box::new((error.failure, error.line.unwrap_or(1)))
}

pub fn to_object<'py>(
    class: &Object<'py>,
    outcome: Outcome<impl PyCallArgs<'py>>,
) -> PyResult<Object<'py>> {
    let (Failure { code, message, .. }, line) = match outcome {
        Ok(fields) => return class.call1(fields),
        Err(fault) => *fault,
    };
    let error = [("code", code.name()), ("message", &message)].into_py_dict(class.py())?;
    error.set_item("line", line)?;
    let status = if code.is_bad_input() { "invalid" } else { "stopped" };
    class.call((status,), Some(&[("error", error)].into_py_dict(class.py())?))
}
