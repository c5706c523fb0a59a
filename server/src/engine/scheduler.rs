//! Runs jobs on threads, in the order that the run queue gives.
//!
//! A job is pre-empted by blocking its thread at a checkpoint, so a paused search loses no work.
//! There are therefore more threads than workers: a *worker* is the right to run.

use super::run_queue::{Caller, Class, JobId, RunQueue, Waiting};
use crate::status::job_failed;
use parking_lot::Mutex;
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::time::{Duration, Instant};
use tokio::sync::oneshot;
use tonic::Status;

/// How long a job that is not short runs before the next gets a turn.
const TIME_SLICE: Duration = Duration::from_millis(4);

type Work = Box<dyn FnOnce(&Execution) + Send>;
/// What starts a new job, and the channel that resumes a paused one.
type Start = (Arc<Job>, Work);
type Resume = SyncSender<()>;

pub struct Scheduler {
    pub workers: usize,
    next_number: AtomicU64,
    queue: Mutex<RunQueue<Start, Resume>>,
    /// The last one has the warmest cache. A thread ends when its channel is dropped.
    idle_threads: Mutex<Vec<SyncSender<(Execution, Work)>>>,
}

impl Scheduler {
    pub fn new(workers: usize) -> Arc<Self> {
        let queue = RunQueue::new(workers).into();
        Arc::new(Self { workers, next_number: 0.into(), queue, idle_threads: Mutex::default() })
    }

    pub fn running_and_waiting(&self) -> (usize, usize) {
        self.queue.lock().running_and_waiting()
    }

    /// Queues `work` at once. Dropping the future cancels it, even in the middle of a search.
    ///
    /// Work that starts as [`Class::Short`] may be stopped and then called a second time.
    pub fn run<R: Send + 'static, F: Fn(&Execution) -> R + Send + 'static>(
        self: &Arc<Self>,
        caller: Caller,
        class: Class,
        work: F,
    ) -> impl Future<Output = Result<R, Status>> + use<R, F> {
        let id = (caller, self.next_number.fetch_add(1, Relaxed));
        let job = Arc::new(Job { scheduler: self.clone(), id, is_cancelled: false.into() });
        let (reply, result) = oneshot::channel();
        job.submit(class, work, reply);
        let cancel_on_drop = CancelOnDrop(job);
        async move {
            let _kept = cancel_on_drop;
            result.await.map_err(|_| job_failed())
        }
    }

    /// Starts or resumes every job that may run now. Threads are woken outside the lock.
    fn dispatch(&self) {
        loop {
            let Some((class, waiting)) = self.queue.lock().pop() else { return };
            match waiting {
                Waiting::Paused(resume) => _ = resume.send(()),
                Waiting::New((job, work)) => self.start((Execution::new(job, class), work)),
            }
        }
    }

    /// If there is no thread to be had, the job is dropped, which fails its call.
    fn start(&self, job: (Execution, Work)) {
        let idle = self.idle_threads.lock().pop();
        match idle {
            Some(thread) => _ = thread.send(job),
            None => _ = std::thread::Builder::new().name("solver".into()).spawn(|| run_jobs(job)),
        }
    }
}

fn run_jobs(first: (Execution, Work)) {
    let mut next = Some(first);
    while let Some((execution, work)) = next {
        execution.running_since.set(Some(Instant::now()));
        _ = catch_unwind(AssertUnwindSafe(|| work(&execution)));
        let scheduler = execution.job.scheduler.clone();
        let (thread, jobs) = sync_channel(1);
        let mut idle = scheduler.idle_threads.lock();
        let is_wanted = idle.len() <= scheduler.workers;
        idle.extend(is_wanted.then_some(thread));
        drop((idle, execution));
        scheduler.dispatch();
        // An idle thread must not keep its own channel alive.
        drop(scheduler);
        next = jobs.recv().ok();
    }
}

struct Job {
    scheduler: Arc<Scheduler>,
    id: JobId,
    is_cancelled: AtomicBool,
}

impl Job {
    fn submit<R: Send + 'static>(
        self: &Arc<Self>,
        class: Class,
        work: impl Fn(&Execution) -> R + Send + 'static,
        reply: oneshot::Sender<R>,
    ) {
        let run = move |execution: &Execution| {
            let result = work(execution);
            if execution.must_restart.get() {
                return execution.job.submit(Class::Medium, work, reply);
            }
            // The request must stop counting before its result lets the next one in.
            drop(work);
            _ = reply.send(result);
        };
        self.wait_for_worker(class, Waiting::New((self.clone(), Box::new(run))));
    }

    fn wait_for_worker(&self, class: Class, waiting: Waiting<Start, Resume>) {
        let mut queue = self.scheduler.queue.lock();
        if !self.is_cancelled.load(Relaxed) {
            queue.push(class, self.id, waiting);
        }
        drop(queue);
        self.scheduler.dispatch();
    }
}

/// Cancels a job, whether it is waiting, paused or running.
struct CancelOnDrop(Arc<Job>);

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.0.is_cancelled.store(true, Relaxed);
        // A paused job wakes when its channel is dropped, and then ends without a worker.
        let _removed = self.0.scheduler.queue.lock().remove(self.0.id);
    }
}

/// A job that has started, as its own thread sees it. Dropping it frees its worker and its slot.
pub struct Execution {
    job: Arc<Job>,
    class: Cell<Class>,
    /// When the job got the worker that it has, if it has one.
    running_since: Cell<Option<Instant>>,
    earlier_run_time: Cell<Duration>,
    /// Whether the job outgrew the short class when there was no slot for it. It then gives up its
    /// thread, and starts again once there is one. That happens to a job at most once.
    must_restart: Cell<bool>,
}

impl Execution {
    fn new(job: Arc<Job>, class: Class) -> Self {
        let (running_since, must_restart) = (Some(Instant::now()).into(), false.into());
        let earlier_run_time = Cell::default();
        Self { job, class: class.into(), running_since, earlier_run_time, must_restart }
    }

    /// The time that the job has run, without its pauses.
    pub fn run_time(&self) -> Duration {
        let slice = self.running_since.get().map(|since| since.elapsed());
        self.earlier_run_time.get() + slice.unwrap_or_default()
    }

    /// Whether the job should end at once, since its result will not be used.
    pub fn is_stopped(&self) -> bool {
        self.job.is_cancelled.load(Relaxed) || self.must_restart.get()
    }

    /// Lets other jobs run if it is their turn. Returns whether to go on.
    pub fn checkpoint(&self) -> bool {
        let run_time = self.run_time();
        let class = Class::after(run_time).max(self.class.get());
        if class != Class::Short && run_time >= self.earlier_run_time.get() + TIME_SLICE {
            self.pause(class, || {});
        }
        !self.is_stopped()
    }

    /// Frees the worker, calls `wait`, and waits for a worker again, no longer as a short job.
    /// Returns whether to go on.
    pub fn pause_for(&self, wait: impl FnOnce()) -> bool {
        self.pause(self.class.get().max(Class::Medium), || {
            self.job.scheduler.dispatch();
            wait();
        });
        !self.is_stopped()
    }

    fn pause(&self, class: Class, wait: impl FnOnce()) {
        let mut queue = self.job.scheduler.queue.lock();
        if self.is_stopped() || self.class.get() == Class::Short && !queue.take_slot(self.job.id.0)
        {
            return self.must_restart.set(true);
        }
        self.earlier_run_time.set(self.run_time());
        self.running_since.set(None);
        queue.running[self.class.replace(class) as usize] -= 1;
        drop(queue);
        wait();
        let (resume, resumed) = sync_channel(1);
        self.job.wait_for_worker(class, Waiting::Paused(resume));
        self.running_since.set(resumed.recv().ok().map(|()| Instant::now()));
    }
}

impl Drop for Execution {
    fn drop(&mut self) {
        let mut queue = self.job.scheduler.queue.lock();
        queue.running[self.class.get() as usize] -= usize::from(self.running_since.get().is_some());
        if self.class.get() != Class::Short {
            queue.release_slot(self.job.id.0);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::mpsc::{RecvTimeoutError, Sender, channel};

    /// Only a fault makes a test wait this long.
    const PATIENCE: Duration = Duration::from_secs(60);

    /// A job that runs until it is cancelled, and says so when it has been pre-empted or refused.
    fn endless(events: Sender<&'static str>) -> impl Fn(&Execution) {
        move |execution| {
            let has_slot = execution.pause_for(|| {});
            _ = events.send(if has_slot { "started" } else { "restarts" });
            while execution.checkpoint() {
                std::thread::sleep(Duration::from_millis(1));
            }
        }
    }

    #[test]
    fn short_and_medium_jobs_finish_beside_any_number_of_endless_ones() {
        let scheduler = Scheduler::new(1);
        let (events, happened) = channel();
        let submit = |_| scheduler.run(1, Class::Short, endless(events.clone()));
        let jobs: Vec<_> = (0..40).map(submit).collect();
        while happened.recv_timeout(PATIENCE).unwrap() != "restarts" {}
        for (caller, class) in [(1, Class::Short), (2, Class::Medium)] {
            let (done, finished) = channel();
            let _job = scheduler.run(caller, class, move |_| done.send(()).unwrap());
            finished.recv_timeout(PATIENCE).unwrap();
        }

        // The channel closes when every job has been dropped.
        drop((jobs, events));
        let end = std::iter::repeat_with(|| happened.recv_timeout(PATIENCE)).find_map(Result::err);
        assert_eq!(end, Some(RecvTimeoutError::Disconnected));
    }

    #[test]
    fn a_job_without_a_slot_starts_again_when_one_is_free() {
        let scheduler = Scheduler::new(1);
        while scheduler.queue.lock().take_slot(1) {}
        let (events, happened) = channel();
        let _job = scheduler.run(1, Class::Short, endless(events));
        assert_eq!(happened.recv_timeout(PATIENCE), Ok("restarts"));
        scheduler.queue.lock().release_slot(1);
        scheduler.dispatch();
        assert_eq!(happened.recv_timeout(PATIENCE), Ok("started"));
    }

    #[tokio::test]
    async fn a_panic_fails_its_call_and_costs_no_worker() {
        let scheduler = Scheduler::new(1);
        for _ in 0..3 {
            let outcome: Result<(), _> =
                scheduler.run(1, Class::Medium, |_| panic!("on purpose")).await;
            assert_eq!(outcome.unwrap_err().code(), tonic::Code::Internal);
        }
        assert_eq!(scheduler.run(1, Class::Medium, |_| 7).await.unwrap(), 7);
    }
}
