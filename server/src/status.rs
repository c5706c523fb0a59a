//! Statuses, and the advice on whether to try again that each failed call carries.

use hyper::HeaderMap;
use hyper::header::HeaderValue;
use puzzled_puzzles::{Failure, FailureCode};
use std::fmt::Display;
use std::time::Duration;
use tonic::metadata::MetadataMap;
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

const PUSHBACK: &str = "grpc-retry-pushback-ms";
/// The advised pause when the daemon is full.
const BUSY_PAUSE: Duration = Duration::from_millis(100);

/// A refusal that may pass when the call is made again after `pause`.
fn retryable(code: Code, message: impl Into<String>, pause: Duration) -> Status {
    let mut metadata = MetadataMap::new();
    metadata.insert(PUSHBACK, (pause.as_millis() as u64).into());
    let details = ErrorDetails::with_retry_info(Some(pause));
    Status::with_error_details_and_metadata(code, message, details, metadata)
}

pub fn busy(message: impl Into<String>) -> Status {
    retryable(Code::ResourceExhausted, message, BUSY_PAUSE)
}

/// Another daemon may take the call at once.
pub fn shutting_down() -> Status {
    retryable(Code::Unavailable, "the daemon is shutting down", Duration::ZERO)
}

/// For a connection beyond the limit. Another daemon may have room.
pub fn full(limit: usize) -> Status {
    let cause = format!("the limit of {limit} connections is reached; try again later");
    retryable(Code::Unavailable, cause, BUSY_PAUSE)
}

/// Marks a status as final, if callers commonly retry its code and it is not [`retryable`]. Any
/// such mark counts against a caller's budget for retries (gRFC A6), so other statuses get none.
pub fn advise_against_retry(code: Code, headers: &mut HeaderMap) {
    if code == Code::ResourceExhausted {
        headers.entry(PUSHBACK).or_insert(HeaderValue::from_static("-1"));
    }
}

pub fn malformed(error: impl Display) -> Status {
    Status::invalid_argument(error.to_string())
}

pub fn unknown_method() -> Status {
    Status::unimplemented("there is no such method")
}

pub fn too_many_instances(most: usize) -> Status {
    Status::resource_exhausted(format!("a request may hold at most {most} instances"))
}

/// For a failure that ends the whole call.
pub fn from_failure(failure: Failure) -> Status {
    match failure.code {
        FailureCode::Invalid => Status::invalid_argument(failure.message),
        FailureCode::Internal => Status::internal(failure.message),
        _ => Status::resource_exhausted(failure.message),
    }
}

/// What a job returns after a checkpoint has told it to stop. No caller sees it.
pub fn job_stopped() -> Status {
    Status::cancelled("the job was stopped")
}

pub fn stalled() -> Status {
    busy("the rest of a request did not come in time")
}

pub fn queue_full() -> Status {
    busy("too many bytes are queued; try again later")
}

/// A job panicked outside any one search, or no thread could be started for it.
pub fn job_failed() -> Status {
    Status::internal("a worker failed")
}
