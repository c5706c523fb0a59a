//! `SolvePack`: unpacks boards, solves them in groups, and answers in order.

use super::call::{Call, Sender, room_in};
use super::instance::too_many_instances;
use crate::engine::Engine;
use futures_util::{StreamExt, stream};
use puzzled_puzzles::{Batch, Detail, Failure, FailureCode, Judge};
use puzzled_wire::v1::{SolvePackRequest, SolvePackResponse};
use std::ops::Range;
use std::sync::Arc;
use std::time::Duration;
use tonic::Status;

/// Unpacked boards can be ten times their packed size, so a pack of several is held to this.
pub const MOST_BYTES: usize = 4 << 20;
/// A pack up to this size is unpacked without a handover.
const SMALL_PACK: usize = 64 << 10;
/// A group takes a few milliseconds at most, and its response stays below 4 MiB.
const GROUP_WEIGHT: usize = 1 << 18;
const GROUP_BOARDS: usize = 1 << 14;
/// A call gets an empty response this often, so that a caller or a proxy
/// can tell a long search from a daemon that hangs.
const HEARTBEAT: Duration = Duration::from_secs(1);

pub async fn solve(
    engine: Engine,
    call: Arc<Call>,
    request: SolvePackRequest,
    sender: Sender<SolvePackResponse>,
) -> Result<(), Status> {
    let mut work = std::pin::pin!(answer(engine, call, request, &sender));
    loop {
        match tokio::time::timeout(HEARTBEAT, &mut work).await {
            Ok(outcome) => return outcome,
            Err(_) => _ = sender.try_send(Ok(SolvePackResponse::default())),
        }
    }
}

async fn answer(
    engine: Engine,
    call: Arc<Call>,
    request: SolvePackRequest,
    sender: &Sender<SolvePackResponse>,
) -> Result<(), Status> {
    let SolvePackRequest { judge, count, boards, options, answers_only, .. } = request;
    if count as usize > engine.limits().max_instances {
        return Err(too_many_instances(engine.limits()));
    } else if count > 1 && boards.len() > MOST_BYTES {
        return Err(Status::resource_exhausted(format!(
            "a pack of several boards may take at most {MOST_BYTES} bytes"
        )));
    }
    let _ticket = call.admit(boards.len())?;
    let is_small = boards.len() <= SMALL_PACK;
    let unpack = move || unpack(&judge, &boards, count as usize);
    let unpacked =
        if is_small { unpack() } else { engine.run(call.caller, move |_| unpack()).await? };
    let (batch, groups) = unpacked.map_err(|failure| match failure.code {
        FailureCode::TooLarge => Status::resource_exhausted(failure.message),
        _ => Status::invalid_argument(failure.message),
    })?;

    let options = options.unwrap_or_default();
    let detail = match (options.moves, answers_only) {
        (true, _) => Detail::Route,
        (false, true) => Detail::Answer,
        (false, false) => Detail::Steps,
    };
    let turns = stream::iter(groups).map(|group| {
        let batch = batch.clone();
        engine.run(call.caller, move |worker| {
            worker.solve_batch(&batch, group, detail, options.search_memory_bytes)
        })
    });
    let mut turns = turns.buffered(engine.workers() + 1);
    while let Some(answers) = turns.next().await {
        room_in(sender, engine.limits().stall_time).await?.send(Ok(answers?.into()));
    }
    Ok(())
}

fn unpack(
    judge: &str,
    boards: &[u8],
    count: usize,
) -> Result<(Arc<Batch>, Vec<Range<usize>>), Failure> {
    let batch = Batch::unpack(judge.parse::<Judge>()?, boards, count)?;
    let (mut groups, mut start) = (Vec::new(), 0);
    while start < count {
        let end = start + batch.count_within(start..count.min(start + GROUP_BOARDS), GROUP_WEIGHT);
        groups.push(std::mem::replace(&mut start, end)..end);
    }
    Ok((batch.into(), groups))
}
