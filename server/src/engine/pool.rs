//! A thread pool that takes turns between callers.

use prometheus_client::metrics::gauge::Gauge;
use std::collections::{HashMap, VecDeque};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::{io, thread};

type Job = Box<dyn FnOnce() + Send>;

/// One of those among whom the workers are shared.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Caller(u64);

impl Caller {
    pub fn unique() -> Self {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

pub struct Pool {
    workers: usize,
    queue: Mutex<Queue>,
    has_work: Condvar,
}

#[derive(Default)]
struct Queue {
    lines: HashMap<Caller, Line>,
    /// The callers with jobs waiting, the one served longest ago first.
    turns: VecDeque<Caller>,
    running: usize,
}

#[derive(Default)]
struct Line {
    jobs: VecDeque<Job>,
    running: usize,
}

impl Queue {
    /// Whose job may start now. Beyond `workers`, one spare thread serves a caller with nothing
    /// running, so that long searches cannot shut everyone else out.
    fn next_turn(&self, workers: usize) -> Option<usize> {
        let running = self.turns.iter().map(|caller| self.lines[caller].running);
        let (turn, running) = running.enumerate().min_by_key(|&(_, running)| running)?;
        (self.running < workers || running == 0).then_some(turn)
    }

    fn start(&mut self, workers: usize) -> Option<(Caller, Job)> {
        let caller = self.turns.remove(self.next_turn(workers)?)?;
        let line = self.lines.get_mut(&caller)?;
        let job = line.jobs.pop_front()?;
        if !line.jobs.is_empty() {
            self.turns.push_back(caller);
        }
        line.running += 1;
        self.running += 1;
        Some((caller, job))
    }

    fn finish(&mut self, caller: Caller) {
        self.running -= 1;
        let line = self.lines.entry(caller).or_default();
        line.running -= 1;
        if line.running == 0 && line.jobs.is_empty() {
            self.lines.remove(&caller);
        }
    }
}

impl Pool {
    /// The threads live as long as the process.
    pub fn start(workers: usize, busy: Gauge) -> io::Result<Arc<Self>> {
        let pool = Arc::new(Self { workers, queue: Mutex::default(), has_work: Condvar::new() });
        for _ in 0..=workers {
            let (pool, busy) = (pool.clone(), busy.clone());
            thread::Builder::new().name("solver".into()).spawn(move || pool.work(&busy))?;
        }
        Ok(pool)
    }

    pub fn workers(&self) -> usize {
        self.workers
    }

    pub fn push(&self, caller: Caller, job: Job) {
        let mut queue = self.lock();
        let jobs = &mut queue.lines.entry(caller).or_default().jobs;
        jobs.push_back(job);
        if jobs.len() == 1 {
            queue.turns.push_back(caller);
        }
        self.wake_if_needed(queue);
    }

    fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn wake_if_needed(&self, queue: MutexGuard<Queue>) {
        let can_start = queue.running <= self.workers && queue.next_turn(self.workers).is_some();
        drop(queue);
        if can_start {
            self.has_work.notify_one();
        }
    }

    fn work(&self, busy: &Gauge) {
        let mut queue = self.lock();
        loop {
            let Some((caller, job)) = queue.start(self.workers) else {
                queue = self.has_work.wait(queue).unwrap_or_else(PoisonError::into_inner);
                continue;
            };
            self.wake_if_needed(queue);
            busy.inc();
            _ = catch_unwind(AssertUnwindSafe(job));
            busy.dec();
            queue = self.lock();
            queue.finish(caller);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::mpsc::channel;
    use std::time::Duration;

    const PATIENCE: Duration = Duration::from_secs(10);

    #[test]
    fn a_caller_that_holds_every_worker_does_not_shut_out_another() {
        let pool = Pool::start(1, Gauge::default()).unwrap();
        let (greedy, modest) = (Caller::unique(), Caller::unique());
        let ((release, held), (done, order)) = (channel::<()>(), channel());
        pool.push(greedy, Box::new(move || _ = held.recv()));
        for (caller, name) in [(greedy, "greedy"), (modest, "modest")] {
            let done = done.clone();
            pool.push(caller, Box::new(move || done.send(name).unwrap()));
        }
        assert_eq!(order.recv_timeout(PATIENCE), Ok("modest"));
        drop(release);
        assert_eq!(order.recv_timeout(PATIENCE), Ok("greedy"));
    }

    #[test]
    fn panics_cost_no_thread() {
        let (pool, caller) = (Pool::start(1, Gauge::default()).unwrap(), Caller::unique());
        let (done, finished) = channel();
        (0..3).for_each(|_| pool.push(caller, Box::new(|| panic!("on purpose"))));
        pool.push(caller, Box::new(move || done.send(()).unwrap()));
        assert_eq!(finished.recv_timeout(PATIENCE), Ok(()));
    }
}
