//! What is kept for a call while it is open, and logged when it ends.

use hyper::HeaderMap;
use prometheus_client::metrics::gauge::Gauge;
use std::time::Instant;
use tokio_util::task::task_tracker::TaskTrackerToken;
use tonic::{Code, Status};
use tracing::{Span, debug, info};

/// Lives as long as a call does, to the end of its response.
pub struct Record {
    span: Span,
    started: Instant,
    pub is_health: bool,
    pub code: Code,
    pub stream: Option<Gauge>,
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
            stream: None,
            tracked: None,
        }
    }

    pub fn note_status(&mut self, headers: &HeaderMap) {
        if let Some(code) = headers.get(Status::GRPC_STATUS) {
            self.code = Code::from_bytes(code.as_bytes());
        }
    }
}

impl Drop for Record {
    fn drop(&mut self) {
        self.stream.take().map(|open| open.dec());
        let (code, micros, _entered) =
            (self.code, self.started.elapsed().as_micros() as u64, self.span.enter());
        if self.is_health {
            debug!(?code, micros, "finished");
        } else {
            info!(?code, micros, "finished");
        }
    }
}
