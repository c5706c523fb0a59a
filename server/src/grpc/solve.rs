//! `Solve`, `SolveBatch`, `SolveStream`, `Verify` and `VerifyStream`.

use super::answer::{Slice, SliceBuilder, reserve_for_decoding};
use super::call::{Call, Messages};
use super::pack::{JOB_WEIGHT, ranges_by_weight};
use crate::codec::decoder::Segment;
use crate::codec::encoder::ResultEncoder;
use crate::codec::fields::Malformed;
use crate::codec::request::{Claim, Entries, List, scan_list};
use crate::engine::pipeline::{Sender, Task, Yield};
use crate::engine::quota::{BytePermit, CallQuota};
use crate::engine::worker::Worker;
use crate::status::{malformed, too_many_instances};
use bytes::{Bytes, BytesMut};
use futures_util::{StreamExt, stream};
use puzzled_wire::v1::Options;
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

/// What the entries of a request are.
#[derive(Clone, Copy, PartialEq)]
pub enum EntryKind {
    Instance,
    Claim,
}

/// Answers a `SolveRequest` or a `VerifyRequest`.
pub async fn answer_one(call: &Call, request: Bytes, kind: EntryKind) -> Result<Vec<u8>, Status> {
    if request.len() <= SMALL_REQUEST {
        let answer_if_small = |worker: &Worker| -> Result<_, Malformed> {
            let slice = decode_one(worker, &request, kind)?;
            Ok((slice.weight() <= SMALL_BOARD).then(|| encode_one(worker, &slice)))
        };
        if let Some(response) = call.engine.run_here(answer_if_small).map_err(malformed)? {
            return Ok(response);
        }
    }
    let quota = call.quota.clone();
    let answer = move |worker: &Worker| {
        reserve_for_decoding(worker, &request)?;
        let slice = decode_one(worker, &request, kind).map_err(malformed)?;
        let _board = quota.count(slice.memory_bytes());
        Ok(encode_one(worker, &slice))
    };
    call.run(false, answer).await
}

fn decode_one<'a>(
    worker: &'a Worker,
    request: &'a [u8],
    kind: EntryKind,
) -> Result<Slice<'a>, Malformed> {
    let mut slice = SliceBuilder::new(worker, Options::default());
    // A `SolveRequest` has the first two fields of a claim.
    slice.push_claim(Claim::parse(request)?, kind == EntryKind::Claim);
    Ok(slice.finish())
}

fn encode_one(worker: &Worker, slice: &Slice) -> Vec<u8> {
    let mut response = ResultEncoder::with_capacity(2);
    slice.answer(worker, 0, false, &mut response);
    response.finish()
}

/// Answers every entry of every request.
pub async fn answer_all(
    call: Arc<Call>,
    requests: Messages,
    kind: EntryKind,
    sender: Sender,
) -> Result<(), Status> {
    let (call, start) = (&*call, (requests, 0, None));
    let groups = stream::try_unfold(start, |(mut requests, mut next_index, options)| async move {
        let Some(request) = requests.next().await.transpose()? else { return Ok(None) };
        let list = scan(call, &request).await?;
        let options = options.unwrap_or(list.options);
        let mut groups = Vec::with_capacity(list.spans.len());
        for span in list.spans {
            groups.push(Group {
                first_index: next_index,
                entries: span.entries,
                bytes: request.slice(span.bytes),
                _joined: None,
                quota: call.quota.clone(),
                kind,
                options,
            });
            next_index += span.entries as u64;
        }
        Ok(Some((groups, (requests, next_index, Some(options)))))
    });
    call.run_tasks(groups, &sender).await
}

async fn scan(call: &Call, request: &Bytes) -> Result<List, Status> {
    let max_entries = call.engine.limits().max_instances;
    let (is_small, request) = (request.len() <= LARGE_LIST, request.clone());
    let scan = move |_: &Worker| {
        let list = scan_list(&request, max_entries).map_err(malformed)?;
        list.ok_or_else(|| too_many_instances(max_entries))
    };
    call.run(is_small, scan).await
}

/// Consecutive entries, still encoded.
#[derive(Clone)]
struct Group {
    first_index: u64,
    entries: usize,
    bytes: Bytes,
    /// Counts the bytes if they are a copy. Otherwise their request does.
    _joined: Option<Arc<BytePermit>>,
    quota: Arc<CallQuota>,
    kind: EntryKind,
    options: Options,
}

impl Group {
    /// Decodes the next few entries, and returns them with their number.
    fn decode_slice<'a>(
        &self,
        worker: &'a Worker,
        entries: &mut Entries<'a>,
    ) -> (Slice<'a>, usize) {
        let mut slice = SliceBuilder::new(worker, self.options);
        let mut count = 0;
        let mut bytes = 0;
        while count < SLICE_ENTRIES
            && bytes < SLICE_BYTES
            && let Some(entry) = entries.next()
        {
            match self.kind {
                EntryKind::Instance => slice.push_instance(entry),
                EntryKind::Claim => match Claim::parse(entry) {
                    Ok(claim) => slice.push_claim(claim, true),
                    Err(error) => slice.push_malformed_claim(error),
                },
            }
            count += 1;
            bytes += entry.len();
        }
        (slice.finish(), count)
    }

    /// Groups of the given numbers of entries, and one of any left over. `entries` are the ones
    /// after the first `answered`.
    fn split(&self, answered: usize, mut entries: Entries, counts: Vec<usize>) -> Vec<Self> {
        let left_over = self.entries - answered - counts.iter().sum::<usize>();
        let mut first_index = self.first_index + answered as u64;
        let mut groups = Vec::new();
        for count in counts.into_iter().chain([left_over]).filter(|&count| count > 0) {
            let start = self.bytes.len() - entries.bytes_left();
            entries.nth(count - 1);
            let bytes = self.bytes.slice(start..self.bytes.len() - entries.bytes_left());
            groups.push(Self { first_index, entries: count, bytes, ..self.clone() });
            first_index += count as u64;
        }
        groups
    }
}

/// The sizes of the groups that a heavy slice is cut into: each is light, or a single board.
fn counts_by_weight(slice: &Slice) -> Vec<usize> {
    let counts = |segment: &Segment| match segment {
        Segment::Boards(batch, _) => {
            ranges_by_weight(batch).iter().map(|range| range.len()).collect()
        }
        Segment::Refused(..) => vec![1],
    };
    slice.decoded.segments.iter().flat_map(counts).collect()
}

impl Task for Group {
    fn first_index(&self) -> u64 {
        self.first_index
    }

    fn is_ordered(&self) -> bool {
        self.options.ordered
    }

    fn input_bytes(&self) -> usize {
        self.bytes.len() + size_of::<Self>()
    }

    fn absorb(&mut self, next: Self) -> Option<Self> {
        let is_adjacent = self.first_index + self.entries as u64 == next.first_index;
        if !is_adjacent || self.input_bytes() + next.input_bytes() > JOINED_BYTES {
            return Some(next);
        }
        let mut joined = BytesMut::from(std::mem::take(&mut self.bytes));
        joined.extend_from_slice(&next.bytes);
        self.bytes = joined.freeze();
        self.entries += next.entries;
        self._joined = Some(Arc::new(self.quota.count(self.bytes.len())));
        None
    }

    fn run(&mut self, worker: &Worker) -> Result<Yield<Self>, Status> {
        if self.entries == 1 {
            reserve_for_decoding(worker, &self.bytes)?;
        }
        let mut response = ResultEncoder::with_capacity(self.entries.min(16 * SLICE_ENTRIES));
        let mut entries = Entries::new(&self.bytes);
        let mut answered = 0;
        let rest = loop {
            let unanswered = entries.clone();
            let (slice, count) = self.decode_slice(worker, &mut entries);
            // Heavy boards are handed back, so that no other waits for them. Decoding them again
            // costs little beside their searches.
            if self.entries > 1 && slice.weight() > JOB_WEIGHT {
                break self.split(answered, unanswered, counts_by_weight(&slice));
            }
            let _board = (self.entries == 1).then(|| self.quota.count(slice.memory_bytes()));
            slice.answer(worker, self.first_index + answered as u64, true, &mut response);
            answered += count;
            let left = self.entries - answered;
            if left == 0 || response.size() > RESPONSE_BYTES || worker.run_time() > JOB_TIME {
                break self.split(answered, entries, vec![left / 2]);
            }
        };
        Ok(Yield { answered: answered as u64, response: response.finish(), rest })
    }
}
