//! One turn of one thread: solves, within the daemon's limits on time and memory.

use super::Shared;
use puzzled_puzzles::{
    Answers, Batch, Detail, Failure, Instance, Judge, Limits, Solution, Solver, Supervisor,
};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

/// After a turn that used more search memory than this, the thread gives it back.
const KEPT_MEMORY: usize = 16 << 20;

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::default();
}

pub struct Worker<'a> {
    shared: &'a Shared,
    is_cancelled: &'a dyn Fn() -> bool,
    turn_started: Instant,
    search_started: Cell<Instant>,
    /// This turn's share of the memory for all searches.
    granted: Cell<usize>,
    has_solved: Cell<bool>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(shared: &'a Shared, is_cancelled: &'a dyn Fn() -> bool) -> Self {
        let now = Instant::now();
        Self {
            shared,
            is_cancelled,
            turn_started: now,
            search_started: now.into(),
            granted: 0.into(),
            has_solved: false.into(),
        }
    }

    pub fn turn_started(&self) -> Instant {
        self.turn_started
    }

    /// `memory` is the caller's own budget for the search, or 0 for the daemon's.
    pub fn solve(
        &self,
        judge: Judge,
        board: &Instance,
        detail: Detail,
        memory: u64,
    ) -> Result<Solution, Failure> {
        let outcome =
            SOLVER.with_borrow_mut(|solver| solver.solve(judge, board, detail, self.begin(memory)));
        if !(self.is_cancelled)() {
            self.shared.metrics.count(
                Some(judge),
                outcome.as_ref().map(|solution| solution.steps.is_some()),
                1,
            );
        }
        outcome
    }

    pub fn solve_batch(
        &self,
        batch: &Batch,
        positions: Range<usize>,
        detail: Detail,
        memory: u64,
    ) -> Answers {
        let answers = SOLVER.with_borrow_mut(|solver| {
            solver.solve_batch(batch, positions, detail, self.begin(memory))
        });
        if !(self.is_cancelled)() {
            let count = |outcome, instances| {
                self.shared.metrics.count(Some(batch.judge()), outcome, instances)
            };
            let solved = answers.steps.iter().filter(|&&steps| steps >= 0).count();
            count(Ok(true), solved);
            count(Ok(false), answers.steps.len() - solved - answers.failures.len());
            answers.failures.iter().for_each(|failure| count(Err(failure), 1));
        }
        answers
    }

    /// Counts an instance that never reached a search.
    pub fn count_refused(&self, judge: Option<Judge>, failure: &Failure) {
        self.shared.metrics.count(judge, Err(failure), 1);
    }

    fn begin(&self, memory: u64) -> Limits<'_> {
        self.has_solved.set(true);
        let most = self.shared.limits.search_memory;
        Limits::memory(if memory == 0 { most } else { memory.min(most as u64) as usize })
            .supervised_by(self)
    }
}

impl Supervisor for Worker<'_> {
    fn may_continue(&self, is_first: bool) -> bool {
        if is_first {
            self.search_started.set(Instant::now());
        }
        !(self.is_cancelled)()
            && self.search_started.get().elapsed() < self.shared.limits.instance_time
    }

    fn may_hold(&self, total: usize) -> bool {
        let more = total.saturating_sub(self.granted.get());
        let add = |in_use: usize| {
            Some(in_use + more).filter(|&sum| sum <= self.shared.limits.total_search_memory)
        };
        let is_granted = more == 0
            || self.shared.search_memory_in_use.fetch_update(Relaxed, Relaxed, add).is_ok();
        if is_granted {
            self.granted.update(|granted| granted + more);
        }
        is_granted
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        if self.granted.get() > KEPT_MEMORY {
            SOLVER.take();
        }
        self.shared.search_memory_in_use.fetch_sub(self.granted.get(), Relaxed);
        if self.has_solved.get() {
            self.shared.metrics.solve_seconds.observe(self.turn_started.elapsed().as_secs_f64());
        }
    }
}
