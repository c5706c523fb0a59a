//! Turns inputs into ordered results, on all cores, in this process or on a daemon.
//!
//! ```text
//!  tasks ----> read ----> solve ----> render ----> write
//!  one thread  \______ any number of threads __/   one thread at a time,
//!  at a time                                       in input order
//! ```
//!
//! A task is some small files, or a part of a large one, and costs next to nothing to take. Only a
//! stream (a pipe, compressed data, JSON, or a file with its answers in notes) is read while its
//! task is taken. Each command brings its own last two steps
//! to [`Pipeline::run`], or visits the results with [`Pipeline::each_case`].

mod backend;
mod cases;
mod chunk;
mod notes;
mod open;
mod options;
mod ordered;
mod records;
mod remote;
mod run;
mod solve;
mod solved;
mod stored;
mod tasks;
mod text;
mod timing;
mod wrong_puzzle;

pub use backend::{Backend, SolverHandle};
pub use cases::{Case, Event};
pub use chunk::{Boards, Chunk, Claim, Content, Entry, Invalid};
pub use options::Stored;
pub use ordered::Writer;
pub use remote::RemoteOptions;
pub use run::Pipeline;
pub use solved::Solved;
pub use timing::Timing;
pub use wrong_puzzle::WrongPuzzles;
