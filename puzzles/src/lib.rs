//! Rules, readers and exact solvers for four contest search puzzles.
//!
//! ```
//! use puzzled_puzzles::{Detail, Judge, Limits, Solver};
//!
//! let judge: Judge = "snakes".parse()?;
//! let board = judge.read(b"2 1\n2 60\n51 98\n61 50\n")?;
//! let solution = Solver::new().solve(judge, &board, Detail::Route, Limits::default())?;
//! assert_eq!(solution.steps, Some(4));
//! # Ok::<(), Box<dyn std::error::Error>>(())
//! ```

#[macro_use]
mod instance;
#[macro_use]
mod vector;

pub mod jelly;
pub mod marbles;
pub mod monkey;
pub mod snakes;

mod batch;
mod bitgrid;
mod budget;
mod draw;
mod failure;
mod generate;
mod grade;
mod judge;
mod pack;
mod puzzle;
mod read;
mod reference;
mod route;
mod scan;
mod solver;
#[cfg(test)]
mod testing;

pub use batch::{Answer, Answers, Batch};
pub use budget::{DEFAULT_SEARCH_MEMORY, Limits, Supervisor};
pub use draw::Picture;
pub use failure::{Failure, FailureCode};
pub use generate::{Generator, Request, Trials};
pub use grade::{Grade, Verdict};
pub use instance::{Instance, Route};
pub use judge::Judge;
pub use puzzle::Detail;
pub use read::{Item, ReadError, Reader, Source};
pub use solver::{Solution, Solver};
pub use vector::Kernels;
