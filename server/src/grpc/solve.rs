//! `Solve`, `SolveBatch`, `SolveStream`, `Verify` and `VerifyStream`.

use super::answer::{DECODING_FACTOR, Slice};
use super::call::{Call, Messages, Sender};
use super::pack::JOB_WEIGHT;
use super::pipeline::{Task, Yield, answer_tasks};
use crate::codec::encoder::{Encoder, Reply};
use crate::codec::fields::Fields;
use crate::codec::request::{Claim, List, next_entry};
use crate::engine::quota::{Permit, Quota};
use crate::engine::run_queue::Class;
use crate::engine::worker::Worker;
use crate::status::{check_size, from_failure, not_protobuf};
use bytes::{Bytes, BytesMut};
use futures_util::{TryStreamExt, stream};
use puzzled_puzzles::Batch;
use puzzled_wire::v1::Options;
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;
use tonic::Status;

/// A request up to this size, with a board up to this weight, is solved where it arrives.
const SMALL_REQUEST: usize = 4 << 10;
const SMALL_BOARD: usize = 1 << 10;
/// A list above this size is scanned by a worker.
const LARGE_LIST: usize = 1 << 20;
/// Small messages are joined up to this size, so that they share a job and a response.
const JOINED_BYTES: usize = 64 << 10;
/// Entries are decoded and solved this many at a time, so that they stay in the cache.
const SLICE_ENTRIES: usize = 512;
const SLICE_BYTES: usize = 64 << 10;
/// A job hands the rest of its entries back after this long, so that other workers can share them.
const JOB_TIME: Duration = Duration::from_millis(4);
/// It also does so at this size of response. One more slice keeps that well below the 4 MiB that
/// other clients accept.
const RESPONSE_BYTES: usize = 512 << 10;

/// Answers a `SolveRequest` or a `VerifyRequest`.
pub async fn answer_one(call: &Call, request: Bytes, reply: Reply) -> Result<Vec<u8>, Status> {
    let is_small = request.len() <= SMALL_REQUEST;
    let answer_up_to = move |worker: &Worker, most_weight: usize| {
        worker.reserve(DECODING_FACTOR * request.len())?;
        let claim = Claim::parse(&request).ok_or_else(|| from_failure(not_protobuf()))?;
        let (mut slice, mut response) = (Slice::new(worker), Encoder::new(reply, 0, 1));
        slice.push_claim(Some(claim), &Options::default());
        slice.claims.retain(|_| reply != Reply::Results);
        if slice.total(Batch::weight) <= most_weight {
            slice.answer(&mut response);
        }
        Ok(response.out)
    };
    let in_place = is_small.then(|| answer_up_to(&Worker::new(&call.quota, None), SMALL_BOARD));
    match in_place.transpose()? {
        Some(response) if !response.is_empty() => Ok(response),
        _ => call.run(Some(Class::Short), move |worker| answer_up_to(worker, usize::MAX)).await,
    }
}

/// Answers every entry of every request.
pub async fn answer_all(
    call: Arc<Call>,
    (requests, reply): (Messages, Reply),
    sender: Sender,
) -> Result<(), Status> {
    let (call, most, start) = (&*call, call.engine.limits.max_instances, (requests, 0, None));
    let groups = stream::try_unfold(start, |(mut requests, first, options)| async move {
        let Some(request) = requests.try_next().await? else { return Ok(None) };
        let (class, copy) = ((request.len() > LARGE_LIST).then_some(Class::Short), request.clone());
        let list = call.run(class, move |_| Ok(List::scan(&copy, most))).await?;
        let list = list.ok_or_else(|| from_failure(not_protobuf()))?;
        check_size("instances", list.entries, most)?;
        let (options, end) = (options.unwrap_or(list.options), first + list.entries as u64);
        let all = Group { indices: first..end, bytes: request, _joined: None, reply, options };
        Ok(Some((all.cut((0, 0), list.span_ends), (requests, end, Some(options)))))
    });
    answer_tasks(call, groups, &sender).await
}

/// Consecutive entries, still encoded.
#[derive(Clone)]
struct Group {
    indices: Range<u64>,
    bytes: Bytes,
    /// Counts the bytes if they are a copy. Otherwise their request does.
    _joined: Option<Arc<Permit>>,
    reply: Reply,
    options: Options,
}

/// A place in a group: the bytes and the entries before it.
type Place = (usize, usize);

impl Group {
    /// The groups from `start` to each of `ends` in turn.
    fn cut(&self, mut start: Place, ends: impl IntoIterator<Item = Place>) -> Vec<Self> {
        let index = |place: Place| self.indices.start + place.1 as u64;
        let part = |end: Place| {
            let start = std::mem::replace(&mut start, end);
            let (indices, bytes) = (index(start)..index(end), self.bytes.slice(start.0..end.0));
            (start.1 < end.1).then(|| Self { indices, bytes, ..self.clone() })
        };
        ends.into_iter().filter_map(part).collect()
    }

    /// From `start` on, so many `parts` that have `size` entries each, and one of any left over.
    fn split(&self, start: Place, parts: usize, size: usize) -> Vec<Self> {
        let mut rest = Fields(&self.bytes[start.0..]);
        let end_of = |part: usize| {
            (0..size).for_each(|_| _ = next_entry(&mut rest));
            (self.bytes.len() - rest.0.len(), start.1 + part * size)
        };
        self.cut(start, (1..=parts).map(end_of).chain([(self.bytes.len(), self.entries())]))
    }

    fn entries(&self) -> usize {
        (self.indices.end - self.indices.start) as usize
    }

    /// Decodes the next few entries.
    fn next_slice<'a>(&self, worker: &'a Worker, rest: &mut Fields<'a>) -> Slice<'a> {
        let (mut slice, least_left) =
            (Slice::new(worker), rest.0.len().saturating_sub(SLICE_BYTES));
        while slice.decoder.count < SLICE_ENTRIES
            && rest.0.len() > least_left
            && let Some(entry) = next_entry(rest)
        {
            match self.reply {
                Reply::Results => slice.decoder.push(entry, &self.options),
                _ => slice.push_claim(Claim::parse(entry), &self.options),
            }
        }
        slice
    }
}

impl Task for Group {
    fn first_index(&self) -> u64 {
        self.indices.start
    }

    fn absorb(&mut self, next: Self, quota: &Arc<Quota>) -> Option<Self> {
        let size = self.bytes.len() + next.bytes.len();
        if self.indices.end != next.indices.start || size > JOINED_BYTES {
            return Some(next);
        }
        let mut joined = BytesMut::from(std::mem::take(&mut self.bytes));
        joined.extend_from_slice(&next.bytes);
        (self.bytes, self.indices.end) = (joined.freeze(), next.indices.end);
        self._joined = Some(Arc::new(quota.count(size)));
        None
    }

    fn run(&self, worker: &Worker) -> Result<Yield<Self>, Status> {
        let (first, entries) = (self.indices.start, self.entries());
        worker.reserve(if entries == 1 { DECODING_FACTOR * self.bytes.len() } else { 0 })?;
        let mut response = Encoder::new(self.reply, first, entries.min(16 * SLICE_ENTRIES));
        let (mut unread, mut done) = (Fields(&self.bytes), (0, 0));
        let rest = loop {
            let mut slice = self.next_slice(worker, &mut unread);
            let (count, weight) = (slice.decoder.count, slice.total(Batch::weight));
            // Heavy boards are handed back, so that no other waits for them. Decoding them again
            // costs little beside their searches.
            if entries > 1 && weight > JOB_WEIGHT {
                let size = (count * JOB_WEIGHT / weight).max(1);
                break self.split(done, count / size, size);
            }
            slice.answer(&mut response);
            done = (self.bytes.len() - unread.0.len(), done.1 + count);
            let left = entries - done.1;
            if left == 0 || response.out.len() > RESPONSE_BYTES || worker.run_time() > JOB_TIME {
                break self.split(done, 1, left / 2);
            }
        };
        let (answered, is_ordered) = (first..response.next_index, self.options.ordered);
        Ok(Yield { answered, response: response.out, is_ordered, rest })
    }
}
