//! A board's result, or why it has none, as an object of the result's class.

use puzzled_puzzles::Failure;
use puzzled_wire::v1;
use pyo3::call::PyCallArgs;
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

pub type Object<'py> = Bound<'py, PyAny>;
/// The failure has the line at fault.
pub type Outcome<Fields> = Result<Fields, Box<v1::Failure>>;

/// A bad argument is no result.
pub fn value_error(cause: impl ToString) -> PyErr {
    PyValueError::new_err(cause.to_string())
}

pub fn failed(failure: impl Into<v1::Failure>) -> Box<v1::Failure> {
    Box::new(failure.into())
}

pub fn to_object<'py>(
    class: &Object<'py>,
    outcome: Outcome<impl PyCallArgs<'py>>,
) -> PyResult<Object<'py>> {
    let (line, Failure { code, message, .. }) = match outcome {
        Ok(fields) => return class.call1(fields),
        Err(failure) => (failure.line.max(1), (*failure).into()),
    };
    let error = [("code", code.name()), ("message", &message)].into_py_dict(class.py())?;
    error.set_item("line", line)?;
    let status = if code.is_bad_input() { "invalid" } else { "stopped" };
    class.call((status,), Some(&[("error", error)].into_py_dict(class.py())?))
}
