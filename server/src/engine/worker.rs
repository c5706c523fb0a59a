//! What a job solves with: a solver, under the daemon's limits on time and memory.

use super::limits::ServerLimits;
use super::memory::SearchMemory;
use super::scheduler::Execution;
use super::statistics::{Outcome, Statistics};
use puzzled_puzzles::{Answers, Batch, Detail, FailureCode, Judge, Limits, Solver, Supervisor};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

/// A job may use this much without asking, so that short work never waits for memory. It is also
/// the most that a thread keeps for its next job.
const UNCOUNTED_MEMORY: usize = 8 << 20;
/// Memory is granted in steps of this size, to take the lock less often.
const MEMORY_STEP: usize = 1 << 20;

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::default();
}

/// What all workers share.
pub(super) struct Shared {
    pub limits: ServerLimits,
    pub memory: SearchMemory,
    pub statistics: Statistics,
}

/// A job's access to the solver, the limits and the statistics, for as long as the job runs.
pub struct Worker<'a> {
    shared: &'a Shared,
    /// `None` for work that is done on the caller's thread.
    execution: Option<&'a Execution>,
    started: Instant,
    /// The run time at which the current search started.
    search_started: Cell<Duration>,
    granted_memory: Cell<usize>,
    /// These are added to the statistics only if the job's result is used.
    counts: RefCell<Vec<(&'a AtomicU64, usize)>>,
    has_solved: Cell<bool>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(shared: &'a Shared, execution: Option<&'a Execution>) -> Self {
        Self {
            shared,
            execution,
            started: Instant::now(),
            search_started: Cell::default(),
            granted_memory: Cell::new(0),
            counts: RefCell::default(),
            has_solved: Cell::new(false),
        }
    }

    pub fn limits(&self) -> &ServerLimits {
        &self.shared.limits
    }

    /// The time that the job has run, without its pauses.
    pub fn run_time(&self) -> Duration {
        self.execution.map_or_else(|| self.started.elapsed(), Execution::run_time)
    }

    /// Lets other jobs run if it is their turn. On false the job should return at once; what it
    /// returns is not used.
    pub fn checkpoint(&self) -> bool {
        self.execution.is_none_or(Execution::checkpoint)
    }

    /// The limits for a search. `memory` is the caller's own budget, or 0 for the daemon's.
    pub fn search_limits(&self, memory: u64) -> Limits<'_> {
        let most = self.shared.memory.limit();
        let memory = if memory == 0 { most } else { memory.min(most as u64) as usize };
        Limits::memory(memory).supervised_by(self)
    }

    /// Solves and counts the boards at `positions`. `memory` is as for [`Self::search_limits`].
    pub fn solve(
        &self,
        batch: &Batch,
        positions: Range<usize>,
        detail: Detail,
        memory: u64,
    ) -> Answers {
        let limits = self.search_limits(memory);
        let answers =
            SOLVER.with_borrow_mut(|solver| solver.solve_batch(batch, positions, detail, limits));
        let judge = Some(batch.judge());
        let solved = answers.steps.iter().filter(|&&steps| steps >= 0).count();
        self.count(judge, Outcome::Solved, solved);
        self.count(
            judge,
            Outcome::Unsolvable,
            answers.steps.len() - solved - answers.failures.len(),
        );
        answers.failures.iter().for_each(|failure| self.count_failure(judge, failure.code));
        self.has_solved.set(true);
        answers
    }

    pub fn count_failure(&self, judge: Option<Judge>, code: FailureCode) {
        self.count(judge, Outcome::Failed(code), 1);
    }

    pub fn count(&self, judge: Option<Judge>, outcome: Outcome, instances: usize) {
        if instances > 0 {
            let counter = self.shared.statistics.counter(judge, outcome);
            self.counts.borrow_mut().push((counter, instances));
        }
    }
}

impl Supervisor for Worker<'_> {
    fn may_continue(&self, is_first: bool) -> bool {
        if is_first {
            self.search_started.set(self.run_time());
        }
        self.checkpoint()
            && self.run_time() - self.search_started.get() < self.shared.limits.instance_time
    }

    /// Also guards work that has no checkpoints, such as decoding. Past [`UNCOUNTED_MEMORY`], the job
    /// waits for the memory, of which at most one search's limit is counted. Work on the caller's
    /// thread cannot wait, and is refused. False means the same as for a checkpoint.
    fn may_hold(&self, total: usize) -> bool {
        let memory = &self.shared.memory;
        let wanted = total.next_multiple_of(MEMORY_STEP).min(memory.limit());
        if total <= UNCOUNTED_MEMORY || wanted <= self.granted_memory.get() {
            return true;
        }
        let Some(execution) = self.execution else { return false };
        let grant = |is_granted: bool| {
            if is_granted {
                self.granted_memory.set(wanted);
            }
            is_granted
        };
        let job = execution.number();
        // Page faults on new memory can keep a job from its next checkpoint for tens of milliseconds,
        // and short jobs would wait behind it. So the first grant pauses it, which makes it medium.
        // `grow` fails only if the job is cancelled, which `pause_for` reports.
        let is_first_grant = self.granted_memory.get() == 0;
        (!is_first_grant && grant(memory.try_grow(job, wanted)))
            || execution
                .pause_for(|| _ = grant(memory.grow(job, wanted, || execution.is_cancelled())))
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        if let Some(execution) = self.execution
            && self.granted_memory.get() > 0
        {
            // The solver's scratch memory is freed before another search is granted it.
            SOLVER.take();
            self.shared.memory.release(execution.number());
        }
        if self.execution.is_some_and(Execution::is_stopped) {
            return;
        }
        for (counter, instances) in self.counts.take() {
            counter.fetch_add(instances as u64, Relaxed);
        }
        if self.has_solved.get() {
            self.shared.statistics.record_solve_time(self.run_time());
        }
    }
}
