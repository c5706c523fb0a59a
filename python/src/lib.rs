//! `puzzled._native`, which the Python package `puzzled` wraps with defaults, types and docs.

mod arguments;
mod batches;
mod chunks;
mod daemon;
mod outcome;
mod positions;
mod rows;

/// The system's allocator hands each batch's memory back, which doubles the time of small boards.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::{
        batches::{solve, verify},
        daemon::Daemon,
        positions::{draw, play},
        rows::{Rows, prompt, reward},
    };
    use pyo3::prelude::*;
    use std::ffi::OsString;

    #[pyfunction]
    fn run_client(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| puzzled_client::run(arguments))
    }

    #[pyfunction]
    fn run_daemon(py: Python, arguments: Vec<OsString>) -> u8 {
        py.detach(|| puzzled::run(arguments))
    }
}
