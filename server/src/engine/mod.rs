//! Solves on a pool of threads, fairly and within limits.
//!
//! ```text
//! scheduler   decides which jobs run, by the rules in run_queue
//! state       what all calls share
//! quota       counts the bytes that a call holds
//! worker      solves; pauses a long search, or makes it wait for memory
//! ```
//!
//! A *job* is some work of one call that runs on a thread, and a *caller* is a connection.

pub(crate) mod limits;
pub(crate) mod quota;
pub(crate) mod run_queue;
mod scheduler;
pub(crate) mod state;
pub(crate) mod worker;
