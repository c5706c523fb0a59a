//! The list of puzzles and judges, and the types that hold a board of any of them.

#[macro_use]
pub(crate) mod instance;

pub(crate) mod batch;
pub(crate) mod judge;
pub(crate) mod numbers;
