//! Which handler serves which RPC.

use super::call::{Call, Messages};
use super::solve::{answer_all, answer_one};
use super::{generate, health, pack, pictures};
use crate::codec::encoder::Reply;
use crate::engine::run_queue::Class;
use crate::engine::state::Engine;
use crate::schema::{HEALTH, SOLVER};
use crate::status::{stalled, unknown_method};
use bytes::Bytes;
use futures_util::{StreamExt, TryStreamExt, stream};
use prost::Message;
use puzzled_puzzles::{Judge, Kernels};
use puzzled_wire::v1;
use std::sync::Arc;
use tokio::time::timeout;
use tonic::Status;

/// Starts to answer a call. An error from here comes before any response.
pub async fn dispatch(
    (service, method): (&str, &str),
    call: Arc<Call>,
    mut requests: Messages,
) -> Result<Messages, Status> {
    match (service, method) {
        (SOLVER, "SolveStream") => return call.stream((requests, Reply::Results), answer_all),
        (SOLVER, "VerifyStream") => return call.stream((requests, Reply::Grades), answer_all),
        (SOLVER | HEALTH, _) => {}
        _ => return Err(unknown_method()),
    }
    let request = requests.try_next().await?;
    let end = timeout(call.engine.limits.stall_time, requests.try_next()).await;
    let (Some(request), None) = (request, end.map_err(|_| stalled())??) else {
        return Err(Status::internal("this method takes exactly one request"));
    };
    let job = Some(Class::Short);
    let response = match (service, method) {
        (SOLVER, "Solve") => answer_one(&call, request, Reply::Results).await?,
        (SOLVER, "Verify") => answer_one(&call, request, Reply::OneGrade).await?,
        (SOLVER, "SolveBatch") => return call.stream((only(request), Reply::Results), answer_all),
        (SOLVER, "SolvePack") => return call.stream(decode(request)?, pack::solve),
        (SOLVER, "Generate") => return call.stream(decode(request)?, generate::generate),
        (SOLVER, "Draw") => call.run(job, move |it| pictures::draw(it, &request)).await?,
        (SOLVER, "Play") => call.run(job, move |it| pictures::play(it, &request)).await?,
        (SOLVER, "GetInfo") => decode(request).map(|()| info(&call.engine).encode_to_vec())?,
        (HEALTH, "Check") => health::check(&call, &decode(request)?)?,
        (HEALTH, "Watch") => return Ok(health::watch(call, &decode(request)?)),
        _ => return Err(unknown_method()),
    };
    Ok(only(call.quota.hold_result(response)?))
}

pub fn only(message: Bytes) -> Messages {
    stream::iter([Ok(message)]).boxed()
}

/// For a request that holds no instances. gRPC prescribes INTERNAL when it is not protobuf.
fn decode<M: Message + Default>(request: Bytes) -> Result<M, Status> {
    M::decode(request).map_err(|error| Status::internal(error.to_string()))
}

fn info(engine: &Engine) -> v1::GetInfoResponse {
    let mut info = v1::GetInfoResponse::default();
    info.version = env!("CARGO_PKG_VERSION").into();
    info.workers = engine.scheduler.workers as u32;
    info.vector_level = Kernels::default().name().into();
    info.judges = Judge::all().map(|judge| judge.name().into()).collect();

    let own = engine.limits;
    let limits = info.limits.insert(v1::Limits::default());
    limits.max_message_bytes = own.max_message as u64;
    limits.max_instances = own.max_instances as u32;
    limits.max_id_bytes = own.max_id_bytes as u32;
    limits.max_streams = own.max_streams as u32;
    limits.max_connections = own.max_connections as u32;
    limits.max_queued_bytes = own.max_queued as u64;
    limits.instance_time_millis = own.instance_time.as_millis() as u64;
    limits.search_memory_bytes = own.search_memory as u64;
    limits.total_search_memory_bytes = own.total_search_memory as u64;
    limits.max_pack_bytes = pack::MAX_PACK_BYTES as u64;
    info
}
