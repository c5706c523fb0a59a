//! Requests, and calls that gather their results.

use puzzled_wire::v1::solver_service_client::SolverServiceClient;
use puzzled_wire::v1::{self, Instance, SolveResult};
use tonic::transport::Channel;
use tonic::{Response, Status, Streaming};

pub type Client = SolverServiceClient<Channel>;

/// A default message with some changes.
pub fn with<M: Default>(change: impl FnOnce(&mut M)) -> M {
    let mut message = M::default();
    change(&mut message);
    message
}

pub fn unary(instance: Instance) -> v1::SolveRequest {
    v1::SolveRequest::new(instance)
}

pub fn batch(instances: Vec<Instance>) -> v1::SolveBatchRequest {
    v1::SolveBatchRequest::new(instances)
}

pub fn chunk(instances: Vec<Instance>) -> v1::SolveStreamRequest {
    v1::SolveStreamRequest::new(instances)
}

pub fn pack(instance: &Instance) -> v1::SolvePackRequest {
    let (judge, board) = instance.validate().unwrap();
    let batch = puzzled_puzzles::Batch::new(judge, &[board]).unwrap();
    with(|request: &mut v1::SolvePackRequest| {
        request.judge = judge.name().into();
        request.count = 1;
        request.boards = batch.pack(0, 1, usize::MAX).0.into();
    })
}

pub fn moves() -> v1::Options {
    v1::Options::new().with_moves()
}

pub async fn solve(client: &mut Client, instance: Instance) -> SolveResult {
    client.solve(unary(instance)).await.unwrap().into_inner().result.unwrap()
}

pub async fn solve_batch(
    client: &mut Client,
    request: impl tonic::IntoRequest<v1::SolveBatchRequest>,
) -> Result<Vec<SolveResult>, Status> {
    gather(client.solve_batch(request).await?, |response| response.results).await
}

pub async fn solve_stream(
    client: &mut Client,
    requests: impl tonic::IntoStreamingRequest<Message = v1::SolveStreamRequest>,
) -> Result<Vec<SolveResult>, Status> {
    gather(client.solve_stream(requests).await?, |response| response.results).await
}

pub async fn solve_pack(
    client: &mut Client,
    request: v1::SolvePackRequest,
) -> Result<Vec<i32>, Status> {
    gather(client.solve_pack(request).await?, |response| response.steps).await
}

pub async fn gather<T, R>(
    reply: Response<Streaming<T>>,
    results_in: fn(T) -> Vec<R>,
) -> Result<Vec<R>, Status> {
    let mut responses = reply.into_inner();
    let mut results = Vec::new();
    while let Some(response) = responses.message().await? {
        results.extend(results_in(response));
    }
    Ok(results)
}

pub fn failure_code(result: &SolveResult) -> Option<v1::FailureCode> {
    result.failure().map(v1::Failure::code)
}

/// The advised pause in milliseconds, or -1 if a retry is advised against.
pub fn pushback(status: &Status) -> Option<i64> {
    Some(status.metadata().get("grpc-retry-pushback-ms")?.to_str().unwrap().parse().unwrap())
}
