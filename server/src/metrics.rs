//! Prometheus metrics, and the HTTP endpoint that serves them.

use axum::http::header::CONTENT_TYPE;
use prometheus_client::encoding::text::encode;
use prometheus_client::metrics::counter::Counter;
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::Gauge;
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use puzzled_puzzles::{Failure, Judge};
use std::sync::Arc;
use tokio::net::TcpListener;

pub struct Metrics {
    registry: Registry,
    instances: Family<[(&'static str, &'static str); 2], Counter>,
    pub solve_seconds: Histogram,
    pub queued_bytes: Gauge,
    pub open_streams: Gauge,
    pub busy_workers: Gauge,
}

impl Metrics {
    pub fn new() -> Self {
        let mut registry = Registry::with_prefix("puzzled");
        let instances = Family::default();
        let solve_seconds = Histogram::new(exponential_buckets(1e-5, 4.0, 12));
        let [queued_bytes, open_streams, busy_workers] = std::array::from_fn(|_| Gauge::default());
        registry.register(
            "instances",
            "Instances answered, by puzzle and outcome",
            instances.clone(),
        );
        registry.register(
            "solve_seconds",
            "Time to solve one instance, or one group of small ones",
            solve_seconds.clone(),
        );
        registry.register("queued_bytes", "Bytes of requests that are held", queued_bytes.clone());
        registry.register("open_streams", "Streaming calls in progress", open_streams.clone());
        registry.register("busy_workers", "Threads that are solving", busy_workers.clone());
        Self { registry, instances, solve_seconds, queued_bytes, open_streams, busy_workers }
    }

    /// Counts instances that were solved (`Ok(true)`), unsolvable, or failed.
    pub fn count(&self, judge: Option<Judge>, outcome: Result<bool, &Failure>, instances: usize) {
        let outcome = match outcome {
            Ok(true) => "solved",
            Ok(false) => "unsolvable",
            Err(failure) => failure.code.name(),
        };
        let labels = [("puzzle", judge.map_or("unknown", Judge::puzzle)), ("outcome", outcome)];
        self.instances.get_or_create(&labels).inc_by(instances as u64);
    }

    pub async fn serve(self: Arc<Self>, listener: TcpListener) {
        let page = async move || {
            let mut text = String::new();
            _ = encode(&mut text, &self.registry);
            ([(CONTENT_TYPE, "application/openmetrics-text; version=1.0.0; charset=utf-8")], text)
        };
        if let Err(error) =
            axum::serve(listener, axum::Router::new().route("/metrics", axum::routing::get(page)))
                .await
        {
            tracing::error!("the metrics endpoint failed: {error}");
        }
    }
}
