//! `SolveBatch` and `SolveStream`: reads, solves and answers at once, each within its own bound.

use super::call::{Call, Sender, room_in, shutting_down};
use super::instance::{Decoded, split};
use super::queue::Ticket;
use crate::config::Limits;
use crate::engine::{Engine, Worker};
use futures_util::stream::FuturesUnordered;
use futures_util::{Stream, StreamExt};
use prost::Message;
use puzzled_wire::daemon::{RawInstance, RawRequest};
use puzzled_wire::v1::{Options, SolveResult};
use std::collections::{BTreeMap, VecDeque};
use std::pin::pin;
use std::sync::Arc;
use std::time::Duration;
use tonic::Status;

/// What an instance costs in memory beside its own bytes.
const INSTANCE_OVERHEAD: usize = 64;
/// Small instances go to a worker in groups of about this many bytes.
const GROUP_BYTES: usize = 64 << 10;
/// An instance above this weight goes alone, so that no other waits for it.
const HEAVY: usize = 1 << 16;
/// A worker hands the rest of its group back after this long, so that other callers get a turn.
const TURN: Duration = Duration::from_millis(4);
/// A stream reads no further ahead than this.
const READ_AHEAD: usize = 2 << 20;
/// A stream starts no more work while it holds this much in results. It is also the size that a
/// response is filled to, well below the 4 MiB that other clients accept.
const UNSENT_BYTES: usize = 512 << 10;
/// The decoder keeps the buffer of its largest message. Above this size, that stays counted.
const UNCOUNTED_BUFFER: usize = 512 << 10;
/// While the daemon drains, a stream with nothing to do is ended after this long.
const IDLE_WHILE_DRAINING: Duration = Duration::from_secs(1);

/// Instances with consecutive indices. Each holds on to its message's place in the queue.
#[derive(Default)]
struct Group {
    first: u64,
    instances: VecDeque<(RawInstance, Arc<Ticket>)>,
    bytes: usize,
}

impl Group {
    fn end(&self) -> u64 {
        self.first + self.instances.len() as u64
    }

    fn split_off(&mut self, at: usize) -> Self {
        let instances = self.instances.split_off(at);
        let bytes = instances.iter().map(|(raw, _)| cost(raw)).sum();
        self.bytes -= bytes;
        Self { first: self.end(), instances, bytes }
    }
}

fn cost(instance: &RawInstance) -> usize {
    instance.size() + INSTANCE_OVERHEAD
}

/// What one turn of a worker came to.
struct Turn {
    results: Vec<SolveResult>,
    solved_bytes: usize,
    /// What is left, in two parts so that a second worker can take one.
    rest: [Group; 2],
}

fn take_turn(worker: &Worker, mut group: Group, limits: &Limits, options: &Options) -> Turn {
    let (mut results, before) = (Vec::with_capacity(group.instances.len()), group.bytes);
    let mut split_at = None;
    while let Some((raw, _)) = group.instances.front() {
        let decoded = Decoded::new(raw, limits);
        if decoded.weight() > HEAVY && (group.instances.len() > 1 || !results.is_empty()) {
            split_at = Some(1);
            break;
        }
        results.push(decoded.solve(worker, group.first, options));
        (group.first, group.bytes) = (group.first + 1, group.bytes - cost(raw));
        group.instances.pop_front();
        if worker.turn_started().elapsed() > TURN {
            break;
        }
    }
    let solved_bytes = before - group.bytes;
    let later = group.split_off(split_at.unwrap_or(group.instances.len() / 2));
    Turn { results, solved_bytes, rest: [group, later] }
}

/// The instances of one call that are not yet solved.
#[derive(Default)]
struct Backlog {
    waiting: BTreeMap<u64, Group>,
    next_index: u64,
    /// Of those waiting and those with a worker.
    bytes: usize,
}

impl Backlog {
    fn add(&mut self, raw: RawInstance, ticket: Arc<Ticket>) {
        let (index, cost) = (self.next_index, cost(&raw));
        let last = self.waiting.last_key_value().map(|(_, group)| group);
        let first = last
            .filter(|group| group.end() == index && group.bytes + cost <= GROUP_BYTES)
            .map_or(index, |group| group.first);
        let group =
            self.waiting.entry(first).or_insert_with(|| Group { first, ..Group::default() });
        group.instances.push_back((raw, ticket));
        group.bytes += cost;
        self.bytes += cost;
        self.next_index += 1;
    }
}

/// The results of one call that are not yet sent.
#[derive(Default)]
struct Outbox {
    /// Runs of results that wait for earlier ones, by their first index.
    early: BTreeMap<u64, Vec<SolveResult>>,
    ready: VecDeque<SolveResult>,
    released: u64,
    bytes: usize,
}

impl Outbox {
    fn add(&mut self, results: Vec<SolveResult>, is_ordered: bool) {
        let Some(first) = results.first().map(|result| result.index) else { return };
        self.bytes += results.iter().map(Self::size).sum::<usize>();
        self.early.insert(first, results);
        while let Some(run) =
            self.early.first_entry().filter(|run| !is_ordered || *run.key() == self.released)
        {
            self.released += run.get().len() as u64;
            self.ready.extend(run.remove());
        }
    }

    fn size(result: &SolveResult) -> usize {
        result.encoded_len() + INSTANCE_OVERHEAD
    }

    fn next_response(&mut self) -> Vec<SolveResult> {
        let (mut results, mut bytes) = (Vec::new(), 0);
        while let Some(size) = self
            .ready
            .front()
            .map(Self::size)
            .filter(|size| bytes == 0 || bytes + size <= UNSENT_BYTES)
        {
            results.extend(self.ready.pop_front());
            bytes += size;
        }
        self.bytes -= bytes;
        results
    }
}

/// Answers every instance in `requests`. `wrap` makes a response of some results.
pub async fn solve_all<T>(
    engine: Engine,
    call: Arc<Call>,
    requests: impl Stream<Item = Result<RawRequest, Status>>,
    sender: Sender<T>,
    wrap: fn(Vec<SolveResult>) -> T,
) -> Result<(), Status> {
    let (limits, mut requests) = (*engine.limits(), pin!(requests));
    let (mut backlog, mut outbox, mut turns) =
        (Backlog::default(), Outbox::default(), FuturesUnordered::new());
    let mut options = None::<Options>;
    let mut largest = (UNCOUNTED_BUFFER, None);
    // How the requests ended. What came before a bad one is still answered.
    let mut ending = None;
    loop {
        // A full outbox with nothing to send is waiting for the first group in the backlog.
        while turns.len() <= engine.workers()
            && (outbox.bytes < UNSENT_BYTES || (turns.is_empty() && outbox.ready.is_empty()))
            && let Some((_, group)) = backlog.waiting.pop_first()
        {
            let options = options.unwrap_or_default();
            turns.push(
                engine.run(call.caller, move |worker| take_turn(worker, group, &limits, &options)),
            );
        }
        let is_idle = backlog.bytes == 0 && outbox.bytes == 0;
        if is_idle && let Some(ending) = ending {
            return ending;
        }
        let may_read = is_idle || (backlog.bytes < READ_AHEAD && call.share.has_room());
        tokio::select! {
            biased;
            permit = room_in(&sender, limits.stall_time), if !outbox.ready.is_empty() => {
                permit?.send(Ok(wrap(outbox.next_response())));
            }
            Some(turn) = turns.next() => {
                let Turn { results, solved_bytes, rest } = turn?;
                backlog.bytes -= solved_bytes;
                backlog.waiting.extend(rest.into_iter().filter(|group| group.bytes > 0).map(|group| (group.first, group)));
                outbox.add(results, options.is_some_and(|options| options.ordered));
            }
            request = requests.next(), if ending.is_none() && may_read => {
                let accept = |request: RawRequest| {
                    let parts = split(&request, &limits)?;
                    let ticket = Arc::new(call.admit(request.0.len() + INSTANCE_OVERHEAD * parts.instances.len())?);
                    if request.0.len() > largest.0 {
                        largest = (request.0.len(), Some(ticket.clone()));
                    }
                    options.get_or_insert(parts.options);
                    parts.instances.into_iter().for_each(|raw| backlog.add(raw, ticket.clone()));
                    Ok(())
                };
                ending = match request {
                    Some(request) => request.and_then(accept).err().map(Err),
                    None => Some(Ok(())),
                };
                tokio::task::coop::consume_budget().await;
            }
            () = tokio::time::sleep(limits.stall_time), if is_idle && largest.1.is_some() => {
                if !call.share.has_room() {
                    return Err(Status::resource_exhausted("this idle stream's buffer is needed; try again"));
                }
            }
            () = async { call.phase.draining().await; tokio::time::sleep(IDLE_WHILE_DRAINING).await }, if is_idle => {
                return Err(shutting_down());
            }
        }
    }
}
