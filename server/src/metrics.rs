//! Prometheus metrics. Every series exists from the start, and gauges are read at each scrape.

use crate::schema::{CODE_NAMES, METHODS};
use prometheus_client::encoding::{prometheus_text, text};
use prometheus_client::metrics::counter::{ConstCounter, Counter};
use prometheus_client::metrics::gauge::{ConstGauge, Gauge};
use prometheus_client::metrics::histogram::{Histogram, exponential_buckets};
use prometheus_client::metrics::{family::Family, info::Info};
use prometheus_client::registry::Registry;
use puzzled_puzzles::Judge;
use std::time::Duration;
use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};
use tonic::Code;
use tracing_appender::non_blocking::ErrorCounter;

const OUTCOMES: [&str; 7] =
    ["solved", "unsolvable", "invalid", "too_large", "out_of_memory", "out_of_time", "internal"];
const VERDICTS: [&str; 6] = ["optimal", "longer", "illegal", "stops_short", "wrong", "unreadable"];

/// A label's name and value.
pub type Label = (&'static str, &'static str);
pub type Labels = [Label; 2];

pub struct Metrics {
    calls: Family<Labels, Counter>,
    call_seconds: Family<[Label; 1], Histogram>,
    instances: Family<Labels, Counter>,
    verdicts: Family<Labels, Counter>,
    solve_seconds: Histogram,
    pub open_connections: Gauge,
    pub refused_connections: Counter,
    dropped_log_lines: Option<ErrorCounter>,
}

impl Metrics {
    pub fn new(dropped_log_lines: Option<ErrorCounter>) -> Self {
        let call_buckets = || Histogram::new(exponential_buckets(1e-4, 4.0, 11));
        let new = Self {
            calls: Family::default(),
            call_seconds: Family::new_with_constructor(call_buckets),
            instances: Family::default(),
            verdicts: Family::default(),
            solve_seconds: Histogram::new(exponential_buckets(1e-5, 4.0, 12)),
            open_connections: Gauge::default(),
            refused_connections: Counter::default(),
            dropped_log_lines,
        };
        for method in METHODS.iter().map(|method| ("method", method.as_str())) {
            _ = new.call_seconds.get_or_create(&[method]);
            CODE_NAMES.iter().for_each(|it| _ = new.calls.get_or_create(&[method, ("code", it)]));
        }
        for puzzle in Judge::all().map(Judge::puzzle).chain(["unknown"]).map(|it| ("puzzle", it)) {
            _ = OUTCOMES.map(|it| _ = new.instances.get_or_create(&[puzzle, ("outcome", it)]));
            _ = VERDICTS.map(|it| _ = new.verdicts.get_or_create(&[puzzle, ("verdict", it)]));
        }
        new
    }

    pub fn record_call(&self, method: &'static str, code: Code, time: Duration) {
        self.calls.get_or_create(&[("method", method), ("code", &CODE_NAMES[code as usize])]).inc();
        self.call_seconds.get_or_create(&[("method", method)]).observe(time.as_secs_f64());
    }

    /// For a job that has answered instances.
    pub fn record_job(&self, counts: Vec<(Labels, usize)>, time: Duration) {
        for (labels @ [_, (name, _)], count) in counts {
            let family = if name == "verdict" { &self.verdicts } else { &self.instances };
            family.get_or_create(&labels).inc_by(count as u64);
        }
        self.solve_seconds.observe(time.as_secs_f64());
    }

    /// The content type and all metrics: OpenMetrics if it is accepted, or else Prometheus's text.
    pub fn page(&self, accept: &str, gauges: &[(&str, &str, usize)]) -> (&'static str, String) {
        let mut registry = Registry::default();
        let own = registry.sub_registry_with_prefix("puzzled");
        own.register("build", "The version", Info::new([("version", env!("CARGO_PKG_VERSION"))]));
        own.register("calls", "Calls that have ended", self.calls.clone());
        own.register("call_seconds", "Time to a call's last byte", self.call_seconds.clone());
        own.register("instances", "Instances answered", self.instances.clone());
        own.register("verdicts", "Claims graded", self.verdicts.clone());
        own.register("solve_seconds", "Time of a job that solves", self.solve_seconds.clone());
        own.register("open_connections", "Open connections", self.open_connections.clone());
        let refused = self.refused_connections.clone();
        own.register("refused_connections", "Connections past the limit", refused);
        let dropped = self.dropped_log_lines.as_ref().map_or(0, ErrorCounter::dropped_lines) as u64;
        own.register("dropped_log_lines", "Log lines never read", ConstCounter::new(dropped));
        for &(name, help, value) in gauges {
            own.register(name, help, ConstGauge::new(value as i64));
        }
        describe_process(registry.sub_registry_with_prefix("process"));
        let mut page = String::new();
        if accept.contains("application/openmetrics-text") {
            _ = text::encode(&mut page, &registry);
            ("application/openmetrics-text; version=1.0.0; charset=utf-8", page)
        } else {
            _ = prometheus_text::encode(&mut page, &registry);
            ("text/plain; version=0.0.4; charset=utf-8", page)
        }
    }
}

fn describe_process(registry: &mut Registry) {
    let (mut system, id) = (System::new(), Pid::from_u32(std::process::id()));
    let wanted = ProcessRefreshKind::nothing().without_tasks().with_memory().with_cpu();
    system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
    let Some(process) = system.process(id) else { return };
    let seconds = ConstCounter::new(process.accumulated_cpu_time() as f64 / 1e3);
    registry.register("cpu_seconds", "User and system CPU time", seconds);
    let mut gauge =
        |name, help, value| registry.register(name, help, ConstGauge::new(value as i64));
    gauge("resident_memory_bytes", "Resident memory", process.memory());
    gauge("open_fds", "Open files", process.open_files().unwrap_or(0) as u64);
    gauge("start_time_seconds", "The start, in Unix time", process.start_time());
}
