//! Solves boards of any puzzle.

pub(crate) mod answers;
pub(crate) mod solver;

pub use answers::{Answer, Answers};
pub use solver::{Solution, Solver};
