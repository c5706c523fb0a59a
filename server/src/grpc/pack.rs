//! `SolvePack`: unpacks boards, solves them in groups, and answers in order.

use super::answer::DECODING_FACTOR;
use super::call::{Call, Sender};
use super::pipeline::{Task, Yield, answer_tasks};
use crate::engine::quota::{Permit, Room};
use crate::engine::run_queue::Class;
use crate::engine::worker::Worker;
use crate::status::{check_size, from_failure};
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

pub async fn solve(call: Arc<Call>, pack: SolvePackRequest, sender: Sender) -> Result<(), Status> {
    check_size("instances", pack.count as usize, call.engine.limits.max_instances)?;
    if pack.count > 1 {
        check_size("bytes for a pack of several boards", pack.boards.len(), MAX_PACK_BYTES)?;
    }
    let class = (pack.boards.len() > SMALL_PACK).then_some(Class::Short);
    let mut work = std::pin::pin!(async {
        let ranges = call.run(class, move |worker| unpack(worker, &pack)).await;
        answer_tasks(&call, stream::iter([ranges]), &sender).await
    });
    loop {
        match tokio::time::timeout(HEARTBEAT, &mut work).await {
            Ok(outcome) => return outcome,
            Err(_) => _ = sender.try_send(Ok(Default::default())),
        }
    }
}

/// Cuts a pack into ranges that are each at most [`JOB_WEIGHT`], or a single board.
fn unpack(worker: &Worker, pack: &SolvePackRequest) -> Result<Vec<PackRange>, Status> {
    let (judge, count) = (pack.judge.parse().map_err(from_failure)?, pack.count as usize);
    let options = pack.options.unwrap_or_default();
    let without_route = if pack.answers_only { Detail::Answer } else { Detail::Steps };
    let detail = if options.moves { Detail::Route } else { without_route };
    worker.reserve(DECODING_FACTOR * pack.boards.len())?;
    let batch = Batch::unpack(judge, &pack.boards, count).map_err(from_failure)?;
    let permit = worker.quota.hold(batch.memory_bytes(), Room::ForResult)?;
    let (boards, memory) = (Arc::new((batch, permit)), options.search_memory_bytes);
    let (mut ranges, mut start) = (Vec::new(), 0);
    while start < count {
        let end = start + boards.0.count_within(start..count.min(start + JOB_BOARDS), JOB_WEIGHT);
        ranges.push(PackRange { boards: boards.clone(), positions: start..end, detail, memory });
        start = end;
    }
    Ok(ranges)
}

struct PackRange {
    boards: Arc<(Batch, Permit)>,
    positions: Range<usize>,
    detail: Detail,
    memory: u64,
}

impl Task for PackRange {
    fn first_index(&self) -> u64 {
        self.positions.start as u64
    }

    fn run(&self, worker: &Worker) -> Result<Yield<Self>, Status> {
        let answers =
            worker.solve(&self.boards.0, self.positions.clone(), self.detail, self.memory);
        let response = SolvePackResponse::from(answers).encode_to_vec();
        let answered = self.first_index()..self.positions.end as u64;
        Ok(Yield { answered, response, is_ordered: true, rest: Vec::new() })
    }
}
