//! The Connect protocol for unary calls: the body is the message, as JSON or protobuf, and an error
//! is an HTTP status with a JSON body.

use super::record::CallRecord;
use super::request_body::{Preemptible, Reader};
use crate::engine::run_queue::Class;
use crate::engine::worker::Worker;
use crate::grpc::call::Call;
use crate::grpc::service::{dispatch, only};
use crate::schema::{CODE_NAMES, SCHEMA, service_and_method};
use crate::status::{check_size, malformed, unknown_method};
use bytes::Bytes;
use futures_util::TryStreamExt;
use http_body_util::Full;
use hyper::header::{ALLOW, CONTENT_ENCODING, CONTENT_TYPE, HeaderValue, WWW_AUTHENTICATE};
use hyper::{Request, Response, StatusCode};
use prost::Message;
use prost_reflect::{DynamicMessage, MessageDescriptor};
use std::io::BufReader;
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
/// The HTTP status that the protocol gives each gRPC code, by its number.
const HTTP_STATUSES: [u16; 17] =
    [200, 499, 500, 400, 504, 404, 409, 403, 429, 400, 409, 400, 501, 500, 503, 500, 401];

type Converted = Result<Vec<u8>, Status>;

pub async fn respond(
    record: &CallRecord,
    is_json: bool,
    request: Request<Body>,
) -> Result<Response<Body>, Status> {
    let (call, (head, body)) = (&record.call, request.into_parts());
    let name @ (service, method) = service_and_method(head.uri.path());
    let service = SCHEMA.get_service_by_name(service);
    let Some(method) = service.and_then(|all| all.methods().find(|it| it.name() == method)) else {
        return Ok(failure(record, &unknown_method(), Some(StatusCode::NOT_FOUND)));
    };
    if method.is_server_streaming() {
        let status = Status::unimplemented("this method streams; call it by gRPC or gRPC-Web");
        return Ok(failure(record, &status, Some(StatusCode::UNSUPPORTED_MEDIA_TYPE)));
    }
    let mut message = Reader::new(body, call, head.headers.get(CONTENT_ENCODING))?.whole().await?;
    if is_json {
        message = convert(call, message, method.input(), from_json).await?;
    }
    let mut responses = dispatch(name, call.clone(), only(message)).await?;
    message = responses.try_next().await?.unwrap_or_default();
    if is_json {
        message = convert(call, message, method.output(), to_json).await?;
    }
    Ok(success(record, if is_json { JSON } else { PROTO }, message))
}

async fn convert(
    call: &Call,
    message: Bytes,
    descriptor: MessageDescriptor,
    convert: fn(&Worker, &[u8], MessageDescriptor) -> Converted,
) -> Result<Bytes, Status> {
    check_size("bytes for a message that is converted to or from JSON", message.len(), MAX_JSON)?;
    let class = (message.len() > SMALL_JSON).then_some(Class::Short);
    let work = move |worker: &Worker| {
        worker.reserve(JSON_FACTOR * message.len())?;
        convert(worker, &message, descriptor.clone())
    };
    call.quota.hold_result(call.run(class, work).await?)
}

fn from_json(worker: &Worker, json: &[u8], descriptor: MessageDescriptor) -> Converted {
    let mut json = serde_json::Deserializer::from_reader(BufReader::new(Preemptible(json, worker)));
    let message = DynamicMessage::deserialize(descriptor, &mut json).map_err(malformed)?;
    json.end().map(|()| message.encode_to_vec()).map_err(malformed)
}

fn to_json(_: &Worker, message: &[u8], descriptor: MessageDescriptor) -> Converted {
    let message = DynamicMessage::decode(descriptor, message).map_err(malformed)?;
    Ok((serde_json::to_string(&message).map_err(malformed)? + "\n").into())
}

pub fn success(record: &CallRecord, kind: &'static str, body: Bytes) -> Response<Body> {
    record.end(Status::ok(""));
    let mut response = Response::new(Body::new(Full::new(body)));
    response.headers_mut().insert(CONTENT_TYPE, HeaderValue::from_static(kind));
    response
}

/// `http` replaces the HTTP status that goes with the code. The headers hold the status too, with
/// any advice on retries, as a gRPC client expects.
pub fn failure(record: &CallRecord, status: &Status, http: Option<StatusCode>) -> Response<Body> {
    let code = CODE_NAMES[status.code() as usize].to_lowercase().replace("cancelled", "canceled");
    let json = serde_json::json!({ "code": code, "message": status.message() });
    let mut response = success(record, JSON, format!("{json}\n").into());
    let usual = HTTP_STATUSES[status.code() as usize].try_into().ok();
    *response.status_mut() = http.or(usual).unwrap_or_default();
    let headers = response.headers_mut();
    if status.code() == Code::Unauthenticated {
        headers.insert(WWW_AUTHENTICATE, HeaderValue::from_static("Bearer"));
    } else if http == Some(StatusCode::METHOD_NOT_ALLOWED) {
        headers.insert(ALLOW, HeaderValue::from_static("POST"));
    }
    _ = status.add_header(headers);
    record.finish(headers);
    response
}
