//! Solves on a pool of threads, fairly and within limits.
//!
//! ```text
//! pipeline    cuts a call into jobs, and puts their results in order
//!    |        quota counts the bytes that the call holds
//! scheduler   decides which jobs run, by the rules in run_queue
//!    |
//! worker      solves; pauses a long search, or makes it wait for memory
//! ```
//!
//! The rest of the daemon starts from `handle::Engine`. A *task* is a part of a call that is still
//! to be answered, a *job* is one run of a task on a thread, and a *caller* is a connection.

pub(crate) mod handle;
pub(crate) mod limits;
pub(crate) mod pipeline;
pub(crate) mod quota;
pub(crate) mod run_queue;
mod scheduler;
pub(crate) mod worker;
