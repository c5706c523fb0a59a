//! The HTTP layer under the generated client: it adds the token, and recognises a proxy's own reply.

use std::fmt;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;
use tonic::body::Body;
use tonic::codegen::http::header::{AUTHORIZATION, CONTENT_TYPE, RETRY_AFTER};
use tonic::codegen::http::{HeaderValue, Request, Response, StatusCode};
use tonic::codegen::{BoxFuture, Service, StdError};
use tonic::transport::Channel;
use tonic::{Code, Status};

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
        if let Some(value) = &self.authorization {
            request.headers_mut().insert(AUTHORIZATION, value.clone());
        }
        let response = self.channel.call(request);
        Box::pin(async move {
            let response = response.await?;
            match ProxyReply::of(&response) {
                Some(reply) => Err(reply.into_status().into()),
                None => Ok(response),
            }
        })
    }
}

/// A response that is not gRPC. Left alone, tonic would read its HTML as a broken gRPC message,
/// and the HTTP status would be lost.
#[derive(Debug)]
pub(super) struct ProxyReply {
    pub(super) status: StatusCode,
    /// From `Retry-After`, if that is a number of seconds.
    pub(super) retry_after: Option<Duration>,
}

impl ProxyReply {
    fn of(response: &Response<Body>) -> Option<Self> {
        let header = |name| response.headers().get(name)?.to_str().ok();
        let is_grpc = header(CONTENT_TYPE).is_some_and(|kind| kind.starts_with("application/grpc"));
        if response.headers().contains_key("grpc-status")
            || (is_grpc && response.status() == StatusCode::OK)
        {
            return None;
        }
        let seconds = header(RETRY_AFTER).and_then(|text| text.parse().ok());
        Some(Self { status: response.status(), retry_after: seconds.map(Duration::from_secs) })
    }

    /// With the code that the gRPC specification gives each HTTP status, and this as its source.
    fn into_status(self) -> Status {
        let code = match self.status.as_u16() {
            400 => Code::Internal,
            401 => Code::Unauthenticated,
            403 => Code::PermissionDenied,
            404 => Code::Unimplemented,
            429 | 502..=504 => Code::Unavailable,
            _ => Code::Unknown,
        };
        let mut status = Status::new(code, self.to_string());
        status.set_source(Arc::new(self));
        status
    }
}

impl fmt::Display for ProxyReply {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.status.is_success() {
            write!(f, "its reply is {}, but not gRPC", self.status)
        } else {
            write!(f, "its proxy says {}", self.status)
        }
    }
}

impl std::error::Error for ProxyReply {}
