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

use std::collections::BTreeMap;
use std::time::Duration;

/// The number of one of those among whom the workers are shared.
pub type Caller = u64;

/// A job's caller, and a number that is lower for an older job.
pub(super) type JobId = (Caller, u64);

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
    /// The jobs of each class that have a worker.
    pub running: [usize; 3],
    last_served_caller: [Caller; 3],
    last_served_class: usize,
    /// The caller of each job that has started and is no longer short. Such a job keeps a thread
    /// while it is paused, so it must take one of a limited number of *slots*.
    slots: Vec<Caller>,
    max_slots: usize,
}

impl<N, P> RunQueue<N, P> {
    pub(super) fn new(workers: usize) -> Self {
        let (waiting, running, last_served_caller, last_served_class, slots) = Default::default();
        let max_slots = 2 * workers + 32;
        Self { workers, waiting, running, last_served_caller, last_served_class, slots, max_slots }
    }

    pub(super) fn running_and_waiting(&self) -> (usize, usize) {
        (self.running.iter().sum(), self.waiting.iter().map(BTreeMap::len).sum())
    }

    pub(super) fn push(&mut self, class: Class, id: JobId, job: Waiting<N, P>) {
        self.waiting[class as usize].insert(id, job);
    }

    pub(super) fn remove(&mut self, id: JobId) -> Option<Waiting<N, P>> {
        self.waiting.iter_mut().find_map(|jobs| jobs.remove(&id))
    }

    /// One caller may take half of the slots.
    fn has_slot_for(&self, caller: Caller) -> bool {
        self.slots.len() < self.max_slots
            && self.slots.iter().filter(|&&holder| holder == caller).count() < self.max_slots / 2
    }

    pub(super) fn take_slot(&mut self, caller: Caller) -> bool {
        self.has_slot_for(caller).then(|| self.slots.push(caller)).is_some()
    }

    pub(super) fn release_slot(&mut self, caller: Caller) {
        let own = self.slots.iter().position(|&holder| holder == caller);
        self.slots.swap_remove(own.expect("the caller has a slot"));
    }

    /// Gives a worker to the next job, if there is one of each. A new job that is not short gets a
    /// slot too.
    pub(super) fn pop(&mut self) -> Option<(Class, Waiting<N, P>)> {
        let has_worker = self.running.iter().sum::<usize>() < self.workers;
        let (class, id @ (caller, _)) = (1..=Class::ALL.len())
            .map(|step| Class::ALL[(self.last_served_class + step) % Class::ALL.len()])
            .filter(|&class| has_worker || class == Class::Short && self.running[0] == 0)
            .filter_map(|class| Some((class, self.next_in(class)?)))
            .min_by_key(|&(class, _)| self.running[class as usize])?;
        let job = self.waiting[class as usize].remove(&id)?;
        if class != Class::Short && matches!(job, Waiting::New(_)) {
            self.slots.push(caller);
        }
        self.running[class as usize] += 1;
        self.last_served_caller[class as usize] = caller;
        self.last_served_class = class as usize;
        Some((class, job))
    }

    fn next_in(&self, class: Class) -> Option<JobId> {
        let jobs = &self.waiting[class as usize];
        let last = (self.last_served_caller[class as usize], u64::MAX);
        // Jobs that start as long leave some slots for those that turn out not to be short.
        let can_run = |&(&(caller, _), job): &(&JobId, &Waiting<N, P>)| {
            class == Class::Short
                || matches!(job, Waiting::Paused(_))
                || self.has_slot_for(caller)
                    && (class == Class::Medium || self.slots.len() < self.max_slots / 4 * 3)
        };
        jobs.range(last..).chain(jobs.range(..last)).find(can_run).map(|(&id, _)| id)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    type Queue = RunQueue<u64, u64>;

    fn push(queue: &mut Queue, class: Class, caller: u64, number: u64) {
        queue.push(class, (caller, number), Waiting::New(number));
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
            queue.running[Class::Long as usize] -= 1;
        }
        assert!(queue.running_and_waiting().1 > 0 && queue.take_slot(100));
    }

    #[test]
    fn one_caller_takes_at_most_half_of_the_slots() {
        let mut queue = Queue::new(1);
        let taken = (0..100).filter(|_| queue.take_slot(1)).count();
        assert_eq!(taken, 17);
        push(&mut queue, Class::Medium, 1, 1);
        assert_eq!(pop(&mut queue), None);
        push(&mut queue, Class::Medium, 2, 2);
        assert_eq!(pop(&mut queue), Some(2));
    }
}
