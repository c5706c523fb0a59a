//! What a job solves with: a solver, under the daemon's limits on time and memory.

use super::quota::Quota;
use super::scheduler::Execution;
use super::state::Engine;
use crate::metrics::{Label, Labels};
use puzzled_puzzles::internal::MemoryShare;
use puzzled_puzzles::{Answers, Batch, Detail, Judge, Limits, Solver, Supervisor};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};
use tonic::Status;

/// A job may use some memory without asking, so that short work never waits for it: this much of
/// the total, within these bounds. It is also the most that a thread keeps for its next job.
const UNCOUNTED_PARTS: usize = 128;
const UNCOUNTED_MEMORY: (usize, usize) = (1 << 20, 8 << 20);

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::default();
}

/// A job's access to the solver, the limits and the statistics, for as long as the job runs.
pub struct Worker<'a> {
    pub engine: &'a Engine,
    /// That of the job's call.
    pub quota: &'a Arc<Quota>,
    /// `None` for work that takes less time than a handover would, and is done where it arrives.
    execution: Option<&'a Execution>,
    started: Instant,
    /// The run time at which the current search started.
    search_started: Cell<Duration>,
    memory: MemoryShare<'a>,
    /// These are added to the statistics only if the job's result is used.
    counts: RefCell<Vec<(Labels, usize)>>,
}

impl<'a> Worker<'a> {
    pub fn new(quota: &'a Arc<Quota>, execution: Option<&'a Execution>) -> Self {
        let (engine, started) = (&*quota.engine, Instant::now());
        let (memory, (search_started, counts)) = (engine.memory.share(), Default::default());
        Self { engine, quota, execution, started, search_started, memory, counts }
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

    /// Waits for memory for work that has no checkpoints, such as decoding. No caller sees the error.
    pub fn reserve(&self, bytes: usize) -> Result<(), Status> {
        if self.may_hold(bytes) { Ok(()) } else { Err(Status::cancelled("the job was stopped")) }
    }

    /// The limits for a search. `memory` is the caller's own budget, or 0 for the daemon's.
    pub fn search_limits(&self, memory: u64) -> Limits<'_> {
        let most = self.engine.memory.limit();
        let memory = if memory == 0 { most } else { memory.min(most as u64) as usize };
        Limits::memory(memory).supervised_by(self)
    }

    /// Solves and counts the boards `at` some positions. `memory` is as for [`Self::search_limits`].
    pub fn solve(&self, batch: &Batch, at: Range<usize>, detail: Detail, memory: u64) -> Answers {
        let limits = self.search_limits(memory);
        let answers = SOLVER.with_borrow_mut(|it| it.solve_batch(batch, at, detail, limits));
        let count = |outcome, more| self.count(Some(batch.judge()), ("outcome", outcome), more);
        let solved = answers.steps.iter().filter(|&&steps| steps >= 0).count();
        count("solved", solved);
        count("unsolvable", answers.steps.len() - solved - answers.failures.len());
        answers.failures.iter().for_each(|failure| count(failure.code.name(), 1));
        answers
    }

    /// Counts instances with an `outcome`, or claims with a `verdict`.
    pub fn count(&self, judge: Option<Judge>, label: Label, more: usize) {
        let labels = [("puzzle", judge.map_or("unknown", Judge::puzzle)), label];
        let counts = &mut *self.counts.borrow_mut();
        match counts.iter_mut().find(|(known, _)| *known == labels) {
            Some((_, count)) => *count += more,
            None => counts.extend((more > 0).then_some((labels, more))),
        }
    }
}

impl Supervisor for Worker<'_> {
    fn may_continue(&self, is_first: bool) -> bool {
        if is_first {
            self.search_started.set(self.run_time());
        }
        self.checkpoint()
            && self.run_time() - self.search_started.get() < self.engine.limits.instance_time
    }

    /// Past what is uncounted, the job waits for the memory, of which at most one search's limit is
    /// counted. Work with no thread of its own cannot wait, and is refused. False means the same as
    /// for a checkpoint.
    fn may_hold(&self, total: usize) -> bool {
        let (least, most) = UNCOUNTED_MEMORY;
        let uncounted =
            (self.engine.limits.total_search_memory / UNCOUNTED_PARTS).clamp(least, most);
        // Page faults on new memory can keep a job from its next checkpoint for tens of milliseconds,
        // and short jobs would wait behind it. So the first grant pauses it, which makes it medium.
        if total <= uncounted || self.memory.granted() > 0 && self.memory.grow(total, || false) {
            return true;
        }
        // `grow` fails only if the job is cancelled, which `pause_for` reports.
        let wait = |job: &Execution| _ = self.memory.grow(total, || !job.is_stopped());
        self.execution.is_some_and(|job| job.pause_for(|| wait(job)))
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        if self.memory.granted() > 0 {
            // The solver's scratch memory is freed before another search is granted it.
            SOLVER.take();
        }
        let counts = self.counts.take();
        if !counts.is_empty() && !self.execution.is_some_and(Execution::is_stopped) {
            self.engine.metrics.record_job(counts, self.run_time());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::engine::limits::ServerLimits;
    use crate::engine::run_queue::Class;
    use crate::metrics::Metrics;
    use std::sync::mpsc::channel;

    #[test]
    fn a_search_that_stalls_on_new_memory_holds_up_no_short_job() {
        let patience = Duration::from_secs(60);
        let engine = Engine::new(1, ServerLimits::default(), Metrics::new(None));
        let scheduler = engine.scheduler.clone();
        let (connection_bytes, call_bytes) = Default::default();
        let quota = Arc::new(Quota { engine, connection_bytes, call_bytes });
        let (events, happened) = channel();
        let (_keeps_it_stalled, stall) = channel::<()>();
        let large_events = events.clone();
        let _large = scheduler.run(1, Class::Short, move |execution| {
            assert!(Worker::new(&quota, Some(execution)).may_hold(64 << 20));
            _ = large_events.send("has its memory");
            _ = stall.recv();
        });
        assert_eq!(happened.recv_timeout(patience), Ok("has its memory"));
        let _small = scheduler.run(2, Class::Short, move |_| events.send("has run"));
        assert_eq!(happened.recv_timeout(patience), Ok("has run"));
    }
}
