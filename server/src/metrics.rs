//! Prometheus metrics. The engine's are read from its state at each scrape; every series exists
//! from the start.

use crate::engine::handle::Engine;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, NoLabelSet, text};
use prometheus_client::metrics::MetricType;
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::registry::Registry;
use std::fmt;
use std::sync::Arc;
use std::time::Duration;
use tonic::Code;

/// The values of the `method` label: the solver's RPCs, and then the other services.
const METHODS: [&str; 13] = [
    "Solve",
    "SolveBatch",
    "SolveStream",
    "SolvePack",
    "Verify",
    "VerifyStream",
    "Generate",
    "Draw",
    "Play",
    "GetInfo",
    "Health",
    "Reflection",
    "Unknown",
];

/// The values of the `code` label, in the order of their numbers.
const CODES: [&str; 17] = [
    "OK",
    "CANCELLED",
    "UNKNOWN",
    "INVALID_ARGUMENT",
    "DEADLINE_EXCEEDED",
    "NOT_FOUND",
    "ALREADY_EXISTS",
    "PERMISSION_DENIED",
    "RESOURCE_EXHAUSTED",
    "FAILED_PRECONDITION",
    "ABORTED",
    "OUT_OF_RANGE",
    "UNIMPLEMENTED",
    "INTERNAL",
    "UNAVAILABLE",
    "DATA_LOSS",
    "UNAUTHENTICATED",
];

type Labels<const N: usize> = [(&'static str, &'static str); N];
/// Reads a counter that the host program keeps.
pub type ReadCounter = Arc<dyn Fn() -> u64 + Send + Sync>;

pub struct Metrics {
    registry: Registry,
    methods: [Arc<CallMetrics>; METHODS.len()],
    pub open_connections: Gauge,
    pub refused_connections: Counter,
}

/// The metrics of one method.
pub struct CallMetrics {
    by_code: [Counter; CODES.len()],
    seconds: Histogram,
}

impl CallMetrics {
    pub fn record(&self, code: Code, time: Duration) {
        self.by_code[code as usize].inc();
        self.seconds.observe(time.as_secs_f64());
    }
}

impl Metrics {
    pub fn new(engine: Arc<Engine>, dropped_log_lines: ReadCounter) -> Self {
        let calls = Family::<Labels<2>, Counter>::default();
        let seconds = Family::<Labels<1>, Histogram>::new_with_constructor(|| {
            Histogram::new(exponential_buckets(1e-4, 4.0, 11))
        });
        let methods = METHODS.map(|method| {
            let counter = |code| calls.get_or_create(&[("method", method), ("code", code)]).clone();
            let seconds = seconds.get_or_create(&[("method", method)]).clone();
            Arc::new(CallMetrics { by_code: CODES.map(counter), seconds })
        });
        let open_connections = Gauge::default();
        let refused_connections = Counter::default();

        let mut registry = Registry::with_prefix("puzzled");
        registry.register("calls", "Calls that have ended, by method and status", calls);
        registry.register("call_seconds", "Time from a call's start to its last byte", seconds);
        registry.register(
            "open_connections",
            "Connections that are open",
            open_connections.clone(),
        );
        registry.register(
            "refused_connections",
            "Connections closed because of the limit on them",
            refused_connections.clone(),
        );
        registry.register_collector(Box::new(State { engine, dropped_log_lines }));
        Self { registry, methods, open_connections, refused_connections }
    }

    /// The metrics of the method at a request's path.
    pub fn for_path(&self, path: &str) -> Arc<CallMetrics> {
        let name = match path.strip_prefix("/puzzle.v1.SolverService/") {
            Some(method) => method,
            None if path.starts_with("/grpc.health.") => "Health",
            None if path.starts_with("/grpc.reflection.") => "Reflection",
            None => "Unknown",
        };
        let known = METHODS.iter().position(|&method| method == name);
        self.methods[known.unwrap_or(METHODS.len() - 1)].clone()
    }

    /// All metrics, in the OpenMetrics text format.
    pub fn page(&self) -> String {
        let mut page = String::new();
        _ = text::encode(&mut page, &self.registry);
        page
    }
}

struct State {
    engine: Arc<Engine>,
    dropped_log_lines: ReadCounter,
}

impl fmt::Debug for State {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("State").finish_non_exhaustive()
    }
}

impl Collector for State {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let engine = &self.engine;
        let gauges = [
            ("queued_bytes", "Bytes of requests and results held.", engine.quota().held_bytes()),
            ("open_streams", "Streaming calls in progress.", engine.quota().open_streams()),
            ("busy_workers", "Threads that are solving.", engine.running_jobs()),
            ("waiting_jobs", "Jobs that wait for a worker.", engine.waiting_jobs()),
            ("search_memory_bytes", "Memory granted to searches.", engine.search_memory_in_use()),
        ];
        for (name, help, value) in gauges {
            let gauge = encoder.encode_descriptor(name, help, None, MetricType::Gauge)?;
            ConstGauge::new(value as i64).encode(gauge)?;
        }

        let help = "Log lines dropped because standard error was not read.";
        let counter =
            encoder.encode_descriptor("dropped_log_lines", help, None, MetricType::Counter)?;
        ConstCounter::new((self.dropped_log_lines)()).encode(counter)?;

        let statistics = engine.statistics();
        let help = "Instances answered, by puzzle and outcome.";
        let mut family = encoder.encode_descriptor("instances", help, None, MetricType::Counter)?;
        for (puzzle, outcome, count) in statistics.instances() {
            let labels = [("puzzle", puzzle), ("outcome", outcome)];
            ConstCounter::new(count).encode(family.encode_family(&labels)?)?;
        }

        let in_seconds = |end: Option<Duration>| end.map_or(f64::INFINITY, |end| end.as_secs_f64());
        let buckets: Vec<_> =
            statistics.solve_times().map(|(end, count)| (in_seconds(end), count)).collect();
        let count = buckets.iter().map(|&(_, count)| count).sum();
        let sum = statistics.total_solve_time().as_secs_f64();
        let help = "Time to solve one instance, or one group of small ones.";
        encoder
            .encode_descriptor("solve_seconds", help, None, MetricType::Histogram)?
            .encode_histogram::<NoLabelSet>(sum, count, &buckets, None)
    }
}
