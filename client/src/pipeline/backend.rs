//! Who does the solving: this process, or a daemon. Both give the same answers.

use super::remote::{Remote, RemoteOptions};
use super::solved::Solved;
use crate::exit::Outcome;
use puzzled_puzzles::internal::SearchMemory;
use puzzled_puzzles::{Answers, Batch, Detail, Instance, Judge, Solver, Supervisor};
use std::cell::Cell;
use std::sync::Arc;

/// The positions that a search visits between two questions to its supervisor.
const POSITIONS_PER_POLL: u64 = 1 << 16;

/// Is told, about once a millisecond, how many positions the search of one board has visited.
pub type Watcher = Arc<dyn Fn(u64) + Send + Sync>;

#[derive(Clone)]
pub struct Backend {
    remote: Option<Arc<Remote>>,
    pub memory: Arc<SearchMemory>,
    pub watcher: Option<Watcher>,
}

/// One thread's way to the backend.
pub struct SolverHandle {
    backend: Backend,
    solver: Box<Solver>,
}

impl Backend {
    /// Starts no runtime unless a daemon is named.
    pub fn new(daemon: Option<RemoteOptions>, search_memory: usize) -> Outcome<Self> {
        let remote = daemon.map(|daemon| daemon.connect(search_memory)).transpose()?.map(Arc::new);
        Ok(Self { remote, memory: SearchMemory::fitting(search_memory).into(), watcher: None })
    }

    /// For a daemon, how many calls to keep in flight.
    pub fn calls_in_flight(&self) -> Option<usize> {
        self.remote.as_ref().map(|remote| remote.calls_in_flight)
    }

    pub fn handle(&self) -> SolverHandle {
        SolverHandle { backend: self.clone(), solver: Box::default() }
    }
}

/// Takes memory from a thread's share, and tells of the work done.
struct Watched<'a> {
    share: &'a dyn Supervisor,
    watcher: Option<&'a Watcher>,
    positions: Cell<u64>,
}

impl Supervisor for Watched<'_> {
    fn may_continue(&self, is_first: bool) -> bool {
        self.positions.set(POSITIONS_PER_POLL + if is_first { 0 } else { self.positions.get() });
        self.watcher.inspect(|watcher| watcher(self.positions.get()));
        self.share.may_continue(is_first)
    }

    fn may_hold(&self, total: usize) -> bool {
        self.share.may_hold(total)
    }
}

impl SolverHandle {
    pub fn solve(&mut self, batch: &Batch, detail: Detail) -> Outcome<Answers> {
        let Backend { remote, memory, watcher } = &self.backend;
        if let Some(remote) = remote {
            return (remote.solve)(batch, detail);
        }
        Ok(memory.lend(&mut self.solver, |solver, share| {
            let watched = Watched { share, watcher: watcher.as_ref(), positions: Cell::new(0) };
            solver.solve_batch(
                batch,
                0..batch.len(),
                detail,
                share.limits().supervised_by(&watched),
            )
        }))
    }

    /// Solves boards of our own making, with routes. A stopped search ends the command.
    pub fn solve_all(&mut self, judge: Judge, boards: Vec<Instance>) -> Outcome<Vec<Solved>> {
        let answers = self.solve(&Batch::new(judge, &boards)?, Detail::Route)?;
        let both = boards.into_iter().zip(answers.iter());
        both.map(|(board, answer)| Ok(Solved::new(board, answer.map_err(Clone::clone)?))).collect()
    }
}
