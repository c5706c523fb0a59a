//! Prometheus metrics. Every series exists from the start, and gauges are read at each scrape.

use crate::engine::handle::Engine;
use crate::engine::worker::Labels;
use crate::schema::{CODES, SCHEMA, SOLVER};
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, prometheus_text, text};
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::family::Family;
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::metrics::info::Info;
use prometheus_client::registry::Registry;
use puzzled_puzzles::Judge;
use std::fmt;
use std::sync::{Arc, LazyLock};
use std::time::Duration;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tonic::Code;
use tracing_appender::non_blocking::ErrorCounter;

const OUTCOMES: [&str; 7] =
    ["solved", "unsolvable", "invalid", "too_large", "out_of_memory", "out_of_time", "internal"];
const VERDICTS: [&str; 6] = ["optimal", "longer", "illegal", "stops_short", "wrong", "unreadable"];

/// The values of the `method` label: the solver's RPCs, and then the other services.
static METHODS: LazyLock<Vec<String>> = LazyLock::new(|| {
    let solver = SCHEMA.get_service_by_name(SOLVER).expect("the schema has the solver");
    let others = ["Health", "Reflection", "Unknown"].map(String::from);
    solver.methods().map(|method| method.name().into()).chain(others).collect()
});

pub struct Metrics {
    registry: Registry,
    calls: Family<Labels, Counter>,
    call_seconds: Family<[(&'static str, &'static str); 1], Histogram>,
    pub open_connections: Gauge,
    pub refused_connections: Counter,
}

impl Metrics {
    pub fn new(engine: Arc<Engine>, dropped_log_lines: Option<ErrorCounter>) -> Self {
        let mut metrics = Self {
            registry: Registry::default(),
            calls: Family::default(),
            call_seconds: Family::new_with_constructor(|| {
                Histogram::new(exponential_buckets(1e-4, 4.0, 11))
            }),
            open_connections: Gauge::default(),
            refused_connections: Counter::default(),
        };
        let Self { registry, calls, call_seconds, open_connections, refused_connections } =
            &mut metrics;
        let work = &engine.shared;
        for method in METHODS.iter().map(|method| ("method", method.as_str())) {
            _ = call_seconds.get_or_create(&[method]);
            CODES.iter().for_each(|code| _ = calls.get_or_create(&[method, ("code", code.0)]));
        }
        for puzzle in Judge::all().map(Judge::puzzle).chain(["unknown"]).map(|it| ("puzzle", it)) {
            _ = OUTCOMES.map(|it| _ = work.instances.get_or_create(&[puzzle, ("outcome", it)]));
            _ = VERDICTS.map(|it| _ = work.verdicts.get_or_create(&[puzzle, ("verdict", it)]));
        }
        let own = registry.sub_registry_with_prefix("puzzled");
        own.register("build", "The version", Info::new([("version", env!("CARGO_PKG_VERSION"))]));
        own.register("calls", "Calls that have ended", calls.clone());
        own.register("call_seconds", "Time to a call's last byte", call_seconds.clone());
        own.register("instances", "Instances answered", work.instances.clone());
        own.register("verdicts", "Claims graded", work.verdicts.clone());
        own.register("solve_seconds", "Time of a job that solves", work.solve_seconds.clone());
        own.register("open_connections", "Connections that are open", open_connections.clone());
        let help = "Connections closed or refused at the limit";
        own.register("refused_connections", help, refused_connections.clone());
        registry.register_collector(Box::new(Gauges { engine, dropped_log_lines }));
        metrics
    }

    /// The `method` label for an RPC's or a service's name.
    pub fn method_label(name: &str) -> &'static str {
        METHODS.iter().find(|known| *known == name).map_or("Unknown", String::as_str)
    }

    pub fn record_call(&self, method: &'static str, code: Code, time: Duration) {
        self.calls.get_or_create(&[("method", method), ("code", CODES[code as usize].0)]).inc();
        self.call_seconds.get_or_create(&[("method", method)]).observe(time.as_secs_f64());
    }

    /// All metrics and their content type: OpenMetrics if it is accepted, or else Prometheus's text.
    pub fn page(&self, accept: &str) -> (String, &'static str) {
        let mut page = String::new();
        if accept.contains("application/openmetrics-text") {
            _ = text::encode(&mut page, &self.registry);
            (page, "application/openmetrics-text; version=1.0.0; charset=utf-8")
        } else {
            _ = prometheus_text::encode(&mut page, &self.registry);
            (page, "text/plain; version=0.0.4; charset=utf-8")
        }
    }
}

struct Gauges {
    engine: Arc<Engine>,
    dropped_log_lines: Option<ErrorCounter>,
}

impl fmt::Debug for Gauges {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Gauges").finish_non_exhaustive()
    }
}

impl Collector for Gauges {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        let mut put = |name: &str, help: &str, metric: &dyn EncodeMetric| {
            metric.encode(encoder.encode_descriptor(name, help, None, metric.metric_type())?)
        };
        let Engine { scheduler, shared, quota } = &*self.engine;
        let (running, waiting) = scheduler.running_and_waiting();
        for (name, help, value) in [
            ("queued_bytes", "Bytes of requests and results held.", quota.held_bytes()),
            ("open_streams", "Streaming calls in progress.", quota.open_streams()),
            ("busy_workers", "Threads that are solving.", running),
            ("waiting_jobs", "Jobs that wait for a worker.", waiting),
            ("search_memory_bytes", "Memory granted to searches.", shared.memory.in_use()),
        ] {
            put(&format!("puzzled_{name}"), help, &ConstGauge::new(value as i64))?;
        }
        let dropped = self.dropped_log_lines.as_ref().map_or(0, ErrorCounter::dropped_lines) as u64;
        put("puzzled_dropped_log_lines", "Log lines never read.", &ConstCounter::new(dropped))?;

        let (mut system, id) = (System::new(), Pid::from_u32(std::process::id()));
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
        let Some(process) = system.process(id) else { return Ok(()) };
        let seconds = ConstCounter::new(process.accumulated_cpu_time() as f64 / 1e3);
        put("process_cpu_seconds", "User and system CPU time.", &seconds)?;
        for (name, help, value) in [
            ("process_resident_memory_bytes", "Resident memory.", process.memory()),
            ("process_open_fds", "Open files.", process.open_files().unwrap_or(0) as u64),
            ("process_start_time_seconds", "The start, in Unix time.", process.start_time()),
        ] {
            put(name, help, &ConstGauge::new(value as i64))?;
        }
        Ok(())
    }
}
