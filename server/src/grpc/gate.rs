//! What every call passes on its way in: the token, the deadline and the log.

use super::call::{Call, Phase, shutting_down, standard_code};
use super::queue::Share;
use super::record::Record;
use super::token::Token;
use crate::config::Limits;
use crate::engine::Caller;
use crate::metrics::Metrics;
use futures_util::StreamExt;
use http_body_util::{BodyExt, BodyStream, StreamBody};
use hyper::body::Incoming;
use hyper::{Request, Response};
use std::sync::Arc;
use tokio_util::task::TaskTracker;
use tonic::body::Body;
use tonic::service::Routes;
use tonic::{Code, Status};
use tower::ServiceExt;
use tracing::{Instrument, info_span};

const HEALTH: &str = "/grpc.health.v1.Health/";
const SOLVER: &str = "/puzzle.v1.SolverService/";

pub struct Gate {
    routes: Routes,
    token: Option<Token>,
    limits: Limits,
    metrics: Arc<Metrics>,
    phase: Phase,
    solver_calls: TaskTracker,
}

/// One connection. It is the unit of fairness.
pub struct Peer {
    address: String,
    caller: Caller,
    share: Arc<Share>,
}

impl Gate {
    pub fn new(
        routes: Routes,
        token: Option<Token>,
        limits: Limits,
        metrics: Arc<Metrics>,
    ) -> Self {
        Self {
            routes,
            token,
            limits,
            metrics,
            phase: Phase::default(),
            solver_calls: TaskTracker::new(),
        }
    }

    pub fn phase(&self) -> &Phase {
        &self.phase
    }

    /// Refuses new solver calls, and waits for the open ones.
    pub async fn drain(&self) {
        self.phase.drain();
        self.solver_calls.close();
        self.solver_calls.wait().await;
    }

    pub fn greet(&self, address: String) -> Peer {
        Peer { address, caller: Caller::unique(), share: Share::new(&self.metrics, &self.limits) }
    }

    pub async fn handle(&self, peer: &Peer, request: Request<Incoming>) -> Response<Body> {
        let path = request.uri().path();
        let span = info_span!("call", method = path, peer = peer.address);
        let is_health = path.starts_with(HEALTH);
        let mut record = Record::new(span.clone(), is_health);
        let mut response = self
            .pass(peer, request, &mut record)
            .instrument(span)
            .await
            .unwrap_or_else(Status::into_http);
        if let Some(code) = response.headers_mut().get_mut(Status::GRPC_STATUS) {
            *code = (standard_code(Code::from_bytes(code.as_bytes())) as i32).into();
            record.note_status(response.headers());
            return response;
        }
        response.map(|body| {
            Body::new(body.map_frame(move |frame| {
                frame.trailers_ref().inspect(|trailers| record.note_status(trailers));
                frame
            }))
        })
    }

    async fn pass(
        &self,
        peer: &Peer,
        mut request: Request<Incoming>,
        record: &mut Record,
    ) -> Result<Response<Body>, Status> {
        if !record.is_health
            && self.token.as_ref().is_some_and(|token| !token.is_in(request.headers()))
        {
            return Err(Status::unauthenticated("a valid bearer token is required"));
        }
        if request.uri().path().starts_with(SOLVER) {
            record.tracked = Some(self.solver_calls.token());
            if self.phase.is_draining() {
                return Err(shutting_down());
            }
        }
        let headers = request.headers_mut();
        // Most clients accept compression unasked, and it only slows small replies. So only a
        // compressed request gets a compressed response.
        if headers.get("grpc-encoding").is_none_or(|encoding| encoding == "identity") {
            headers.remove("grpc-accept-encoding");
        }
        let timeout = headers.get("grpc-timeout").and_then(|timeout| timeout.to_str().ok());
        let call = Call::new(peer.caller, peer.share.clone(), self.phase.clone(), timeout);
        request.extensions_mut().insert(call.clone());
        let request = if record.tracked.is_some() {
            request.map(|body| counted(body, call.clone()))
        } else {
            request.map(Body::new)
        };
        let Ok(response) = call.in_time(self.routes.clone().oneshot(request)).await?;
        Ok(response)
    }
}

/// Counts a request's bytes as they arrive, since a large one takes memory long before it is whole.
fn counted(body: Incoming, call: Arc<Call>) -> Body {
    Body::new(StreamBody::new(BodyStream::new(body).map(move |frame| {
        let frame = frame.map_err(|error| Status::from_error(error.into()))?;
        call.arriving().grow(frame.data_ref().map_or(0, |data| data.len()))?;
        Ok::<_, Status>(frame)
    })))
}
