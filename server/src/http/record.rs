//! What is kept for a call while it is open, and logged and counted when it ends.

use super::peers::Peer;
use crate::engine::quota::{Permit, Quota};
use crate::engine::state::Engine;
use crate::grpc::call::Call;
use crate::schema::{HEALTH, METHODS, SOLVER, service_and_method};
use crate::status::PUSHBACK;
use hyper::header::HeaderValue;
use hyper::{HeaderMap, Method, Request};
use parking_lot::Mutex;
use std::sync::{Arc, OnceLock};
use std::time::Duration;
use tokio::time::Instant;
use tonic::{Code, Status};
use tracing::{Span, debug, info, info_span};

/// Text from a caller is cut to this length in the log.
const MAX_LOGGED_BYTES: usize = 128;
/// The largest request for health checks and reflection.
pub const MAX_SMALL_MESSAGE: usize = 64 << 10;

/// Lives as long as a call does, to the last byte of its response.
pub struct CallRecord {
    pub call: Arc<Call>,
    pub span: Span,
    /// One of [`METHODS`].
    pub method: &'static str,
    pub peer: Arc<Peer>,
    /// For the memory that the open call takes beside its messages.
    pub overhead: OnceLock<Permit>,
    started: Instant,
    ending: Mutex<Option<Status>>,
}

impl CallRecord {
    pub fn new<B>(request: &Request<B>, peer: Arc<Peer>, engine: Arc<Engine>) -> Arc<Self> {
        let (method, started) = (method_of(request), Instant::now());
        let header = |name| request.headers().get(name)?.to_str().ok().map(shortened);
        let span = info_span!(
            "call",
            method = shortened(request.uri().path()),
            peer = peer.address,
            traceparent = header("traceparent").filter(|text| is_traceparent(text)),
            request_id = header("x-request-id"),
        );
        let millis = header("connect-timeout-ms").and_then(|millis| millis.parse().ok());
        let timeout =
            millis.map(Duration::from_millis).or_else(|| timeout(header("grpc-timeout")?));
        let most = if method == "Health" { MAX_SMALL_MESSAGE } else { usize::MAX };
        let (connection_bytes, call_bytes) = (peer.queued_bytes.clone(), 0.into());
        let call = Arc::new(Call {
            caller: peer.caller,
            quota: Arc::new(Quota { engine: engine.clone(), connection_bytes, call_bytes }),
            deadline: timeout.and_then(|timeout| started.checked_add(timeout)),
            max_message: most.min(engine.limits.max_message),
            is_receiving: false.into(),
            engine,
        });
        peer.activity.lock().open_calls += 1;
        let (overhead, ending) = Default::default();
        Arc::new(Self { call, span, method, peer, overhead, started, ending })
    }

    /// Notes the status in these headers or trailers, if they have one, and completes its advice.
    pub fn finish(&self, headers: &mut HeaderMap) {
        let Some(status) = Status::from_header_map(headers) else { return };
        // Callers commonly retry this code, so one that will not pass is marked as final. Any such
        // mark counts against a caller's budget for retries (gRFC A6), so other codes get none.
        if status.code() == Code::ResourceExhausted {
            headers.entry(PUSHBACK).or_insert(HeaderValue::from_static("-1"));
        }
        self.end(status);
    }

    pub fn end(&self, status: Status) {
        *self.ending.lock() = Some(status);
    }

    /// The status of a call that ends before its response does.
    pub fn cut_off(&self) -> Status {
        let is_stopped = self.call.engine.stopped.is_cancelled();
        let code = if is_stopped { Code::Unavailable } else { Code::Cancelled };
        Status::new(code, "the response was cut off")
    }
}

impl Drop for CallRecord {
    fn drop(&mut self) {
        let mut activity = self.peer.activity.lock();
        activity.open_calls -= 1;
        activity.last_call_end = Some(Instant::now());
        drop(activity);
        let status = self.ending.get_mut().take().unwrap_or_else(|| self.cut_off());
        let (code, time) = (status.code(), self.started.elapsed());
        self.call.engine.metrics.record_call(self.method, code, time);
        let (cause, micros) =
            ((code != Code::Ok).then(|| status.message()), time.as_micros() as u64);
        let _entered = self.span.enter();
        match self.method {
            "Health" => debug!(?code, cause, micros, "finished"),
            _ => info!(?code, cause, micros, "finished"),
        }
    }
}

fn method_of<B>(request: &Request<B>) -> &'static str {
    match service_and_method(request.uri().path()) {
        _ if request.method() == Method::OPTIONS => "Unknown",
        (SOLVER, method) if !matches!(method, "Health" | "Reflection") => {
            METHODS.iter().find(|known| *known == method).map_or("Unknown", String::as_str)
        }
        (HEALTH, _) | ("healthz", "") => "Health",
        (service, _) if service.starts_with("grpc.reflection.") => "Reflection",
        _ => "Unknown",
    }
}

/// Reads the value of `grpc-timeout`.
fn timeout(text: &str) -> Option<Duration> {
    let (amount, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let nanoseconds = [3_600_000_000_000, 60_000_000_000, 1_000_000_000, 1_000_000, 1000, 1];
    Duration::from_nanos(nanoseconds["HMSmun".find(unit)?]).checked_mul(amount.parse().ok()?)
}

fn shortened(text: &str) -> &str {
    (0..=MAX_LOGGED_BYTES).rev().find_map(|end| text.get(..end.min(text.len()))).unwrap_or_default()
}

/// As W3C Trace Context defines it. A version after 00 may have more fields.
fn is_traceparent(text: &str) -> bool {
    let fields: Vec<_> = text.split('-').collect();
    let [version, trace, parent, _flags, more @ ..] = &fields[..] else { return false };
    fields[..4].iter().map(|field| field.len()).eq([2, 32, 16, 2])
        && fields[..4].concat().bytes().all(|it| matches!(it, b'0'..=b'9' | b'a'..=b'f'))
        && [trace, parent].iter().all(|id| id.bytes().any(|digit| digit != b'0'))
        && *version != "ff"
        && (*version != "00" || more.is_empty())
}
