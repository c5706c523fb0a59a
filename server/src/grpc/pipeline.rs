//! The loop behind the streams that solve: it reads, solves and answers at once, each within its own
//! bound. A *task* is a part of a call that is still to be answered.

use super::call::{Call, Sender};
use crate::engine::quota::{Quota, Room};
use crate::engine::run_queue::Class;
use crate::engine::worker::Worker;
use crate::status::shutting_down;
use bytes::Bytes;
use futures_util::stream::FuturesUnordered;
use futures_util::{Stream, StreamExt};
use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;
use tonic::Status;

/// A call reads no further while so many of its tasks wait.
const READ_AHEAD: usize = 4;
/// A call starts no more work while it holds this much in results.
const MAX_UNSENT: usize = 512 << 10;
/// What a response takes beside its own bytes.
const RESPONSE_OVERHEAD: usize = 96;
/// While the daemon drains, a stream with nothing to do is ended after this long.
const IDLE_WHILE_DRAINING: Duration = Duration::from_secs(1);

/// The work for some consecutive instances of a call.
pub trait Task: Sized + Send + 'static {
    fn first_index(&self) -> u64;

    /// Takes on the instances of a task that has just arrived, or returns it.
    fn absorb(&mut self, next: Self, _: &Arc<Quota>) -> Option<Self> {
        Some(next)
    }

    /// Answers none, some or all of the instances, from the first on. An error ends the call.
    fn run(&self, worker: &Worker) -> Result<Yield<Self>, Status>;
}

/// What one job came to.
pub struct Yield<T> {
    /// The indices of the instances that the response answers.
    pub answered: Range<u64>,
    pub response: Vec<u8>,
    /// Whether the response must wait for all that have lower indices.
    pub is_ordered: bool,
    /// Tasks for the instances that are left.
    pub rest: Vec<T>,
}

pub async fn answer_tasks<T: Task>(
    call: &Call,
    tasks: impl Stream<Item = Result<Vec<T>, Status>>,
    sender: &Sender,
) -> Result<(), Status> {
    let (quota, workers) = (&call.quota, call.engine.scheduler.workers);
    let mut tasks = std::pin::pin!(tasks);
    // The tasks that have no job yet and the responses that wait, both by their first index. Each
    // response has the index after its last, if it must keep its place.
    let mut backlog = BTreeMap::<u64, T>::new();
    let mut outbox = BTreeMap::<u64, (Bytes, Option<u64>)>::new();
    let (mut jobs, mut sending) = (FuturesUnordered::new(), FuturesUnordered::new());
    let (mut next_to_send, mut unsent_bytes) = (0, 0);
    // How the call will end. What came before an error in a request is still answered.
    let mut ending = None;
    loop {
        if let Some(first) = outbox.first_entry().filter(|_| sending.is_empty())
            && (first.get().1.is_none() || *first.key() == next_to_send)
        {
            let (response, end) = first.remove();
            next_to_send = end.unwrap_or_default();
            let bytes = response.len() + RESPONSE_OVERHEAD;
            sending.push(async move { call.send(sender, response).await.map(|()| bytes) });
        }
        // A full outbox with nothing to send is waiting for the first task in the backlog.
        while (jobs.is_empty() && sending.is_empty()
            || jobs.len() <= workers && unsent_bytes < MAX_UNSENT && quota.has(Room::ToWorkAhead))
            && let Some((_, task)) = backlog.pop_first()
        {
            jobs.push(call.run(Some(Class::Short), move |worker| task.run(worker)));
        }
        let is_idle = jobs.is_empty() && sending.is_empty();
        if is_idle && let Some(ending) = ending {
            return ending;
        }
        let may_read = is_idle || backlog.len() < READ_AHEAD && quota.has(Room::ToReadAhead);
        tokio::select! {
            biased;
            Some(job) = jobs.next() => {
                let Yield { answered, response, is_ordered, rest } = job?;
                backlog.extend(rest.into_iter().map(|task| (task.first_index(), task)));
                if !answered.is_empty() {
                    unsent_bytes += response.len() + RESPONSE_OVERHEAD;
                    let end = is_ordered.then_some(answered.end);
                    outbox.insert(answered.start, (quota.hold_result(response)?, end));
                }
            }
            Some(bytes) = sending.next() => unsent_bytes -= bytes?,
            next = tasks.next(), if ending.is_none() && may_read => {
                match next {
                    Some(Ok(new)) => new.into_iter().for_each(|it| append(&mut backlog, it, quota)),
                    Some(Err(error)) => ending = Some(Err(error)),
                    None => ending = Some(Ok(())),
                }
                tokio::task::coop::consume_budget().await;
            }
            () = idle_while_draining(call), if is_idle => return Err(shutting_down()),
        }
    }
}

fn append<T: Task>(backlog: &mut BTreeMap<u64, T>, task: T, quota: &Arc<Quota>) {
    let separate = match backlog.values_mut().next_back() {
        Some(last) => last.absorb(task, quota),
        None => Some(task),
    };
    backlog.extend(separate.map(|task| (task.first_index(), task)));
}

async fn idle_while_draining(call: &Call) {
    call.engine.draining.cancelled().await;
    tokio::time::sleep(IDLE_WHILE_DRAINING).await;
    while call.is_receiving.load(Relaxed) {
        tokio::time::sleep(IDLE_WHILE_DRAINING).await;
    }
}
