//! Who does the solving: this process, or a daemon. Both give the same answers.

use super::remote::{Remote, RemoteOptions};
use super::solved::Solved;
use crate::exit::Outcome;
use puzzled_puzzles::{Answers, Batch, Detail, Instance, Judge, Limits, Solver};
use std::ops::Range;

pub struct Backend {
    remote: Option<Remote>,
    search_memory: usize,
}

/// One thread's way to the backend.
pub enum SolverHandle<'a> {
    Embedded(Box<Solver>, usize),
    Remote(&'a Remote),
}

impl Backend {
    /// Starts no runtime unless a daemon is named.
    pub fn new(remote: Option<&RemoteOptions>, search_memory: usize) -> Outcome<Self> {
        Ok(Self {
            remote: remote.map(|options| Remote::connect(options, search_memory)).transpose()?,
            search_memory,
        })
    }

    /// For a daemon, how many calls to keep in flight.
    pub fn calls_in_flight(&self) -> Option<usize> {
        self.remote.as_ref().map(Remote::lanes)
    }

    pub fn handle(&self) -> SolverHandle<'_> {
        match &self.remote {
            Some(remote) => SolverHandle::Remote(remote),
            None => SolverHandle::Embedded(Box::default(), self.search_memory),
        }
    }
}

impl SolverHandle<'_> {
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
