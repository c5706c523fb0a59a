//! What every call passes through, in whichever protocol it comes.

use super::origins::{self, Origin};
use super::peers::{Peer, Peers};
use super::record::CallRecord;
use super::response_body::ResponseBody;
use super::token::Token;
use super::{connect, framing};
use crate::engine::handle::Engine;
use crate::grpc::call::Call;
use crate::metrics::Metrics;
use crate::schema::{DESCRIPTOR_SETS, HEALTH, SOLVER, service_and_method};
use crate::shutdown::Shutdown;
use http_body_util::BodyExt;
use hyper::body::{Frame, Incoming};
use hyper::header::{ALLOW, CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, Response, StatusCode, Version};
use std::convert::Infallible;
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use tokio::time::Instant;
use tonic::Status;
use tonic::body::Body;
use tonic::codec::CompressionEncoding::{Gzip, Zstd};
use tonic::service::Routes;
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt, service_fn};
use tracing::Instrument;

/// What a caller may send on one call before the daemon reads it.
pub const STREAM_WINDOW: u32 = 1 << 20;
/// The largest request for health checks and reflection.
const MAX_SMALL_MESSAGE: usize = 64 << 10;
/// About what an open call takes for its headers, task and buffers.
const CALL_OVERHEAD: usize = 32 << 10;
/// So many calls of each connection get in without their overhead being counted.
const UNCOUNTED_CALLS: usize = 16;

/// Both versions of reflection.
static REFLECTION: LazyLock<Routes> = LazyLock::new(|| {
    macro_rules! service {
        ($build:ident) => {{
            let builder = tonic_reflection::server::Builder::configure();
            let add = tonic_reflection::server::Builder::register_encoded_file_descriptor_set;
            let service = DESCRIPTOR_SETS.into_iter().fold(builder, add).$build();
            let service = service.expect("the schemas are valid").accept_compressed(Gzip);
            service.accept_compressed(Zstd).max_decoding_message_size(MAX_SMALL_MESSAGE)
        }};
    }
    Routes::new(service!(build_v1)).add_service(service!(build_v1alpha)).prepare()
});

pub struct Middleware {
    pub engine: Arc<Engine>,
    pub token: Option<Token>,
    pub origins: Vec<Origin>,
    pub peers: Peers,
    pub metrics: Arc<Metrics>,
    pub shutdown: Shutdown,
}

impl Middleware {
    pub async fn handle(
        self: Arc<Self>,
        peer: Arc<Peer>,
        request: Request<Incoming>,
    ) -> Result<Response<ResponseBody>, Infallible> {
        let method = match service_and_method(request.uri().path()) {
            _ if request.method() == Method::OPTIONS => "Unknown",
            (SOLVER, method) if !matches!(method, "Health" | "Reflection") => method,
            (HEALTH, _) | ("healthz", "") => "Health",
            (service, _) if service.starts_with("grpc.reflection.") => "Reflection",
            _ => "Unknown",
        };
        let record =
            CallRecord::new(&request, method, peer, self.metrics.clone(), self.shutdown.clone());
        let response = match origins::admit(&self.origins, request.headers()) {
            Ok(headers) => {
                let response = self.by_protocol(request.map(Body::new), &record);
                let mut response = response.instrument(record.span.clone()).await;
                response.headers_mut().extend(headers);
                response
            }
            Err(status) => connect::failure(&record, &status, None),
        };
        Ok(response.map(|body| ResponseBody::new(body, record)))
    }

    async fn by_protocol(
        self: Arc<Self>,
        request: Request<Body>,
        record: &Arc<CallRecord>,
    ) -> Response<Body> {
        let refuse = |http: StatusCode, cause: &str| {
            let mut response =
                connect::failure(record, &Status::invalid_argument(cause), Some(http));
            response.headers_mut().insert(ALLOW, HeaderValue::from_static("POST"));
            response
        };
        let kind = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let kind = kind.and_then(|kind| kind.split(';').next()).unwrap_or_default();
        let kind = kind.trim().to_ascii_lowercase();
        match (request.method(), kind.strip_suffix("+proto").unwrap_or(&kind)) {
            (&Method::GET | &Method::HEAD, _) if request.uri().path() == "/healthz" => {
                match self.shutdown.draining.is_cancelled() {
                    true => connect::failure(record, &Status::unavailable("NOT_SERVING"), None),
                    false => connect::success(record, "text/plain", "SERVING\n".into()),
                }
            }
            (&Method::OPTIONS, _) => connect::success(record, "text/plain", "".into()),
            (&Method::POST, "application/grpc") if request.version() == Version::HTTP_2 => {
                self.grpc(request, record.clone()).await
            }
            (&Method::POST, "application/grpc-web" | "application/grpc-web-text") => {
                let record = record.clone();
                let grpc = service_fn(move |request| {
                    let response = self.clone().grpc(request, record.clone());
                    async { Ok::<_, Infallible>(response.await) }
                });
                let Ok(response) = GrpcWebLayer::new().layer(grpc).oneshot(request).await;
                response
            }
            (&Method::POST, kind @ (connect::JSON | connect::PROTO)) => {
                let kind = if kind == connect::JSON { connect::JSON } else { connect::PROTO };
                match self.admit(&request, record) {
                    Ok(call) => connect::respond(call, record, kind, request).await,
                    Err(status) => connect::failure(record, &status, None),
                }
            }
            (&Method::POST, _) => refuse(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "the content type must be application/json, application/proto, \
                 application/grpc-web or, over HTTP/2, application/grpc",
            ),
            _ => refuse(StatusCode::METHOD_NOT_ALLOWED, "the method must be POST"),
        }
    }

    async fn grpc(
        self: Arc<Self>,
        request: Request<Body>,
        record: Arc<CallRecord>,
    ) -> Response<Body> {
        let mut response = match self.admit(&request, &record) {
            Ok(_) if record.method == "Reflection" => {
                let Ok(response) = REFLECTION.clone().oneshot(request).await;
                response
            }
            Ok(call) => framing::respond(call, request).await,
            Err(status) => status.into_http(),
        };
        record.finish(response.headers_mut());
        let note_status = move |mut frame: Frame<_>| {
            frame.trailers_mut().into_iter().for_each(|trailers| record.finish(trailers));
            frame
        };
        response.map(|body| Body::new(body.map_frame(note_status)))
    }

    /// Checks the token and the limits on connections and calls, and starts the deadline.
    fn admit(&self, request: &Request<Body>, record: &CallRecord) -> Result<Arc<Call>, Status> {
        let CallRecord { peer, quota, method, .. } = record;
        if *method != "Health" {
            if self.token.as_ref().is_some_and(|token| !token.is_in(request.headers())) {
                return Err(Status::unauthenticated("a valid bearer token is required"));
            }
            self.peers.seat(peer)?;
        }
        if *method == "Reflection" {
            // It is a stream that `max_streams` does not count, and may leave its window unread.
            _ = record.overhead.set(quota.hold(STREAM_WINDOW as usize)?);
        } else if peer.activity.lock().open_calls > UNCOUNTED_CALLS {
            _ = record.overhead.set(quota.hold(CALL_OVERHEAD)?);
        }
        let most = if *method == "Health" { MAX_SMALL_MESSAGE } else { usize::MAX };
        Ok(Arc::new(Call {
            engine: self.engine.clone(),
            caller: peer.caller,
            quota: quota.clone(),
            shutdown: self.shutdown.clone(),
            deadline: timeout(request).and_then(|timeout| Instant::now().checked_add(timeout)),
            max_message: most.min(self.engine.limits().max_message),
            is_receiving: false.into(),
        }))
    }
}

fn timeout(request: &Request<Body>) -> Option<Duration> {
    let header = |name| request.headers().get(name)?.to_str().ok();
    if let Some(millis) = header("connect-timeout-ms") {
        return millis.parse().ok().map(Duration::from_millis);
    }
    let text = header("grpc-timeout")?;
    let (amount, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let nanoseconds = [3_600_000_000_000, 60_000_000_000, 1_000_000_000, 1_000_000, 1000, 1];
    Duration::from_nanos(nanoseconds["HMSmun".find(unit)?]).checked_mul(amount.parse().ok()?)
}
