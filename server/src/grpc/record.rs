//! What is kept for a call while it is open, and logged and counted when it ends.

use super::status::advise_against_retry;
use crate::engine::quota::BytePermit;
use crate::metrics::CallMetrics;
use crate::shutdown::Shutdown;
use hyper::HeaderMap;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Instant;
use tonic::{Code, Status};
use tracing::{Span, debug, info};

/// What the calls of one connection add up to.
#[derive(Default)]
pub struct Activity {
    pub open_calls: AtomicUsize,
    pub started_calls: AtomicU64,
    pub response_bytes: AtomicU64,
}

/// Lives as long as a call does, to the last byte of its response.
pub struct CallRecord {
    span: Span,
    started: Instant,
    is_health: bool,
    metrics: Arc<CallMetrics>,
    activity: Arc<Activity>,
    shutdown: Shutdown,
    /// The status, and the cause if it is not OK.
    ending: Mutex<Option<(Code, Option<String>)>>,
    /// For the memory that the open call takes beside its messages.
    pub overhead: Option<BytePermit>,
}

impl CallRecord {
    pub fn new(
        span: Span,
        is_health: bool,
        metrics: Arc<CallMetrics>,
        activity: Arc<Activity>,
        shutdown: Shutdown,
    ) -> Self {
        activity.open_calls.fetch_add(1, Relaxed);
        activity.started_calls.fetch_add(1, Relaxed);
        let started = Instant::now();
        let ending = Mutex::default();
        Self { span, started, is_health, metrics, activity, shutdown, ending, overhead: None }
    }

    pub fn note_response_bytes(&self, bytes: usize) {
        self.activity.response_bytes.fetch_add(bytes as u64, Relaxed);
    }

    /// Notes the status in these headers or trailers, if they have one, and completes its advice.
    pub fn finish(&self, headers: &mut HeaderMap) {
        let Some(status) = Status::from_header_map(headers) else { return };
        if status.code() == Code::Ok {
            self.end(Code::Ok, None);
        } else {
            advise_against_retry(headers);
            self.end(status.code(), Some(status.message()));
        }
    }

    /// Notes that part of the response was never sent, whatever its status was going to be.
    pub fn note_undelivered(&self, was_unread: bool) {
        if was_unread {
            self.end(Code::ResourceExhausted, Some("the results were not read in time"));
        } else {
            self.end(self.code_when_cut_off(), Some("the response was cut off"));
        }
    }

    pub fn end(&self, code: Code, cause: Option<&str>) {
        let mut ending = self.ending.lock().unwrap_or_else(PoisonError::into_inner);
        *ending = Some((code, cause.map(Into::into)));
    }

    fn code_when_cut_off(&self) -> Code {
        if self.shutdown.has_stopped() { Code::Unavailable } else { Code::Cancelled }
    }
}

impl Drop for CallRecord {
    fn drop(&mut self) {
        let ending = self.ending.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        let (code, cause) = ending.unwrap_or((self.code_when_cut_off(), None));
        let time = self.started.elapsed();
        self.metrics.record(code, time);
        self.activity.open_calls.fetch_sub(1, Relaxed);
        let micros = time.as_micros() as u64;
        let _entered = self.span.enter();
        if self.is_health {
            debug!(?code, cause, micros, "finished");
        } else {
            info!(?code, cause, micros, "finished");
        }
    }
}
