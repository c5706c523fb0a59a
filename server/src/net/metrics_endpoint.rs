//! Serves the metrics over HTTP/1.

use crate::engine::state::Engine;
use hyper::HeaderMap;
use hyper::header::{ACCEPT, CONTENT_TYPE};
use hyper::server::conn::http1;
use hyper_util::{rt::TokioIo, service::TowerToHyperService};
use std::collections::VecDeque;
use std::sync::Arc;
use std::time::Duration;
use tokio::net::TcpListener;
use tokio::time::{sleep, timeout};
use tokio_util::task::AbortOnDropHandle;

/// Beyond this many connections the oldest is closed, so that silent ones keep nobody out.
const MAX_CONNECTIONS: usize = 16;
const SCRAPE_TIME: Duration = Duration::from_secs(10);

/// Runs until it is dropped.
pub async fn serve(listener: TcpListener, engine: Arc<Engine>) {
    let page = async move |headers: HeaderMap| {
        let accept = headers.get(ACCEPT).and_then(|value| value.to_str().ok());
        let (content_type, page) =
            engine.metrics.page(accept.unwrap_or_default(), &engine.gauges());
        ([(CONTENT_TYPE, content_type)], page)
    };
    let router = axum::Router::new().route("/metrics", axum::routing::get(page));
    let mut connections = VecDeque::<AbortOnDropHandle<_>>::new();
    loop {
        let Ok((stream, _)) = listener.accept().await else {
            sleep(Duration::from_millis(100)).await;
            continue;
        };
        connections.retain(|connection| !connection.is_finished());
        if connections.len() == MAX_CONNECTIONS {
            connections.pop_front();
        }
        let (socket, service) = (TokioIo::new(stream), TowerToHyperService::new(router.clone()));
        let connection = http1::Builder::new().keep_alive(false).serve_connection(socket, service);
        let task = tokio::spawn(timeout(SCRAPE_TIME, connection));
        connections.push_back(AbortOnDropHandle::new(task));
    }
}
