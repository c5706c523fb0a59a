//! gRPC's way of carrying messages: each after a prefix, and then the status in trailers.
//!
//! tonic's generated server would take memory for a request before it is counted, decompress it on
//! a thread that serves connections, and keep the largest buffers of a stream to its end.

use super::request_body::{Compression, Reader};
use crate::grpc::call::Call;
use crate::grpc::service::dispatch;
use crate::schema::service_and_method;
use bytes::Bytes;
use flate2::bufread::GzEncoder;
use futures_util::{StreamExt, stream};
use http_body_util::StreamBody;
use hyper::body::Frame;
use hyper::header::{CONTENT_TYPE, HeaderName};
use hyper::{HeaderMap, Request, Response};
use std::io::{self, Read};
use std::sync::Arc;
use tonic::Status;
use tonic::body::Body;

/// A larger response is sent as it is, since compressing it would hold up other connections.
const MAX_COMPRESSED: usize = 4 << 20;

pub async fn respond(call: &Arc<Call>, request: Request<Body>) -> Result<Response<Body>, Status> {
    let (head, body) = request.into_parts();
    let encoding = head.headers.get("grpc-encoding");
    let reader = Reader::new(body, call, encoding)?;
    // Most clients accept compression unasked, and it only slows small replies. So only a
    // compressed request gets a compressed response.
    let accepted = head.headers.get("grpc-accept-encoding").and_then(|it| it.to_str().ok());
    let encoding =
        encoding.filter(|it| accepted.unwrap_or("").split(',').any(|one| one.trim() == *it));
    let compression = encoding.and(reader.compression);
    let name = service_and_method(head.uri.path());
    let responses = dispatch(name, call.clone(), reader.into_messages()).await?;
    let frames = stream::unfold(Some(responses), move |responses| async move {
        let mut responses = responses?;
        let next = responses.next().await.unwrap_or_else(|| Err(Status::ok("")));
        Some(match next.and_then(|message| Ok(framed(&message, compression)?)) {
            Ok(bytes) => (Ok(Frame::data(bytes)), Some(responses)),
            Err(status) => {
                let mut trailers = HeaderMap::new();
                (status.add_header(&mut trailers).map(|()| Frame::trailers(trailers)), None)
            }
        })
    });
    let mut response = Response::new(Body::new(StreamBody::new(frames.fuse())));
    response.headers_mut().insert(CONTENT_TYPE, tonic::metadata::GRPC_CONTENT_TYPE);
    let name = HeaderName::from_static("grpc-encoding");
    response.headers_mut().extend(encoding.map(|value| (name, value.clone())));
    Ok(response)
}

fn framed(message: &[u8], compression: Option<Compression>) -> io::Result<Bytes> {
    let mut compressed = Vec::new();
    match compression.filter(|_| message.len() <= MAX_COMPRESSED) {
        None => {}
        Some(Compression::Zstd) => compressed = zstd::bulk::compress(message, 1)?,
        Some(Compression::Gzip) => {
            GzEncoder::new(message, flate2::Compression::fast()).read_to_end(&mut compressed)?;
        }
    }
    let (flag, message) = if compressed.is_empty() { (0, message) } else { (1, &*compressed) };
    Ok([&[flag], &(message.len() as u32).to_be_bytes()[..], message].concat().into())
}
