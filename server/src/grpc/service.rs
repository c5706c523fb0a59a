//! The RPCs of `puzzle.v1.SolverService`. Requests and responses are encoded messages.

use super::call::{Call, Responses};
use super::solve::{EntryKind, answer_all, answer_one};
use super::{draw, generate, pack};
use crate::engine::handle::Engine;
use bytes::Bytes;
use futures_util::{TryStreamExt, stream};
use prost::Message;
use puzzled_puzzles::{Judge, Kernels};
use puzzled_wire::daemon::solver_service_server::SolverService;
use puzzled_wire::v1;
use tonic::{Request, Response, Status, Streaming};

type Reply<T> = Result<Response<T>, Status>;

pub struct Service;

#[tonic::async_trait]
impl SolverService for Service {
    type SolveBatchStream = Responses;
    type SolveStreamStream = Responses;
    type SolvePackStream = Responses;
    type VerifyStreamStream = Responses;
    type GenerateStream = Responses;

    async fn solve(&self, request: Request<Bytes>) -> Reply<Bytes> {
        let (call, request) = Call::of(request)?;
        answer_one(&call, request, EntryKind::Instance).await
    }

    async fn solve_batch(&self, request: Request<Bytes>) -> Reply<Responses> {
        let (call, request) = Call::of(request)?;
        let requests = stream::iter([Ok((request, call.take_request_permit()))]);
        call.reply_with_stream(|call, sender| async move {
            answer_all(&call, requests, EntryKind::Instance, &sender).await
        })
    }

    async fn solve_stream(&self, requests: Request<Streaming<Bytes>>) -> Reply<Responses> {
        answer_stream(requests, EntryKind::Instance)
    }

    async fn solve_pack(&self, request: Request<Bytes>) -> Reply<Responses> {
        let (call, request) = Call::of(request)?;
        let request = decode(request)?;
        call.reply_with_stream(
            |call, sender| async move { pack::solve(&call, request, &sender).await },
        )
    }

    async fn verify(&self, request: Request<Bytes>) -> Reply<Bytes> {
        let (call, request) = Call::of(request)?;
        answer_one(&call, request, EntryKind::Claim).await
    }

    async fn verify_stream(&self, requests: Request<Streaming<Bytes>>) -> Reply<Responses> {
        answer_stream(requests, EntryKind::Claim)
    }

    async fn generate(&self, request: Request<Bytes>) -> Reply<Responses> {
        let (call, request) = Call::of(request)?;
        let request = decode(request)?;
        call.reply_with_stream(|call, sender| async move {
            generate::generate(&call, request, &sender).await
        })
    }

    async fn draw(&self, request: Request<Bytes>) -> Reply<Bytes> {
        let (call, request) = Call::of(request)?;
        draw::draw(&call, request).await
    }

    async fn play(&self, request: Request<Bytes>) -> Reply<Bytes> {
        let (call, request) = Call::of(request)?;
        let _permit = call.take_request_permit();
        let request: v1::PlayRequest = decode(request)?;
        let play = move |worker: &crate::engine::worker::Worker| {
            let (judge, board) = request.instance.clone().unwrap_or_default().validate()?;
            let moves = request.moves.clone().unwrap_or_default().notation_for(judge);
            let limits =
                worker.search_limits(request.options.unwrap_or_default().search_memory_bytes);
            let mut response = v1::PlayResponse::from(judge.play(&board, &moves, limits)?);
            response.text =
                judge.draw_position(&board, &moves).map(|it| it.to_string()).unwrap_or_default();
            Ok::<_, puzzled_puzzles::Failure>(response)
        };
        let response = call
            .run(crate::engine::run_queue::Class::Short, move |worker| Ok(play(worker)))
            .await?;
        let response = response.unwrap_or_else(|failure| {
            let mut response = v1::PlayResponse::default();
            response.failure = Some(failure.into());
            response
        });
        call.reply(response.encode_to_vec())
    }

    async fn get_info(&self, request: Request<Bytes>) -> Reply<Bytes> {
        let (call, request) = Call::of(request)?;
        decode::<v1::GetInfoRequest>(request)?;
        call.reply(info(&call.engine).encode_to_vec())
    }
}

fn answer_stream(requests: Request<Streaming<Bytes>>, kind: EntryKind) -> Reply<Responses> {
    let (call, requests) = Call::of(requests)?;
    call.reply_with_stream(|call, sender| async move {
        let requests = requests.map_ok(|request| (request, call.take_stream_permit()));
        answer_all(&call, requests, kind, &sender).await
    })
}

/// For a request that holds no instances. gRPC prescribes INTERNAL when it is not protobuf.
fn decode<M: Message + Default>(request: Bytes) -> Result<M, Status> {
    M::decode(request).map_err(|error| Status::internal(error.to_string()))
}

fn info(engine: &Engine) -> v1::GetInfoResponse {
    let mut info = v1::GetInfoResponse::default();
    info.version = env!("CARGO_PKG_VERSION").into();
    info.workers = engine.workers() as u32;
    info.vector_level = Kernels::default().name().into();
    info.judges = Judge::all().map(|judge| judge.name().into()).collect();

    let own = engine.limits();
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
