//! The Connect protocol for unary calls: the body is the message, as JSON or protobuf, and an error
//! is an HTTP status with a JSON body.

use super::record::CallRecord;
use super::request_body::{Compression, Preemptible, Reader, check_size};
use crate::engine::worker::Worker;
use crate::grpc::call::Call;
use crate::grpc::service::{dispatch, only};
use crate::schema::{CODES, SCHEMA, service_and_method};
use crate::status::{job_stopped, malformed, unknown_method};
use bytes::Bytes;
use futures_util::TryStreamExt;
use http_body_util::Full;
use hyper::header::{CONTENT_ENCODING, CONTENT_TYPE, HeaderValue, WWW_AUTHENTICATE};
use hyper::{Request, Response, StatusCode};
use prost::Message;
use prost_reflect::{DynamicMessage, MessageDescriptor, MethodDescriptor};
use puzzled_puzzles::Supervisor;
use std::io::BufReader;
use std::sync::Arc;
use tonic::body::Body;
use tonic::{Code, Status};

pub const JSON: &str = "application/json";
pub const PROTO: &str = "application/proto";

/// The largest message that is converted to or from JSON.
const MAX_JSON: usize = 8 << 20;
/// A message can take this many times its size while it is converted.
const JSON_FACTOR: usize = 64;
/// A message up to this size is converted without a handover.
const SMALL_JSON: usize = 4 << 10;

type Conversion = fn(&Worker, &[u8], MessageDescriptor) -> Result<Vec<u8>, Status>;

/// `kind` is [`JSON`] or [`PROTO`].
pub async fn respond(
    call: Arc<Call>,
    record: &CallRecord,
    kind: &'static str,
    request: Request<Body>,
) -> Response<Body> {
    let (service, method) = service_and_method(request.uri().path());
    let service = SCHEMA.get_service_by_name(service);
    match service.and_then(|service| service.methods().find(|known| known.name() == method)) {
        None => failure(record, &unknown_method(), Some(StatusCode::NOT_FOUND)),
        Some(method) if method.is_server_streaming() => {
            let status = Status::unimplemented("this method streams; call it by gRPC or gRPC-Web");
            failure(record, &status, Some(StatusCode::UNSUPPORTED_MEDIA_TYPE))
        }
        Some(method) => match call.until_deadline(answer(&call, &method, kind, request)).await {
            Ok(body) => success(record, kind, body),
            Err(status) => failure(record, &status, None),
        },
    }
}

async fn answer(
    call: &Arc<Call>,
    method: &MethodDescriptor,
    kind: &str,
    request: Request<Body>,
) -> Result<Bytes, Status> {
    let compression = Compression::named(request.headers().get(CONTENT_ENCODING))?;
    let mut message = Reader::new(request.into_body(), call.clone(), compression).whole().await?;
    if kind == JSON {
        message = convert(call, message, method.input(), from_json).await?;
    }
    let name = (method.parent_service().full_name(), method.name());
    let mut responses = dispatch(name, call.clone(), only(message)).await?;
    let message = responses.try_next().await?.unwrap_or_default();
    if kind == JSON { convert(call, message, method.output(), to_json).await } else { Ok(message) }
}

async fn convert(
    call: &Call,
    message: Bytes,
    descriptor: MessageDescriptor,
    convert: Conversion,
) -> Result<Bytes, Status> {
    check_size("a message in JSON", message.len(), MAX_JSON)?;
    let is_small = message.len() <= SMALL_JSON;
    let work = move |worker: &Worker| {
        worker.may_hold(JSON_FACTOR * message.len()).then_some(()).ok_or_else(job_stopped)?;
        convert(worker, &message, descriptor.clone())
    };
    call.quota.hold_bytes(call.run(is_small, work).await?)
}

fn from_json(
    worker: &Worker,
    json: &[u8],
    descriptor: MessageDescriptor,
) -> Result<Vec<u8>, Status> {
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(Preemptible(json, worker)));
    let message = DynamicMessage::deserialize(descriptor, &mut json).map_err(malformed)?;
    json.end().map_err(malformed)?;
    Ok(message.encode_to_vec())
}

fn to_json(_: &Worker, message: &[u8], descriptor: MessageDescriptor) -> Result<Vec<u8>, Status> {
    let message = DynamicMessage::decode(descriptor, message).map_err(malformed)?;
    let mut json = serde_json::to_vec(&message).map_err(malformed)?;
    json.push(b'\n');
    Ok(json)
}

pub fn success(record: &CallRecord, kind: &'static str, body: Bytes) -> Response<Body> {
    record.end(Code::Ok, None);
    with_body(kind, body)
}

/// `http` replaces the HTTP status that goes with the code. The headers hold the status too, with
/// any advice on retries, as a gRPC client expects.
pub fn failure(record: &CallRecord, status: &Status, http: Option<StatusCode>) -> Response<Body> {
    let (name, usual) = CODES[status.code() as usize];
    let code = name.to_lowercase().replace("cancelled", "canceled");
    let json = serde_json::json!({ "code": code, "message": status.message() });
    let mut response = with_body(JSON, format!("{json}\n").into());
    *response.status_mut() = http.or(usual.try_into().ok()).unwrap_or_default();
    if status.code() == Code::Unauthenticated {
        response.headers_mut().insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    }
    _ = status.add_header(response.headers_mut());
    record.finish(response.headers_mut());
    response
}

fn with_body(kind: &'static str, body: Bytes) -> Response<Body> {
    let mut response = Response::new(Body::new(Full::new(body)));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}
