//! The standard health service. The daemon is serving until it starts to drain.

use super::call::{Call, Messages};
use crate::schema::SOLVER;
use crate::status::shutting_down;
use futures_util::{FutureExt, StreamExt, stream};
use prost::Message;
use std::sync::Arc;
use tonic::Status;
use tonic_health::pb::health_check_response::ServingStatus;
use tonic_health::pb::{HealthCheckRequest, HealthCheckResponse};

pub fn check(call: &Call, request: &HealthCheckRequest) -> Result<Vec<u8>, Status> {
    match status_of(call, request) {
        ServingStatus::ServiceUnknown => Err(Status::not_found("service not registered")),
        status => Ok(encode(status)),
    }
}

/// Ends when the daemon drains, since an open call would keep its connection from closing.
pub fn watch(call: Arc<Call>, request: &HealthCheckRequest) -> Messages {
    let now = status_of(&call, request);
    let later = stream::once(async move {
        let drain = call.engine.draining.cancelled().map(Ok);
        let ending = call.until_deadline(drain).await.err();
        let has_changed = ending.is_none() && now == ServingStatus::Serving;
        let change = has_changed.then(|| Ok(encode(ServingStatus::NotServing).into()));
        stream::iter(change.into_iter().chain([Err(ending.unwrap_or_else(shutting_down))]))
    });
    stream::iter([Ok(encode(now).into())]).chain(later.flatten()).boxed()
}

fn status_of(call: &Call, request: &HealthCheckRequest) -> ServingStatus {
    match &*request.service {
        "" | SOLVER if call.engine.draining.is_cancelled() => ServingStatus::NotServing,
        "" | SOLVER => ServingStatus::Serving,
        _ => ServingStatus::ServiceUnknown,
    }
}

fn encode(status: ServingStatus) -> Vec<u8> {
    HealthCheckResponse { status: status.into() }.encode_to_vec()
}
