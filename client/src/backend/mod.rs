//! Who does the solving: this process, or a daemon. Both give the same answers.

mod connect;
mod remote;
mod retry;

use crate::cli::Common;
use crate::exit::Outcome;
use crate::input::cases::Solved;
use puzzled_puzzles::{Answers, Batch, Detail, Instance, Judge, Limits, Solver};
use remote::Remote;
use std::ops::Range;

pub struct Backend {
    remote: Option<Remote>,
    search_memory: usize,
}

/// One thread's way to the backend.
pub enum Lane<'a> {
    Embedded(Box<Solver>, usize),
    Remote(&'a Remote),
}

impl Backend {
    /// Starts no runtime unless a daemon is named.
    pub fn new(common: &Common) -> Outcome<Self> {
        let address = common.server.as_deref().filter(|address| !address.is_empty());
        Ok(Self {
            remote: address.map(|address| Remote::connect(address, common)).transpose()?,
            search_memory: common.search_memory,
        })
    }

    /// For a daemon, how many calls to keep in flight.
    pub fn remote_lanes(&self) -> Option<usize> {
        self.remote.as_ref().map(Remote::lanes)
    }

    pub fn lane(&self) -> Lane<'_> {
        match &self.remote {
            Some(remote) => Lane::Remote(remote),
            None => Lane::Embedded(Box::default(), self.search_memory),
        }
    }
}

impl Lane<'_> {
    pub fn solve(
        &mut self,
        batch: &Batch,
        positions: Range<usize>,
        detail: Detail,
    ) -> Outcome<Answers> {
        match self {
            Self::Embedded(solver, memory) => {
                Ok(solver.solve_batch(batch, positions, detail, Limits::memory(*memory)))
            }
            Self::Remote(remote) => remote.solve(batch, positions, detail),
        }
    }

    /// Solves boards of our own making, with routes. A stopped search ends the command.
    pub fn solve_all(&mut self, judge: Judge, boards: Vec<Instance>) -> Outcome<Vec<Solved>> {
        let answers = self.solve(&Batch::new(judge, &boards)?, 0..boards.len(), Detail::Route)?;
        boards
            .into_iter()
            .zip(answers.iter())
            .map(|(board, answer)| Ok(Solved::new(board, answer.map_err(Clone::clone)?)))
            .collect()
    }
}
