//! What a job solves with: a solver, under the daemon's limits on time and memory.

use super::limits::ServerLimits;
use super::scheduler::Execution;
use prometheus_client::metrics::{counter::Counter, family::Family, histogram::Histogram};
use puzzled_puzzles::internal::{MemoryShare, SearchMemory};
use puzzled_puzzles::{Answers, Batch, Detail, Judge, Limits, Solver, Supervisor, Verdict};
use std::cell::{Cell, RefCell};
use std::ops::Range;
use std::time::{Duration, Instant};

/// A job may use some memory without asking, so that short work never waits for it: this much of
/// the total, within these bounds. It is also the most that a thread keeps for its next job.
const UNCOUNTED_PARTS: usize = 128;
const UNCOUNTED_MEMORY: (usize, usize) = (1 << 20, 8 << 20);

thread_local! {
    static SOLVER: RefCell<Solver> = RefCell::default();
}

/// The names and values of a series' two labels.
pub type Labels = [(&'static str, &'static str); 2];

/// What all workers share, and the counts of what they have done.
pub struct Shared {
    pub limits: ServerLimits,
    pub memory: SearchMemory,
    /// By puzzle and outcome.
    pub instances: Family<Labels, Counter>,
    /// By puzzle and verdict.
    pub verdicts: Family<Labels, Counter>,
    pub solve_seconds: Histogram,
}

/// A job's access to the solver, the limits and the statistics, for as long as the job runs.
pub struct Worker<'a> {
    shared: &'a Shared,
    /// `None` for work that is done on the caller's thread.
    execution: Option<&'a Execution>,
    started: Instant,
    /// The run time at which the current search started.
    search_started: Cell<Duration>,
    memory: MemoryShare<'a>,
    /// These are added to the statistics only if the job's result is used.
    counts: RefCell<Vec<(Labels, usize)>>,
    has_solved: Cell<bool>,
}

impl<'a> Worker<'a> {
    pub(super) fn new(shared: &'a Shared, execution: Option<&'a Execution>) -> Self {
        Self {
            shared,
            execution,
            started: Instant::now(),
            search_started: Cell::default(),
            memory: shared.memory.share(),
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
        let unsolvable = answers.steps.len() - solved - answers.failures.len();
        self.count_outcome(judge, "solved", solved);
        self.count_outcome(judge, "unsolvable", unsolvable);
        answers.failures.iter().for_each(|it| self.count_outcome(judge, it.code.name(), 1));
        self.has_solved.set(true);
        answers
    }

    pub fn count_outcome(&self, judge: Option<Judge>, outcome: &'static str, instances: usize) {
        let puzzle = judge.map_or("unknown", Judge::puzzle);
        self.count([("puzzle", puzzle), ("outcome", outcome)], instances);
    }

    pub fn count_verdict(&self, judge: Judge, verdict: Verdict, claims: usize) {
        self.count([("puzzle", judge.puzzle()), ("verdict", verdict.name())], claims);
    }

    fn count(&self, labels: Labels, more: usize) {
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
            && self.run_time() - self.search_started.get() < self.shared.limits.instance_time
    }

    /// Also guards work that has no checkpoints, such as decoding. Past what is uncounted, the job
    /// waits for the memory, of which at most one search's limit is counted. Work on the caller's
    /// thread cannot wait, and is refused. False means the same as for a checkpoint.
    fn may_hold(&self, total: usize) -> bool {
        let (least, most) = UNCOUNTED_MEMORY;
        let uncounted = (self.limits().total_search_memory / UNCOUNTED_PARTS).clamp(least, most);
        // Page faults on new memory can keep a job from its next checkpoint for tens of milliseconds,
        // and short jobs would wait behind it. So the first grant pauses it, which makes it medium.
        if total <= uncounted || self.memory.granted() > 0 && self.memory.grow(total, || false) {
            return true;
        }
        // `grow` fails only if the job is cancelled, which `pause_for` reports.
        self.execution.is_some_and(|execution| {
            execution.pause_for(|| _ = self.memory.grow(total, || !execution.is_cancelled()))
        })
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        if self.memory.granted() > 0 {
            // The solver's scratch memory is freed before another search is granted it.
            SOLVER.take();
        }
        if self.execution.is_some_and(Execution::is_stopped) {
            return;
        }
        let Shared { instances, verdicts, solve_seconds, .. } = self.shared;
        for (labels @ [_, (name, _)], count) in self.counts.take() {
            let family = if name == "verdict" { verdicts } else { instances };
            family.get_or_create(&labels).inc_by(count as u64);
        }
        if self.has_solved.get() {
            solve_seconds.observe(self.run_time().as_secs_f64());
        }
    }
}
