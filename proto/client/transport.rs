//! The HTTP layer under gRPC: it adds the token, and recognises a proxy's own reply.

use std::task::{Context, Poll};
use std::time::Duration;
use tonic::body::Body;
use tonic::codegen::http::header::{AUTHORIZATION, CONTENT_TYPE, RETRY_AFTER};
use tonic::codegen::http::{HeaderValue, Request, Response, StatusCode};
use tonic::codegen::{BoxFuture, Service, StdError};
use tonic::transport::Channel;
use tonic::{Code, Status};
use tonic_types::{ErrorDetails, StatusExt};

#[derive(Clone, Debug)]
pub(super) struct Transport {
    pub(super) channel: Channel,
    pub(super) authorization: Option<HeaderValue>,
}

impl Service<Request<Body>> for Transport {
    type Response = Response<Body>;
    type Error = StdError;
    type Future = BoxFuture<Self::Response, Self::Error>;

    fn poll_ready(&mut self, context: &mut Context<'_>) -> Poll<Result<(), Self::Error>> {
        self.channel.poll_ready(context).map_err(Into::into)
    }

    fn call(&mut self, mut request: Request<Body>) -> Self::Future {
        request.headers_mut().extend(self.authorization.clone().map(|it| (AUTHORIZATION, it)));
        let response = self.channel.call(request);
        Box::pin(async move { Ok(only_grpc(response.await?)?) })
    }
}

/// Turns a response that is not gRPC into the status that the daemon would give for the same cause.
/// Left alone, tonic would read its HTML as a broken message, and the HTTP status would be lost.
fn only_grpc(response: Response<Body>) -> Result<Response<Body>, Status> {
    let (header, http) = (|name| response.headers().get(name)?.to_str().ok(), response.status());
    let is_grpc = header(CONTENT_TYPE).is_some_and(|kind| kind.starts_with("application/grpc"));
    let code = match http.as_u16() {
        _ if response.headers().contains_key("grpc-status") => return Ok(response),
        _ if is_grpc && http == StatusCode::OK => return Ok(response),
        200..300 => {
            return Err(Status::unimplemented(format!("its reply is {http}, but not gRPC")));
        }
        401 => Code::Unauthenticated,
        403 => Code::PermissionDenied,
        408 | 429 | 500.. => Code::Unavailable,
        _ => Code::Unimplemented,
    };
    let seconds = header(RETRY_AFTER).and_then(|text| text.parse().ok());
    let details = ErrorDetails::with_retry_info(seconds.map(Duration::from_secs));
    Err(Status::with_error_details(code, format!("its proxy says {http}"), details))
}
