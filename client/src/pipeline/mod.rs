//! Turns inputs into one ordered stream of cases, on all cores, in this process or on a daemon.
//!
//! ```text
//!  take a task ----> read ----> solve ----> grade ----> render ----> write
//!  one thread        \_________ any number of threads ________/      the calling thread,
//!  at a time                                                         in input order
//! ```
//!
//! A *part* is a stretch of one input, and a *task* is one part or some small files. Taking a task
//! costs next to nothing, except from a pipe or compressed data, which are read then. Each command
//! brings its own last two steps to [`Pipeline::run`].

mod backend;
mod case;
mod column;
mod grade;
mod ledger;
mod options;
mod ordered;
mod read;
mod records;
mod remote;
mod run;
mod solve;
mod solved;
mod stored;

pub use backend::{Backend, SolverHandle};
pub use case::{Case, Cases, Entry, Part, Stored};
pub use ledger::Ledger;
pub use options::{Pipeline, Purpose};
pub use remote::RemoteOptions;
pub use run::Event;
pub use solved::Solved;
