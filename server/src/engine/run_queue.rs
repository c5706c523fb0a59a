//! Decides which job runs next: a multi-level feedback queue.
//!
//! Nobody knows beforehand how long a search will take. So a job starts as *short*, and moves to
//! *medium* and then to *long* as it uses up time.
//!
//! ```text
//! short    caller A: a7 a8    caller C: c1       the classes share the workers equally;
//! medium   caller B: b4                          within a class, callers take turns;
//! long     caller A: a1 a2    caller B: b1       a caller's oldest job goes first
//! ```
//!
//! One short job may run even when every worker is taken, so short work never waits for long work.

use std::collections::{BTreeMap, HashMap};
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// One of those among whom the workers are shared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Caller(u64);

impl Caller {
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(1);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// A job. Of two jobs of one caller, the older is the lesser.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct JobId {
    pub caller: Caller,
    pub number: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Class {
    Short,
    Medium,
    Long,
}

impl Class {
    const ALL: [Self; 3] = [Self::Short, Self::Medium, Self::Long];

    /// The class of a job that has run for this long.
    pub(super) fn after(run_time: Duration) -> Self {
        match run_time.as_millis() {
            ..10 => Self::Short,
            10..1000 => Self::Medium,
            _ => Self::Long,
        }
    }
}

/// A job that waits for a worker. `N` and `P` are what the scheduler needs to start or resume it.
pub(super) enum Waiting<N, P> {
    New(N),
    Paused(P),
}

pub(super) struct RunQueue<N, P> {
    workers: usize,
    waiting: [BTreeMap<JobId, Waiting<N, P>>; 3],
    running: [usize; 3],
    last_served_caller: [Caller; 3],
    last_served_class: usize,
    pub(super) slots: ThreadSlots,
}

/// Counts the jobs that have started and are no longer short. Each keeps a thread while it is
/// paused, so each must take one of a limited number of slots.
pub(super) struct ThreadSlots {
    by_caller: HashMap<Caller, usize>,
    taken: usize,
    limit: usize,
}

impl ThreadSlots {
    /// One caller may take half of the slots.
    fn has_one_for(&self, caller: Caller) -> bool {
        self.taken < self.limit
            && self.by_caller.get(&caller).is_none_or(|&own| own < self.limit / 2)
    }

    pub(super) fn try_take(&mut self, caller: Caller) -> bool {
        let has_one = self.has_one_for(caller);
        if has_one {
            self.taken += 1;
            *self.by_caller.entry(caller).or_default() += 1;
        }
        has_one
    }

    pub(super) fn release(&mut self, caller: Caller) {
        self.taken -= 1;
        if let Some(own @ 2..) = self.by_caller.remove(&caller) {
            self.by_caller.insert(caller, own - 1);
        }
    }
}

impl<N, P> RunQueue<N, P> {
    pub(super) fn new(workers: usize) -> Self {
        Self {
            workers,
            waiting: Default::default(),
            running: [0; 3],
            last_served_caller: Default::default(),
            last_served_class: 0,
            slots: ThreadSlots { by_caller: HashMap::new(), taken: 0, limit: 2 * workers + 32 },
        }
    }

    pub(super) fn running(&self) -> usize {
        self.running.iter().sum()
    }

    pub(super) fn waiting(&self) -> usize {
        self.waiting.iter().map(BTreeMap::len).sum()
    }

    pub(super) fn push(&mut self, class: Class, id: JobId, job: Waiting<N, P>) {
        self.waiting[class as usize].insert(id, job);
    }

    pub(super) fn remove(&mut self, id: JobId) -> Option<Waiting<N, P>> {
        self.waiting.iter_mut().find_map(|jobs| jobs.remove(&id))
    }

    /// Frees the worker of a job that has paused or ended.
    pub(super) fn stop_running(&mut self, class: Class) {
        self.running[class as usize] -= 1;
    }

    /// Gives a worker to the next job, if there is one of each. A new job that is not short gets a
    /// slot too.
    pub(super) fn pop(&mut self) -> Option<(Class, Waiting<N, P>)> {
        let has_worker = self.running() < self.workers;
        let (class, id) = (1..=Class::ALL.len())
            .map(|step| Class::ALL[(self.last_served_class + step) % Class::ALL.len()])
            .filter(|&class| has_worker || class == Class::Short && self.running[0] == 0)
            .filter_map(|class| Some((class, self.next_in(class)?)))
            .min_by_key(|&(class, _)| self.running[class as usize])?;
        let job = self.waiting[class as usize].remove(&id)?;
        if class != Class::Short && matches!(job, Waiting::New(_)) {
            self.slots.try_take(id.caller);
        }
        self.running[class as usize] += 1;
        self.last_served_caller[class as usize] = id.caller;
        self.last_served_class = class as usize;
        Some((class, job))
    }

    fn next_in(&self, class: Class) -> Option<JobId> {
        let jobs = &self.waiting[class as usize];
        let last = JobId { caller: self.last_served_caller[class as usize], number: u64::MAX };
        // Jobs that start as long leave some slots for those that turn out not to be short.
        let can_run = |&(id, job): &(&JobId, &Waiting<N, P>)| {
            class == Class::Short
                || matches!(job, Waiting::Paused(_))
                || self.slots.has_one_for(id.caller)
                    && (class == Class::Medium || self.slots.taken < self.slots.limit / 4 * 3)
        };
        jobs.range(last..).chain(jobs.range(..last)).find(can_run).map(|(&id, _)| id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Queue = RunQueue<u64, u64>;

    fn push(queue: &mut Queue, class: Class, caller: u64, number: u64) {
        queue.push(class, JobId { caller: Caller(caller), number }, Waiting::New(number));
    }

    fn pop(queue: &mut Queue) -> Option<u64> {
        queue.pop().map(|(_, Waiting::New(number) | Waiting::Paused(number))| number)
    }

    #[test]
    fn callers_take_turns_and_each_has_its_oldest_job_first() {
        let mut queue = Queue::new(9);
        for (caller, number) in [(1, 12), (1, 11), (1, 13), (2, 21), (3, 31), (2, 22)] {
            push(&mut queue, Class::Short, caller, number);
        }
        let order: Vec<_> = std::iter::from_fn(|| pop(&mut queue)).collect();
        assert_eq!(order, [11, 21, 31, 12, 22, 13]);
    }

    #[test]
    fn one_short_job_runs_beside_busy_workers() {
        let mut queue = Queue::new(2);
        (0..100).for_each(|number| push(&mut queue, Class::Long, number, number));
        assert!(pop(&mut queue).is_some() && pop(&mut queue).is_some());
        assert_eq!(pop(&mut queue), None);
        push(&mut queue, Class::Short, 1, 100);
        push(&mut queue, Class::Short, 1, 101);
        assert_eq!([pop(&mut queue), pop(&mut queue)], [Some(100), None]);
    }

    #[test]
    fn a_flood_of_short_jobs_leaves_workers_for_long_ones() {
        let mut queue = Queue::new(4);
        (0..10).for_each(|number| push(&mut queue, Class::Short, 1, number));
        (10..20).for_each(|number| push(&mut queue, Class::Long, 1, number));
        while pop(&mut queue).is_some() {}
        assert_eq!(queue.running, [2, 0, 2]);
    }

    #[test]
    fn jobs_that_start_as_long_leave_slots_for_others() {
        let mut queue = Queue::new(1);
        (0..100).for_each(|number| push(&mut queue, Class::Long, number, number));
        while pop(&mut queue).is_some() {
            queue.stop_running(Class::Long);
        }
        assert!(queue.waiting() > 0 && queue.slots.try_take(Caller(100)));
    }

    #[test]
    fn one_caller_takes_at_most_half_of_the_slots() {
        let mut queue = Queue::new(1);
        let taken = (0..100).filter(|_| queue.slots.try_take(Caller(1))).count();
        assert_eq!(taken, 17);
        push(&mut queue, Class::Medium, 1, 1);
        assert_eq!(pop(&mut queue), None);
        push(&mut queue, Class::Medium, 2, 2);
        assert_eq!(pop(&mut queue), Some(2));
    }
}
