//! What is kept for a call while it is open, and logged when it ends.

use hyper::HeaderMap;
use std::time::Instant;
use tokio_util::task::task_tracker::TaskTrackerToken;
use tonic::{Code, Status};
use tracing::{Span, debug, info};

/// Lives as long as a call does, to the end of its response.
pub struct Record {
    span: Span,
    started: Instant,
    pub is_health: bool,
    code: Code,
    cause: Option<String>,
    pub tracked: Option<TaskTrackerToken>,
}

impl Record {
    pub fn new(span: Span, is_health: bool) -> Self {
        // A call that ends with no status was dropped by its caller.
        Self {
            span,
            started: Instant::now(),
            is_health,
            code: Code::Cancelled,
            cause: None,
            tracked: None,
        }
    }

    pub fn note_status(&mut self, headers: &HeaderMap) {
        if let Some(status) = Status::from_header_map(headers) {
            self.code = status.code();
            self.cause = (self.code != Code::Ok).then(|| status.message().into());
        }
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        let (code, micros, _entered) =
            (self.code, self.started.elapsed().as_micros() as u64, self.span.enter());
        if self.is_health {
            debug!(?code, cause = self.cause, micros, "finished");
        } else {
            info!(?code, cause = self.cause, micros, "finished");
        }
    }
}
