//! What every call passes through: the content type, the token, the deadline and the log.

use super::call::Call;
use super::health::Health;
use super::record::{Activity, CallRecord};
use super::request_body::{self, Compression};
use super::response_body::ResponseBody;
use super::service::Service;
use super::token::Token;
use crate::engine::handle::Engine;
use crate::engine::quota::{CallQuota, ConnectionQuota};
use crate::engine::run_queue::Caller;
use crate::metrics::Metrics;
use crate::shutdown::Shutdown;
use hyper::body::Incoming;
use hyper::header::{ALLOW, CONTENT_TYPE, HeaderValue};
use hyper::{HeaderMap, Method, Request, Response, StatusCode};
use puzzled_wire::daemon::solver_service_server::SolverServiceServer;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use tonic::Status;
use tonic::body::Body;
use tonic::codec::CompressionEncoding::{Gzip, Zstd};
use tonic::service::Routes;
use tonic_health::pb::health_server::HealthServer;
use tower::ServiceExt;
use tracing::{Instrument, info_span};

const HEALTH: &str = "/grpc.health.v1.Health/";
const REFLECTION: &str = "/grpc.reflection.";
const SOLVER: &str = "/puzzle.v1.SolverService/";

/// What a caller may send on one call before the daemon reads it.
pub const STREAM_WINDOW: u32 = 1 << 20;
/// The largest request for health checks and reflection.
const MAX_SMALL_MESSAGE: usize = 64 << 10;
/// About what an open call takes for its headers, task and buffers.
const CALL_OVERHEAD: usize = 32 << 10;
/// So many calls of each connection get in without their overhead being counted.
const UNCOUNTED_CALLS: usize = 16;
/// Text from a caller is cut to this length in the log.
const MAX_LOGGED_BYTES: usize = 128;

pub struct Middleware {
    routes: Routes,
    token: Option<Token>,
    engine: Arc<Engine>,
    metrics: Arc<Metrics>,
    shutdown: Shutdown,
}

/// One connection. It is the unit of fairness.
pub struct Peer {
    address: String,
    caller: Caller,
    quota: Arc<ConnectionQuota>,
    activity: Arc<Activity>,
}

impl Peer {
    /// If no call is open, the number of calls so far.
    pub fn calls_if_idle(&self) -> Option<u64> {
        let started = self.activity.started_calls.load(Relaxed);
        (self.activity.open_calls.load(Relaxed) == 0).then_some(started)
    }

    /// The bytes of all responses so far.
    pub fn response_bytes(&self) -> u64 {
        self.activity.response_bytes.load(Relaxed)
    }
}

impl Middleware {
    pub fn new(
        engine: Arc<Engine>,
        token: Option<Token>,
        metrics: Arc<Metrics>,
        shutdown: Shutdown,
    ) -> Self {
        Self { routes: routes(&shutdown), token, engine, metrics, shutdown }
    }

    pub fn new_peer(&self, address: String) -> Peer {
        let quota = self.engine.quota().for_connection();
        Peer { address, caller: Caller::unique(), quota, activity: Arc::default() }
    }

    pub async fn handle(&self, peer: &Peer, request: Request<Incoming>) -> Response<ResponseBody> {
        let path = request.uri().path();
        let header = |name| Some(shortened(request.headers().get(name)?.to_str().ok()?));
        let span = info_span!(
            "call",
            method = shortened(path),
            peer = peer.address,
            traceparent = header("traceparent"),
            request_id = header("x-request-id"),
        );
        let mut record = CallRecord::new(
            span.clone(),
            path.starts_with(HEALTH),
            self.metrics.for_path(path),
            peer.activity.clone(),
            self.shutdown.clone(),
        );
        let quota = peer.quota.for_call();
        let mut response = match refuse_other_protocols(&request) {
            Some(refusal) => refusal,
            None => {
                let response = self.route(peer, request, &quota, &mut record).instrument(span);
                response.await.unwrap_or_else(Status::into_http)
            }
        };
        record.finish(response.headers_mut());
        response.map(|messages| ResponseBody::new(messages, record, quota))
    }

    async fn route(
        &self,
        peer: &Peer,
        mut request: Request<Incoming>,
        quota: &Arc<CallQuota>,
        record: &mut CallRecord,
    ) -> Result<Response<Body>, Status> {
        let path = request.uri().path();
        if !path.starts_with(HEALTH)
            && self.token.as_ref().is_some_and(|token| !token.is_in(request.headers()))
        {
            return Err(Status::unauthenticated("a valid bearer token is required"));
        }
        if path.starts_with(REFLECTION) {
            // It is a stream that `max_streams` does not count, and may leave its window unread.
            record.overhead = Some(quota.hold(STREAM_WINDOW as usize)?);
        } else if peer.activity.open_calls.load(Relaxed) > UNCOUNTED_CALLS {
            record.overhead = Some(quota.hold(CALL_OVERHEAD)?);
        }
        let max_message = if path.starts_with(SOLVER) {
            self.engine.limits().max_message
        } else {
            MAX_SMALL_MESSAGE
        };

        let compression = take_compression(request.headers_mut());
        let timeout = request.headers().get("grpc-timeout").and_then(|value| value.to_str().ok());
        let call = Call::new(
            self.engine.clone(),
            peer.caller,
            quota.clone(),
            self.shutdown.clone(),
            timeout,
        );
        request.extensions_mut().insert(call.clone());
        let request =
            request.map(|body| request_body::checked(body, call.clone(), compression, max_message));
        let Ok(response) = call.until_deadline(self.routes.clone().oneshot(request)).await?;
        Ok(response)
    }
}

/// The solver, health checks, and both versions of reflection.
fn routes(shutdown: &Shutdown) -> Routes {
    // Requests reach these decompressed and of a checked size. Each still names the encodings, for
    // the reply to a request in another.
    macro_rules! with_encodings {
        ($service:expr) => {
            $service.accept_compressed(Gzip).accept_compressed(Zstd)
        };
    }
    let reflection = || {
        tonic_reflection::server::Builder::configure()
            .register_encoded_file_descriptor_set(puzzled_wire::FILE_DESCRIPTOR_SET)
            .register_encoded_file_descriptor_set(tonic_health::pb::FILE_DESCRIPTOR_SET)
    };
    let solver = with_encodings!(SolverServiceServer::new(Service))
        .max_decoding_message_size(usize::MAX)
        .send_compressed(Gzip)
        .send_compressed(Zstd);
    let built = "the schemas that were compiled in are valid";
    Routes::new(solver)
        .add_service(with_encodings!(HealthServer::new(Health(shutdown.clone()))))
        .add_service(with_encodings!(reflection().build_v1().expect(built)))
        .add_service(with_encodings!(reflection().build_v1alpha().expect(built)))
        .prepare()
}

/// gRPC reports errors under HTTP 200, which any other client would take for success.
fn refuse_other_protocols(request: &Request<Incoming>) -> Option<Response<Body>> {
    let content_type = request.headers().get(CONTENT_TYPE).map_or(&[][..], HeaderValue::as_bytes);
    let subtype = content_type.split_at_checked("application/grpc".len());
    let is_grpc = subtype.is_some_and(|(start, rest)| {
        start.eq_ignore_ascii_case(b"application/grpc") && matches!(rest, [] | [b'+' | b';', ..])
    });
    let (status, cause) = if !is_grpc {
        (StatusCode::UNSUPPORTED_MEDIA_TYPE, "the content type must be application/grpc")
    } else if request.method() != Method::POST {
        (StatusCode::METHOD_NOT_ALLOWED, "the method must be POST")
    } else {
        return None;
    };
    let mut response = Status::invalid_argument(cause).into_http();
    *response.status_mut() = status;
    response.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
    Some(response)
}

/// Removes a known encoding from the headers, and leaves an unknown one for tonic to refuse.
fn take_compression(headers: &mut HeaderMap) -> Option<Compression> {
    let compression = match headers.get("grpc-encoding").map(HeaderValue::as_bytes) {
        Some(b"gzip") => Some(Compression::Gzip),
        Some(b"zstd") => Some(Compression::Zstd),
        _ => None,
    };
    // Most clients accept compression unasked, and it only slows small replies. So only a
    // compressed request gets a compressed response.
    headers.remove(if compression.is_some() { "grpc-encoding" } else { "grpc-accept-encoding" });
    compression
}

fn shortened(text: &str) -> &str {
    let ends = (0..=text.len().min(MAX_LOGGED_BYTES)).rev();
    ends.filter_map(|end| text.get(..end)).next().unwrap_or_default()
}
