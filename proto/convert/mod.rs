//! Between messages and validated types.

pub(crate) mod instances;
pub(crate) mod puzzles;
mod results;
