//! Refuses `--server` in a build without the `grpc` feature.

use super::options::RemoteOptions;
use crate::exit::{Fatal, Outcome};
use puzzled_puzzles::{Answers, Batch, Detail};
use std::ops::Range;

/// Has no values, since no connection is ever made.
pub enum Remote {}

impl Remote {
    pub fn connect(options: &RemoteOptions, _search_memory: usize) -> Outcome<Self> {
        Err(Fatal::bad(format!(
            "cannot solve on {}: this puzzle was built without its grpc feature; install it with \
             the default features, or leave out --server and PUZZLE_SERVER",
            options.address
        )))
    }

    pub fn lanes(&self) -> usize {
        match *self {}
    }

    pub fn solve(&self, _: &Batch, _: Range<usize>, _: Detail) -> Outcome<Answers> {
        match *self {}
    }
}
