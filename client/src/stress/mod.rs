//! The search for a small board on which a program fails, and for the reason.

mod answer;
mod climb;
mod debug_output;
mod explain;
pub mod findings;
pub mod report;
pub mod search;
pub mod session;
pub mod setup;
mod shrink;
