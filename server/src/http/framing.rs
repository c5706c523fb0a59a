//! gRPC's way of carrying messages: each after a prefix, and then the status in trailers.
//!
//! tonic's generated server would take memory for a request before it is counted, decompress it on
//! a thread that serves connections, and keep the largest buffers of a stream to its end.

use super::request_body::{Compression, Reader};
use crate::grpc::call::{Call, Messages};
use crate::grpc::service::dispatch;
use crate::schema::service_and_method;
use bytes::{BufMut, Bytes};
use futures_util::{StreamExt, stream};
use http_body_util::StreamBody;
use hyper::body::Frame;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use hyper::{HeaderMap, Request, Response};
use std::io::{self, Write};
use std::sync::Arc;
use tonic::Status;
use tonic::body::Body;

/// A larger response is sent as it is, since compressing it would hold up other connections.
const MAX_COMPRESSED: usize = 4 << 20;

pub async fn respond(call: Arc<Call>, request: Request<Body>) -> Response<Body> {
    let (head, body) = request.into_parts();
    let start = async {
        let compression = Compression::named(head.headers.get("grpc-encoding"))?;
        let requests = Reader::new(body, call.clone(), compression).into_messages();
        let responses =
            dispatch(service_and_method(head.uri.path()), call.clone(), requests).await?;
        // Most clients accept compression unasked, and it only slows small replies. So only a
        // compressed request gets a compressed response.
        let accepted = head.headers.get("grpc-accept-encoding").and_then(|it| it.to_str().ok());
        Ok((
            responses,
            compression.filter(|it| accepted.is_some_and(|all| all.contains(it.name()))),
        ))
    };
    let mut response = match call.until_deadline(start).await {
        Ok((responses, compression)) => streamed(responses, compression),
        Err(status) => status.into_http(),
    };
    response.headers_mut().insert("grpc-accept-encoding", HeaderValue::from_static("gzip,zstd"));
    response
}

fn streamed(responses: Messages, compression: Option<Compression>) -> Response<Body> {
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
    if let Some(compression) = compression {
        response
            .headers_mut()
            .insert("grpc-encoding", HeaderValue::from_static(compression.name()));
    }
    response
}

fn framed(message: &[u8], compression: Option<Compression>) -> io::Result<Bytes> {
    let compressed = match compression.filter(|_| message.len() <= MAX_COMPRESSED) {
        None => None,
        Some(Compression::Zstd) => Some(zstd::bulk::compress(message, 1)?),
        Some(Compression::Gzip) => {
            let mut encoder =
                flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
            encoder.write_all(message)?;
            Some(encoder.finish()?)
        }
    };
    let message = compressed.as_deref().unwrap_or(message);
    let mut frame = Vec::with_capacity(5 + message.len());
    frame.put_u8(compressed.is_some().into());
    frame.put_u32(message.len() as u32);
    frame.put_slice(message);
    Ok(frame.into())
}
