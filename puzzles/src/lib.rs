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

// Each group imports only from those above it.
#[macro_use]
mod base;

mod spec;

pub mod jelly;
pub mod marbles;
pub mod monkey;
pub mod snakes;

#[macro_use]
mod registry;

mod diagnose;
mod draw;
mod generate;
mod grade;
mod memory;
mod pack;
mod play;
mod read;
mod solve;
#[cfg(test)]
mod testing;

pub use base::budget::{DEFAULT_SEARCH_MEMORY, Limits, Supervisor};
pub use base::failure::{Failure, FailureCode};
pub use base::text::error::ReadError;
pub use base::vector::Kernels;
pub use diagnose::{Behaviour, Diagnoser, Diagnosis, DiagnosisKind};
pub use draw::Picture;
pub use generate::{Described, Generated, Generator, Request, Split, Trials};
pub use grade::{Grade, Grader, Verdict};
pub use play::{Choice, Play, PlayStatus};
pub use read::{BatchBuilder, Item, Part, PartBuffer, Parts, ReadAt, Reader};
pub use registry::batch::Batch;
pub use registry::instance::{Instance, Route};
pub use registry::judge::Judge;
pub use solve::{Answer, Answers, Solution, Solver};
pub use spec::search::Detail;

/// What only this project's other crates need. It may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::base::text::encoding::{decode, utf8_reader};
    pub use crate::base::threads::{MayContinue, on_threads};
    pub use crate::diagnose::size_in_words;
    pub use crate::draw::picture_bytes;
    pub use crate::generate::generated::board_id;
    pub use crate::grade::claim::significant_lines;
    pub use crate::memory::{MemoryShare, SearchMemory, usable_memory};
    pub use crate::read::{Document, looks_like_data, other_judge, read_while, suggestion};
    pub use crate::registry::numbers::{numbers_of_route, route_of_numbers};
}
