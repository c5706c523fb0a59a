//! What is kept for a call while it is open, and logged and counted when it ends.

use super::peers::Peer;
use crate::engine::quota::{BytePermit, CallQuota};
use crate::metrics::Metrics;
use crate::shutdown::Shutdown;
use crate::status::advise_against_retry;
use hyper::{HeaderMap, Request};
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};
use std::time::Instant;
use tonic::{Code, Status};
use tracing::{Span, debug, info, info_span};

/// Text from a caller is cut to this length in the log.
const MAX_LOGGED_BYTES: usize = 128;

/// Lives as long as a call does, to the last byte of its response.
pub struct CallRecord {
    pub span: Span,
    /// Its label in the metrics.
    pub method: &'static str,
    pub peer: Arc<Peer>,
    pub quota: Arc<CallQuota>,
    /// For the memory that the open call takes beside its messages.
    pub overhead: OnceLock<BytePermit>,
    started: Instant,
    metrics: Arc<Metrics>,
    shutdown: Shutdown,
    /// The status, and the cause if it is not OK.
    ending: Mutex<Option<(Code, Option<String>)>>,
}

impl CallRecord {
    pub fn new<B>(
        request: &Request<B>,
        method: &str,
        peer: Arc<Peer>,
        metrics: Arc<Metrics>,
        shutdown: Shutdown,
    ) -> Arc<Self> {
        let header = |name| request.headers().get(name)?.to_str().ok().map(shortened);
        peer.activity.lock().open_calls += 1;
        Arc::new(Self {
            span: info_span!(
                "call",
                method = shortened(request.uri().path()),
                peer = peer.address,
                traceparent = header("traceparent").filter(|text| is_traceparent(text)),
                request_id = header("x-request-id"),
            ),
            method: Metrics::method_label(method),
            quota: peer.quota.for_call(),
            peer,
            overhead: OnceLock::new(),
            started: Instant::now(),
            metrics,
            shutdown,
            ending: Mutex::default(),
        })
    }

    /// Notes the status in these headers or trailers, if they have one, and completes its advice.
    pub fn finish(&self, headers: &mut HeaderMap) {
        if let Some(status) = Status::from_header_map(headers) {
            advise_against_retry(status.code(), headers);
            self.end(status.code(), (status.code() != Code::Ok).then(|| status.message()));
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
        *self.ending.lock() = Some((code, cause.map(Into::into)));
    }

    fn code_when_cut_off(&self) -> Code {
        if self.shutdown.stopped.is_cancelled() { Code::Unavailable } else { Code::Cancelled }
    }
}

impl Drop for CallRecord {
    fn drop(&mut self) {
        let ending = self.ending.get_mut().take();
        let (code, cause) = ending.unwrap_or_else(|| (self.code_when_cut_off(), None));
        let now = Instant::now();
        self.metrics.record_call(self.method, code, now - self.started);
        let mut activity = self.peer.activity.lock();
        (activity.open_calls, activity.last_call_end) = (activity.open_calls - 1, Some(now));
        drop(activity);
        let micros = (now - self.started).as_micros() as u64;
        let _entered = self.span.enter();
        if self.method == "Health" {
            debug!(?code, cause, micros, "finished");
        } else {
            info!(?code, cause, micros, "finished");
        }
    }
}

fn shortened(text: &str) -> &str {
    (0..=MAX_LOGGED_BYTES).rev().find_map(|end| text.get(..end.min(text.len()))).unwrap_or_default()
}

/// As W3C Trace Context defines it. A version after 00 may have more fields.
fn is_traceparent(text: &str) -> bool {
    let fields: Vec<_> = text.split('-').collect();
    let [version, trace, parent, flags, more @ ..] = &fields[..] else { return false };
    let is_hex = |(field, length): (&&str, usize)| {
        field.len() == length && field.bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'))
    };
    [(version, 2), (trace, 32), (parent, 16), (flags, 2)].into_iter().all(is_hex)
        && [trace, parent].iter().all(|id| id.bytes().any(|digit| digit != b'0'))
        && *version != "ff"
        && (*version != "00" || more.is_empty())
}
