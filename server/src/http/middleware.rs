//! What every call passes through, in whichever protocol it comes.

use super::peers::{Peer, Peers};
use super::record::{CallRecord, MAX_SMALL_MESSAGE};
use super::response_body::ResponseBody;
use super::token::Token;
use super::{connect, framing, origins};
use crate::engine::quota::Room;
use crate::engine::state::Engine;
use crate::schema::DESCRIPTOR_SETS;
use crate::status::malformed;
use http_body_util::BodyExt;
use hyper::body::{Frame, Incoming};
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{Method, Request, Response, StatusCode, Version};
use parking_lot::Mutex;
use std::convert::Infallible;
use std::sync::{Arc, LazyLock};
use tonic::Status;
use tonic::body::Body;
use tonic::codec::CompressionEncoding::{Gzip, Zstd};
use tonic::service::Routes;
use tonic_reflection::server::Builder;
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt, service_fn};
use tracing::Instrument;

/// What a caller may send on one call before the daemon reads it.
pub const STREAM_WINDOW: u32 = 1 << 20;
/// About what an open call takes for its headers, task and buffers.
const CALL_OVERHEAD: usize = 32 << 10;
/// So many calls of each connection get in without their overhead being counted.
const UNCOUNTED_CALLS: usize = 16;

/// Both versions of reflection.
static REFLECTION: LazyLock<Routes> = LazyLock::new(|| {
    let add = Builder::register_encoded_file_descriptor_set;
    let builder = || DESCRIPTOR_SETS.into_iter().fold(Builder::configure(), add);
    let new = builder().build_v1().expect("the schemas are valid").accept_compressed(Gzip);
    let new = new.accept_compressed(Zstd).max_decoding_message_size(MAX_SMALL_MESSAGE);
    let old = builder().build_v1alpha().expect("the schemas are valid").accept_compressed(Gzip);
    let old = old.accept_compressed(Zstd).max_decoding_message_size(MAX_SMALL_MESSAGE);
    Routes::new(new).add_service(old).prepare()
});

pub struct Middleware {
    pub engine: Arc<Engine>,
    pub token: Option<Token>,
    pub origins: Vec<String>,
    pub peers: Mutex<Peers>,
}

impl Middleware {
    pub async fn handle(
        self: Arc<Self>,
        peer: Arc<Peer>,
        request: Request<Incoming>,
    ) -> Result<Response<ResponseBody>, Infallible> {
        let record = CallRecord::new(&request, peer, self.engine.clone());
        let (request, span) = (request.map(Body::new), record.span.clone());
        let (cors, response) = match origins::admit(&self.origins, request.headers()) {
            Ok(cors) => (cors, self.by_protocol(request, &record).instrument(span).await),
            Err(status) => (Default::default(), Err(status)),
        };
        let mut response = response.unwrap_or_else(|it| connect::failure(&record, &it, None));
        response.headers_mut().extend(cors);
        Ok(response.map(|body| ResponseBody::new(body, record)))
    }

    async fn by_protocol(
        &self,
        request: Request<Body>,
        record: &Arc<CallRecord>,
    ) -> Result<Response<Body>, Status> {
        let refuse = |http, cause| connect::failure(record, &malformed(cause), Some(http));
        let kind = request.headers().get(CONTENT_TYPE).and_then(|value| value.to_str().ok());
        let kind = kind.and_then(|kind| kind.split(';').next()).unwrap_or_default();
        let kind = kind.trim().to_ascii_lowercase();
        Ok(match (request.method(), kind.strip_suffix("+proto").unwrap_or(&kind)) {
            (&Method::GET | &Method::HEAD, _) if request.uri().path() == "/healthz" => {
                if self.engine.draining.is_cancelled() {
                    return Err(Status::unavailable("NOT_SERVING"));
                }
                connect::success(record, "text/plain", "SERVING\n".into())
            }
            (&Method::OPTIONS, _) => connect::success(record, "text/plain", "".into()),
            (&Method::POST, "application/grpc") if request.version() == Version::HTTP_2 => {
                self.grpc(request, record.clone()).await
            }
            (&Method::POST, "application/grpc-web" | "application/grpc-web-text") => {
                let grpc =
                    |request| async { Ok::<_, Status>(self.grpc(request, record.clone()).await) };
                GrpcWebLayer::new().layer(service_fn(grpc)).oneshot(request).await?
            }
            (&Method::POST, kind @ (connect::JSON | connect::PROTO)) => {
                self.admit(&request, record)?;
                let response = connect::respond(record, kind == connect::JSON, request);
                record.call.until_deadline(response).await?
            }
            (&Method::POST, _) => refuse(
                StatusCode::UNSUPPORTED_MEDIA_TYPE,
                "the content type must be application/json, application/proto, \
                 application/grpc-web or, over HTTP/2, application/grpc",
            ),
            _ => refuse(StatusCode::METHOD_NOT_ALLOWED, "the method must be POST"),
        })
    }

    async fn grpc(&self, request: Request<Body>, record: Arc<CallRecord>) -> Response<Body> {
        let response = match self.admit(&request, &record) {
            Ok(()) if record.method == "Reflection" => {
                REFLECTION.clone().oneshot(request).await.map_err(|never| match never {})
            }
            Ok(()) => record.call.until_deadline(framing::respond(&record.call, request)).await,
            Err(status) => Err(status),
        };
        let mut response = response.unwrap_or_else(Status::into_http);
        let headers = response.headers_mut();
        headers.insert("grpc-accept-encoding", HeaderValue::from_static("gzip,zstd"));
        record.finish(headers);
        let note_status = move |mut frame: Frame<_>| {
            frame.trailers_mut().into_iter().for_each(|trailers| record.finish(trailers));
            frame
        };
        response.map(|body| Body::new(body.map_frame(note_status)))
    }

    /// Checks the token, and the limits on connections and calls.
    fn admit(&self, request: &Request<Body>, record: &CallRecord) -> Result<(), Status> {
        let CallRecord { call, peer, method, overhead, .. } = record;
        if *method != "Health" {
            if self.token.as_ref().is_some_and(|token| !token.is_in(request.headers())) {
                return Err(Status::unauthenticated("a valid bearer token is required"));
            }
            self.peers.lock().seat(&self.engine, peer)?;
        }
        if *method == "Reflection" {
            // It is a stream that `max_streams` does not count, and may leave its window unread.
            _ = overhead.set(call.quota.hold(STREAM_WINDOW as usize, Room::ForResult)?);
        } else if peer.activity.lock().open_calls > UNCOUNTED_CALLS {
            _ = overhead.set(call.quota.hold(CALL_OVERHEAD, Room::ForResult)?);
        }
        Ok(())
    }
}
