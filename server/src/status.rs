//! Statuses, and the advice on whether to try again that each failed call carries.

use puzzled_puzzles::{Failure, FailureCode};
use std::fmt::Display;
use std::time::Duration;
use tonic::metadata::MetadataMap;
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

pub const PUSHBACK: &str = "grpc-retry-pushback-ms";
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

pub fn malformed(error: impl Display) -> Status {
    Status::invalid_argument(error.to_string())
}

pub fn not_protobuf() -> Failure {
    Failure::invalid("failed to decode Protobuf message")
}

pub fn unknown_method() -> Status {
    Status::unimplemented("there is no such method")
}

/// Refuses more than `most` of something.
pub fn check_size(what: &str, count: usize, most: usize) -> Result<(), Status> {
    let cause = || format!("too large: the limit is {most} {what}");
    if count > most { Err(Status::resource_exhausted(cause())) } else { Ok(()) }
}

/// For a failure that ends the whole call.
pub fn from_failure(failure: Failure) -> Status {
    match failure.code {
        FailureCode::Invalid => Status::invalid_argument(failure.message),
        FailureCode::Internal => Status::internal(failure.message),
        _ => Status::resource_exhausted(failure.message),
    }
}

pub fn stalled() -> Status {
    busy("the rest of a request did not come in time")
}

pub fn unread() -> Status {
    busy("the results were not read in time")
}

pub fn queue_full() -> Status {
    busy("too many bytes are queued; try again later")
}

/// A job panicked outside any one search, or no thread could be started for it.
pub fn job_failed() -> Status {
    Status::internal("a worker failed")
}
