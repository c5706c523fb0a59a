//! The one loop behind every streaming call: it reads, solves and answers at once, each within its
//! own bound.

use super::handle::Engine;
use super::quota::CallQuota;
use super::run_queue::{Caller, Class};
use super::worker::Worker;
use crate::status::busy;
use bytes::Bytes;
use futures_util::stream::FuturesUnordered;
use futures_util::{Stream, StreamExt};
use std::collections::{BTreeMap, VecDeque};
use std::pin::pin;
use std::sync::Arc;
use tokio::sync::mpsc;
use tokio::time::{Instant, timeout_at};
use tonic::Status;

/// A call reads no further ahead than this.
const READ_AHEAD: usize = 2 << 20;
/// A call starts no more work while it holds this much in results.
const MAX_UNSENT: usize = 512 << 10;

/// What a response takes beside its own bytes.
const RESPONSE_OVERHEAD: usize = 96;

/// The work for some consecutive instances of a call.
pub trait Task: Sized + Send + 'static {
    /// The index of the first instance.
    fn first_index(&self) -> u64;

    /// The class that the job starts in. See [`Engine::run`].
    fn class(&self) -> Class {
        Class::Short
    }

    /// Whether the call wants its results in order.
    fn is_ordered(&self) -> bool {
        true
    }

    /// The size of the input that the task holds.
    fn input_bytes(&self) -> usize {
        0
    }

    /// Takes on the instances of a task that has just arrived, or returns it.
    fn absorb(&mut self, next: Self) -> Option<Self> {
        Some(next)
    }

    /// Answers none, some or all of the instances, from the first on. An error ends the call.
    fn run(&mut self, worker: &Worker) -> Result<Yield<Self>, Status>;
}

/// What one job came to.
pub struct Yield<T> {
    pub answered: u64,
    /// One response, if any instance was answered.
    pub response: Vec<u8>,
    /// Tasks for the instances that are left.
    pub rest: Vec<T>,
}

pub type Sender = mpsc::Sender<Result<Bytes, Status>>;

/// Answers every task. `while_idle` is awaited whenever the call has nothing to do, and ends the call
/// if it completes.
pub async fn answer_tasks<T: Task, F: Future<Output = Status>>(
    (engine, caller, quota): (&Engine, Caller, &Arc<CallQuota>),
    tasks: impl Stream<Item = Result<Vec<T>, Status>>,
    sender: &Sender,
    while_idle: impl Fn() -> F,
) -> Result<(), Status> {
    let mut tasks = pin!(tasks);
    let mut backlog = Backlog::<T> { tasks: BTreeMap::new(), input_bytes: 0 };
    let mut jobs = FuturesUnordered::new();
    let mut outbox = Outbox::default();
    // How the call will end. What came before an error is still answered.
    let mut ending = None;
    loop {
        // A full outbox with nothing to send is waiting for the first task in the backlog.
        while (jobs.is_empty() && outbox.ready.is_empty()
            || jobs.len() <= engine.scheduler.workers
                && outbox.bytes < MAX_UNSENT
                && quota.may_work_ahead())
            && let Some(mut task) = backlog.pop()
        {
            jobs.push(engine.run(caller, task.class(), move |worker| {
                (task.first_index(), task.is_ordered(), task.run(worker))
            }));
        }
        let is_idle = jobs.is_empty() && outbox.ready.is_empty();
        if is_idle && let Some(ending) = ending {
            return ending;
        }
        let may_read = is_idle || backlog.input_bytes < READ_AHEAD && quota.may_read_ahead();
        let stall_deadline =
            outbox.waiting_since.unwrap_or_else(Instant::now) + engine.limits().stall_time;
        tokio::select! {
            biased;
            room = timeout_at(stall_deadline, sender.reserve()), if !outbox.ready.is_empty() => {
                let room = room.map_err(|_| busy("the results were not read in time"))?;
                let room = room.map_err(|_| Status::cancelled("the caller has gone"))?;
                if let Some(output) = outbox.pop() {
                    room.send(Ok(output));
                }
            }
            Some(job) = jobs.next() => match job? {
                (first, is_ordered, Ok(Yield { answered, response, rest })) => {
                    rest.into_iter().for_each(|task| backlog.insert(task));
                    if answered > 0 {
                        outbox.add(first, answered, quota.hold_bytes(response)?, is_ordered);
                    }
                }
                (_, _, Err(error)) => {
                    ending = Some(Err(error));
                    backlog.tasks.clear();
                    jobs.clear();
                }
            },
            next = tasks.next(), if ending.is_none() && may_read => {
                match next {
                    Some(Ok(next)) => next.into_iter().for_each(|task| backlog.append(task)),
                    Some(Err(error)) => ending = Some(Err(error)),
                    None => ending = Some(Ok(())),
                }
                tokio::task::coop::consume_budget().await;
            }
            error = while_idle(), if is_idle => return Err(error),
        }
    }
}

/// The tasks of one call that have no job yet, by their first index.
struct Backlog<T> {
    tasks: BTreeMap<u64, T>,
    input_bytes: usize,
}

impl<T: Task> Backlog<T> {
    fn insert(&mut self, task: T) {
        self.input_bytes += task.input_bytes();
        self.tasks.insert(task.first_index(), task);
    }

    /// Adds a task that has just arrived.
    fn append(&mut self, task: T) {
        let Some((_, mut last)) = self.tasks.pop_last() else { return self.insert(task) };
        self.input_bytes -= last.input_bytes();
        let separate = last.absorb(task);
        [last].into_iter().chain(separate).for_each(|task| self.insert(task));
    }

    fn pop(&mut self) -> Option<T> {
        let (_, task) = self.tasks.pop_first()?;
        self.input_bytes -= task.input_bytes();
        Some(task)
    }
}

/// The responses of one call that are not yet sent.
#[derive(Default)]
struct Outbox {
    /// Responses that wait for earlier ones, by their first index, with their number of results.
    early: BTreeMap<u64, (u64, Bytes)>,
    ready: VecDeque<Bytes>,
    /// The number of results that have become ready.
    released: u64,
    bytes: usize,
    /// When the first response in `ready` came to the front.
    waiting_since: Option<Instant>,
}

impl Outbox {
    fn add(&mut self, first: u64, results: u64, output: Bytes, is_ordered: bool) {
        if self.ready.is_empty() {
            self.waiting_since = Some(Instant::now());
        }
        self.bytes += output.len() + RESPONSE_OVERHEAD;
        self.early.insert(first, (results, output));
        while let Some(next) = self.early.first_entry()
            && (!is_ordered || *next.key() == self.released)
        {
            let (results, output) = next.remove();
            self.released += results;
            self.ready.push_back(output);
        }
    }

    fn pop(&mut self) -> Option<Bytes> {
        let output = self.ready.pop_front()?;
        self.bytes -= output.len() + RESPONSE_OVERHEAD;
        self.waiting_since = Some(Instant::now());
        Some(output)
    }
}
