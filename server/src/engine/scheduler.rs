//! Runs jobs on threads, in the order that the run queue gives.
//!
//! A job is pre-empted by blocking its thread at a checkpoint, so a paused search loses no work.
//! There are therefore more threads than workers: a *worker* is the right to run.

use super::run_queue::{Caller, Class, JobId, RunQueue, Waiting};
use parking_lot::{Mutex, MutexGuard};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::mpsc::{SyncSender, sync_channel};
use std::thread;
use std::time::{Duration, Instant};

/// How long a job that is not short runs before the next gets a turn.
const TIME_SLICE: Duration = Duration::from_millis(4);

/// The body of a job. It is called again if [`Execution::must_restart`] was true at its end.
type Work = Box<dyn FnMut(&Execution) + Send>;

struct Job {
    id: JobId,
    is_cancelled: Arc<AtomicBool>,
    work: Work,
}

pub struct Scheduler {
    pub workers: usize,
    next_number: AtomicU64,
    state: Mutex<State>,
}

struct State {
    /// A paused job is resumed through its channel.
    queue: RunQueue<Job, SyncSender<()>>,
    /// The last one has the warmest cache. A thread ends when its channel is dropped.
    idle_threads: Vec<SyncSender<(Class, Job)>>,
    is_closed: bool,
}

impl Scheduler {
    pub fn new(workers: usize) -> Arc<Self> {
        let state =
            State { queue: RunQueue::new(workers), idle_threads: Vec::new(), is_closed: false };
        Arc::new(Self { workers, next_number: AtomicU64::new(0), state: Mutex::new(state) })
    }

    pub fn running_and_waiting(&self) -> (usize, usize) {
        let queue = &self.state.lock().queue;
        (queue.running(), queue.waiting())
    }

    /// Lets each thread end once it has no job.
    pub fn close(&self) {
        let mut state = self.state.lock();
        state.is_closed = true;
        state.idle_threads.clear();
    }

    pub fn submit(self: &Arc<Self>, caller: Caller, class: Class, work: Work) -> CancelOnDrop {
        let id = JobId { caller, number: self.next_number.fetch_add(1, Relaxed) };
        let is_cancelled = Arc::new(AtomicBool::new(false));
        let job = Job { id, is_cancelled: is_cancelled.clone(), work };
        let mut state = self.state.lock();
        state.queue.push(class, id, Waiting::New(job));
        self.dispatch(state);
        CancelOnDrop { scheduler: self.clone(), id, is_cancelled }
    }

    /// Starts or resumes every job that may run now. Threads are woken outside the lock.
    fn dispatch<'a>(self: &'a Arc<Self>, mut state: MutexGuard<'a, State>) {
        while let Some((class, waiting)) = state.queue.pop() {
            match waiting {
                Waiting::Paused(resume) => {
                    drop(state);
                    _ = resume.send(());
                }
                Waiting::New(job) => {
                    let idle_thread = state.idle_threads.pop();
                    drop(state);
                    match idle_thread {
                        Some(thread) => _ = thread.send((class, job)),
                        None => self.start_thread(class, job),
                    }
                }
            }
            state = self.state.lock();
        }
    }

    fn start_thread(self: &Arc<Self>, class: Class, job: Job) {
        let caller = job.id.caller;
        let scheduler = self.clone();
        let builder = thread::Builder::new().name("solver".into());
        if builder.spawn(move || scheduler.run_jobs(class, job)).is_err() {
            // The job has been dropped, which fails its call.
            let queue = &mut self.state.lock().queue;
            queue.stop_running(class);
            if class != Class::Short {
                queue.slots.release(caller);
            }
        }
    }

    fn run_jobs(self: &Arc<Self>, class: Class, job: Job) {
        let mut next = Some((class, job));
        while let Some((class, mut job)) = next {
            let execution = Execution::new(self, &job, class);
            let has_panicked = catch_unwind(AssertUnwindSafe(|| (job.work)(&execution))).is_err();
            let again = (execution.must_restart() && !has_panicked).then_some(job);

            let (thread, jobs) = sync_channel(1);
            let mut state = self.state.lock();
            execution.finish(&mut state);
            if let Some(job) = again.filter(|_| !execution.is_cancelled()) {
                state.queue.push(Class::Medium, job.id, Waiting::New(job));
            }
            if state.idle_threads.len() <= self.workers && !state.is_closed {
                state.idle_threads.push(thread);
            } else {
                drop(thread);
            }
            self.dispatch(state);
            next = jobs.recv().ok();
        }
    }
}

/// Cancels a job, whether it is waiting, paused or running.
pub struct CancelOnDrop {
    scheduler: Arc<Scheduler>,
    id: JobId,
    is_cancelled: Arc<AtomicBool>,
}

impl Drop for CancelOnDrop {
    fn drop(&mut self) {
        self.is_cancelled.store(true, Relaxed);
        // A paused job wakes when its channel is dropped, and then ends without a worker.
        let _removed = self.scheduler.state.lock().queue.remove(self.id);
    }
}

/// A job that has started, as its own thread sees it.
pub struct Execution {
    scheduler: Arc<Scheduler>,
    id: JobId,
    is_cancelled: Arc<AtomicBool>,
    class: Cell<Class>,
    /// When the job got the worker that it has, if it has one.
    running_since: Cell<Option<Instant>>,
    earlier_run_time: Cell<Duration>,
    must_restart: Cell<bool>,
}

impl Execution {
    fn new(scheduler: &Arc<Scheduler>, job: &Job, class: Class) -> Self {
        Self {
            scheduler: scheduler.clone(),
            id: job.id,
            is_cancelled: job.is_cancelled.clone(),
            class: Cell::new(class),
            running_since: Cell::new(Some(Instant::now())),
            earlier_run_time: Cell::default(),
            must_restart: Cell::new(false),
        }
    }

    /// The time that the job has run, without its pauses.
    pub fn run_time(&self) -> Duration {
        self.earlier_run_time.get() + self.slice_time()
    }

    fn slice_time(&self) -> Duration {
        self.running_since.get().map_or(Duration::ZERO, |since| since.elapsed())
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// Whether the job outgrew the short class when there was no slot for it. It then gives up its
    /// thread, and starts again once there is one. That happens to a job at most once.
    pub fn must_restart(&self) -> bool {
        self.must_restart.get()
    }

    /// Whether the job should end at once, since its result will not be used.
    pub fn is_stopped(&self) -> bool {
        self.is_cancelled() || self.must_restart()
    }

    /// Lets other jobs run if it is their turn. Returns whether to go on.
    pub fn checkpoint(&self) -> bool {
        let class = Class::after(self.run_time()).max(self.class.get());
        if class != self.class.get() || class != Class::Short && self.slice_time() >= TIME_SLICE {
            self.pause(class, || {})
        } else {
            !self.is_stopped()
        }
    }

    /// Frees the worker, calls `wait`, and waits for a worker again, no longer as a short job.
    /// Returns whether to go on.
    pub fn pause_for(&self, wait: impl FnOnce()) -> bool {
        self.pause(self.class.get().max(Class::Medium), || {
            self.scheduler.dispatch(self.scheduler.state.lock());
            wait();
        })
    }

    fn pause(&self, class: Class, wait: impl FnOnce()) -> bool {
        if self.is_stopped() {
            return false;
        }
        let mut state = self.scheduler.state.lock();
        if self.class.get() == Class::Short && !state.queue.slots.try_take(self.id.caller) {
            self.must_restart.set(true);
            return false;
        }
        self.earlier_run_time.set(self.run_time());
        self.running_since.set(None);
        state.queue.stop_running(self.class.replace(class));
        drop(state);
        wait();

        let (resume, resumed) = sync_channel(1);
        let mut state = self.scheduler.state.lock();
        if self.is_cancelled() {
            return false;
        }
        state.queue.push(class, self.id, Waiting::Paused(resume));
        self.scheduler.dispatch(state);
        self.running_since.set(resumed.recv().ok().map(|()| Instant::now()));
        !self.is_stopped()
    }

    fn finish(&self, state: &mut State) {
        if self.running_since.get().is_some() {
            state.queue.stop_running(self.class.get());
        }
        if self.class.get() != Class::Short {
            state.queue.slots.release(self.id.caller);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::sync::mpsc::{Sender, channel};

    /// Only a fault makes a test wait this long.
    const PATIENCE: Duration = Duration::from_secs(60);

    /// A job that runs until it is cancelled, and says so when it has been pre-empted or refused.
    fn endless(events: Sender<&'static str>) -> Work {
        Box::new(move |execution| {
            let has_slot = execution.pause_for(|| {});
            _ = events.send(if has_slot { "started" } else { "restarts" });
            while execution.checkpoint() {
                thread::sleep(Duration::from_millis(1));
            }
        })
    }

    #[test]
    fn short_and_medium_jobs_finish_beside_any_number_of_endless_ones() {
        let scheduler = Scheduler::new(1);
        let (events, happened) = channel();
        let greedy = Caller::unique();
        let submit = |_| scheduler.submit(greedy, Class::Short, endless(events.clone()));
        let jobs: Vec<_> = (0..40).map(submit).collect();
        while happened.recv_timeout(PATIENCE).unwrap() != "restarts" {}
        for (caller, class) in [(greedy, Class::Short), (Caller::unique(), Class::Medium)] {
            let (done, finished) = channel();
            let _job = scheduler.submit(caller, class, Box::new(move |_| done.send(()).unwrap()));
            finished.recv_timeout(PATIENCE).unwrap();
        }

        // The channel closes when every job has been dropped.
        drop((jobs, events));
        let end = std::iter::repeat_with(|| happened.recv_timeout(PATIENCE)).find_map(Result::err);
        assert_eq!(end, Some(std::sync::mpsc::RecvTimeoutError::Disconnected));
    }

    #[test]
    fn a_job_without_a_slot_starts_again_when_one_is_free() {
        let scheduler = Scheduler::new(1);
        let caller = Caller::unique();
        while scheduler.state.lock().queue.slots.try_take(caller) {}
        let (events, happened) = channel();
        let _job = scheduler.submit(caller, Class::Short, endless(events));
        assert_eq!(happened.recv_timeout(PATIENCE), Ok("restarts"));
        let mut state = scheduler.state.lock();
        state.queue.slots.release(caller);
        scheduler.dispatch(state);
        assert_eq!(happened.recv_timeout(PATIENCE), Ok("started"));
    }

    #[test]
    fn panics_cost_no_worker() {
        let scheduler = Scheduler::new(1);
        let caller = Caller::unique();
        let submit = |work: Work| scheduler.submit(caller, Class::Medium, work);
        let _panics: Vec<_> = (0..3).map(|_| submit(Box::new(|_| panic!("on purpose")))).collect();
        let (done, finished) = channel();
        let _job = submit(Box::new(move |_| done.send(()).unwrap()));
        assert_eq!(finished.recv_timeout(PATIENCE), Ok(()));
    }
}
