//! `SolvePack`: unpacks boards, solves them in groups, and answers in order.

use super::answer::reserve_for_decoding;
use super::call::Call;
use crate::engine::pipeline::{Sender, Task, Yield};
use crate::engine::quota::BytePermit;
use crate::engine::worker::Worker;
use crate::status::{from_failure, too_many_instances};
use bytes::Bytes;
use futures_util::stream;
use prost::Message;
use puzzled_puzzles::{Batch, Detail};
use puzzled_wire::v1::{SolvePackRequest, SolvePackResponse};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;
use tonic::Status;

/// Unpacked boards can be many times their packed size, so a pack of several is held to this.
pub const MAX_PACK_BYTES: usize = 4 << 20;
/// A pack up to this size is unpacked without a handover.
const SMALL_PACK: usize = 64 << 10;
/// Boards of this weight together take a few milliseconds, and their routes stay below 4 MiB.
pub const JOB_WEIGHT: usize = 1 << 18;
const JOB_BOARDS: usize = 1 << 14;
/// A call gets an empty response this often, so that a caller or a proxy
/// can tell a long search from a daemon that hangs.
const HEARTBEAT: Duration = Duration::from_secs(1);

pub async fn solve(
    call: Arc<Call>,
    request: SolvePackRequest,
    sender: Sender,
) -> Result<(), Status> {
    let mut work = std::pin::pin!(async {
        let ranges = unpack(&call, request).await?;
        call.run_tasks(stream::iter([Ok(ranges)]), &sender).await
    });
    loop {
        if let Ok(outcome) = tokio::time::timeout(HEARTBEAT, &mut work).await {
            return outcome;
        }
        _ = sender.try_send(Ok(Bytes::new()));
    }
}

async fn unpack(call: &Call, request: SolvePackRequest) -> Result<Vec<PackRange>, Status> {
    let SolvePackRequest { judge, count, boards, options, answers_only, .. } = request;
    let max_instances = call.engine.limits().max_instances;
    if count as usize > max_instances {
        return Err(too_many_instances(max_instances));
    } else if count > 1 && boards.len() > MAX_PACK_BYTES {
        return Err(Status::resource_exhausted(format!(
            "a pack of several boards may take at most {MAX_PACK_BYTES} bytes"
        )));
    }
    let judge = judge.parse().map_err(from_failure)?;
    let options = options.unwrap_or_default();
    let detail = match (options.moves, answers_only) {
        (true, _) => Detail::Route,
        (false, true) => Detail::Answer,
        (false, false) => Detail::Steps,
    };
    let is_small = boards.len() <= SMALL_PACK;
    let quota = call.quota.clone();
    let unpack = move |worker: &Worker| {
        reserve_for_decoding(worker, &boards)?;
        let batch = Batch::unpack(judge, &boards, count as usize).map_err(from_failure)?;
        let _permit = quota.hold(batch.memory_bytes())?;
        let ranges = ranges_by_weight(&batch);
        let pack = Arc::new(Pack { batch, detail, memory: options.search_memory_bytes, _permit });
        Ok(ranges
            .into_iter()
            .map(|positions| PackRange { pack: pack.clone(), positions })
            .collect())
    };
    call.run(is_small, unpack).await
}

/// Cuts a batch into ranges that are each at most [`JOB_WEIGHT`], or a single board.
pub fn ranges_by_weight(batch: &Batch) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    let mut start = 0;
    while start < batch.len() {
        let end =
            start + batch.count_within(start..batch.len().min(start + JOB_BOARDS), JOB_WEIGHT);
        ranges.push(start..end);
        start = end;
    }
    ranges
}

struct Pack {
    batch: Batch,
    detail: Detail,
    memory: u64,
    _permit: BytePermit,
}

struct PackRange {
    pack: Arc<Pack>,
    positions: Range<usize>,
}

impl Task for PackRange {
    fn first_index(&self) -> u64 {
        self.positions.start as u64
    }

    fn run(&mut self, worker: &Worker) -> Result<Yield<Self>, Status> {
        let Pack { batch, detail, memory, .. } = &*self.pack;
        let answers = worker.solve(batch, self.positions.clone(), *detail, *memory);
        let response = SolvePackResponse::from(answers).encode_to_vec();
        Ok(Yield { answered: self.positions.len() as u64, response, rest: Vec::new() })
    }
}
