//! The RPCs of `puzzle.v1.SolverService`.

use super::call::{Call, Responses};
use super::instance::{Decoded, split};
use super::{pack, stream};
use crate::engine::{Engine, Worker};
use futures_util::Stream;
use puzzled_puzzles::{Grade, Judge, Kernels, Verdict};
use puzzled_wire::daemon::RawRequest;
use puzzled_wire::daemon::solver_service_server::SolverService;
use puzzled_wire::v1::{self, Options, SolveResult};
use std::sync::Arc;
use tonic::{Request, Response, Status, Streaming};

/// A request up to this size, with a board up to this weight, is solved where it arrives.
const SMALL_REQUEST: usize = 4 << 10;
const SMALL_BOARD: usize = 1 << 10;

type Reply<T> = Result<Response<T>, Status>;

pub struct Service(pub Engine);

/// A generated message with some fields set. The types are non-exhaustive, so no literal can.
macro_rules! message {
    ($Type:ty { $($field:ident: $value:expr),* $(,)? }) => {{
        let mut message = <$Type>::default();
        $(message.$field = $value;)*
        message
    }};
}

impl Service {
    /// Hands the one instance of `request` to `work`, on the pool unless it is small.
    async fn with_instance<R: Send + 'static>(
        &self,
        request: Request<RawRequest>,
        work: impl FnOnce(&Worker, Decoded, &Options) -> R + Send + 'static,
    ) -> Reply<R> {
        let (call, request, limits) = (Call::of(&request)?, request.into_inner(), *self.0.limits());
        let _ticket = call.admit(request.0.len())?;
        let mut parts = split(&request, &limits)?;
        let (raw, options) = (parts.instances.pop().unwrap_or_default(), parts.options);
        let decoded = (request.0.len() <= SMALL_REQUEST).then(|| Decoded::new(&raw, &limits));
        Ok(Response::new(match decoded {
            Some(decoded) if decoded.weight() <= SMALL_BOARD => {
                self.0.run_here(|worker| work(worker, decoded, &options))
            }
            _ => {
                let decode = move || Decoded::new(&raw, &limits);
                self.0
                    .run(call.caller, move |worker| {
                        work(worker, decoded.unwrap_or_else(decode), &options)
                    })
                    .await?
            }
        }))
    }

    fn solve_all<T: Send + 'static>(
        &self,
        call: Arc<Call>,
        requests: impl Stream<Item = Result<RawRequest, Status>> + Send + 'static,
        wrap: fn(Vec<SolveResult>) -> T,
    ) -> Reply<Responses<T>> {
        call.clone()
            .respond(|sender| stream::solve_all(self.0.clone(), call, requests, sender, wrap))
    }
}

#[tonic::async_trait]
impl SolverService for Service {
    type SolveBatchStream = Responses<v1::SolveBatchResponse>;
    type SolveStreamStream = Responses<v1::SolveStreamResponse>;
    type SolvePackStream = Responses<v1::SolvePackResponse>;
    type VerifyStreamStream = Responses<v1::VerifyStreamResponse>;
    type GenerateStream = Responses<v1::GenerateResponse>;

    async fn verify_stream(
        &self,
        _: Request<Streaming<v1::VerifyStreamRequest>>,
    ) -> Reply<Self::VerifyStreamStream> {
        Err(Status::unimplemented("VerifyStream is not served yet"))
    }

    async fn generate(&self, _: Request<v1::GenerateRequest>) -> Reply<Self::GenerateStream> {
        Err(Status::unimplemented("Generate is not served yet"))
    }

    async fn draw(&self, _: Request<v1::DrawRequest>) -> Reply<v1::DrawResponse> {
        Err(Status::unimplemented("Draw is not served yet"))
    }

    async fn solve(&self, request: Request<RawRequest>) -> Reply<v1::SolveResponse> {
        self.with_instance(request, |worker, decoded, options| {
            message!(v1::SolveResponse { result: Some(decoded.solve(worker, 0, options)) })
        })
        .await
    }

    async fn solve_batch(&self, request: Request<RawRequest>) -> Reply<Self::SolveBatchStream> {
        let call = Call::of(&request)?;
        let requests = futures_util::stream::iter([Ok(request.into_inner())]);
        self.solve_all(call, requests, |results| {
            message!(v1::SolveBatchResponse { results: results })
        })
    }

    async fn solve_stream(
        &self,
        request: Request<Streaming<RawRequest>>,
    ) -> Reply<Self::SolveStreamStream> {
        let call = Call::of(&request)?;
        self.solve_all(call, request.into_inner(), |results| {
            message!(v1::SolveStreamResponse { results: results })
        })
    }

    async fn solve_pack(
        &self,
        request: Request<v1::SolvePackRequest>,
    ) -> Reply<Self::SolvePackStream> {
        let call = Call::of(&request)?;
        call.clone()
            .respond(|sender| pack::solve(self.0.clone(), call, request.into_inner(), sender))
    }

    async fn verify(&self, request: Request<RawRequest>) -> Reply<v1::VerifyResponse> {
        let claim = request
            .get_ref()
            .claim()
            .map_err(|error| Status::invalid_argument(error.to_string()))?;
        self.with_instance(request, move |worker, decoded, options| {
            let (result, grade) =
                decoded.solve_and(worker, 0, options, |judge, board, solution| {
                    match claim.route() {
                        Ok(route) => {
                            let moves = route.map(|route| route.notation(board));
                            judge.grade(
                                board,
                                solution.steps,
                                claim.answer.as_deref(),
                                moves.as_deref(),
                            )
                        }
                        Err(failure) => Ok(Grade::new(Verdict::Unreadable, failure.message)),
                    }
                });
            let mut response = grade.map(v1::VerifyResponse::from).unwrap_or_default();
            response.result = Some(result);
            response
        })
        .await
    }

    async fn get_info(&self, _: Request<v1::GetInfoRequest>) -> Reply<v1::GetInfoResponse> {
        let limits = self.0.limits();
        let limits = message!(v1::Limits {
            max_message_bytes: limits.max_message as u64,
            max_instances: limits.max_instances as u32,
            max_id_bytes: limits.max_id_bytes as u32,
            max_streams: limits.max_streams as u32,
            max_queued_bytes: limits.max_queued as u64,
            instance_time_millis: limits.instance_time.as_millis() as u64,
            search_memory_bytes: limits.search_memory as u64,
            total_search_memory_bytes: limits.total_search_memory as u64,
            max_pack_bytes: pack::MOST_BYTES as u64,
        });
        Ok(Response::new(message!(v1::GetInfoResponse {
            version: env!("CARGO_PKG_VERSION").into(),
            limits: Some(limits),
            workers: self.0.workers() as u32,
            vector_level: Kernels::default().name().into(),
            judges: Judge::all().map(|judge| judge.name().into()).collect(),
        })))
    }
}
