//! Between messages and validated types.

pub(crate) mod puzzles;
mod results;
