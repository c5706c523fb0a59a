//! Between messages and validated types.

mod puzzles;
mod results;
