//! The daemon's flags.

use clap::builder::RangedU64ValueParser;
use clap::{Args, Parser, ValueEnum};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

/// A gRPC daemon that solves contest search puzzles exactly.
#[derive(Parser)]
#[command(
    name = "puzzled",
    version,
    after_help = "Example:\n  puzzled --listen 127.0.0.1:50051 --metrics 127.0.0.1:9464\n\nLogs go to standard error, filtered by RUST_LOG."
)]
pub struct Config {
    /// Where to listen: HOST:PORT or unix:PATH
    #[arg(long, env = "PUZZLED_LISTEN", value_name = "ADDRESS", default_value = "127.0.0.1:50051")]
    pub listen: String,
    /// Threads that solve [default: one for each core]
    #[arg(short, long, env = "PUZZLED_JOBS", value_name = "N", value_parser = within(1, 1024))]
    jobs: Option<usize>,
    /// Serve Prometheus metrics at http://ADDRESS/metrics
    #[arg(long, env = "PUZZLED_METRICS", value_name = "ADDRESS")]
    pub metrics: Option<String>,
    /// The certificate chain for TLS, in PEM
    #[arg(long, env = "PUZZLED_TLS_CERT", value_name = "FILE", requires = "tls_key")]
    pub tls_cert: Option<PathBuf>,
    /// The private key for TLS, in PEM
    #[arg(long, env = "PUZZLED_TLS_KEY", value_name = "FILE", requires = "tls_cert")]
    pub tls_key: Option<PathBuf>,
    /// Require the bearer token in this file for every call but health checks
    #[arg(long, env = "PUZZLED_TOKEN_FILE", value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// The format of the log
    #[arg(long, env = "PUZZLED_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
    /// How long accepted calls may take to finish after SIGTERM
    #[arg(long, env = "PUZZLED_DRAIN_TIME", value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub drain_time: Duration,
    #[command(flatten, next_help_heading = "Limits")]
    pub limits: Limits,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

/// Sizes are given in MiB and kept in bytes.
#[derive(Args, Clone, Copy)]
pub struct Limits {
    /// The largest request, before and after decompression
    #[arg(long, env = "PUZZLED_MAX_MESSAGE", value_name = "MIB", default_value = "64", value_parser = mebibytes)]
    pub max_message: usize,
    /// The most instances in one request
    #[arg(long, env = "PUZZLED_MAX_INSTANCES", value_name = "N", default_value = "65536", value_parser = within(1, u32::MAX))]
    pub max_instances: usize,
    /// The longest id of an instance
    #[arg(long, env = "PUZZLED_MAX_ID_BYTES", value_name = "BYTES", default_value = "256", value_parser = within(0, 1 << 16))]
    pub max_id_bytes: usize,
    /// The most streaming calls open at once
    #[arg(long, env = "PUZZLED_MAX_STREAMS", value_name = "N", default_value = "1024", value_parser = within(1, 1 << 24))]
    pub max_streams: usize,
    /// The most bytes of requests held, over all calls
    #[arg(long, env = "PUZZLED_MAX_QUEUED", value_name = "MIB", default_value = "512", value_parser = mebibytes)]
    pub max_queued: usize,
    /// The longest that results may wait for a caller to read them
    #[arg(long, env = "PUZZLED_STALL_TIME", value_name = "SECONDS", default_value = "300", value_parser = seconds)]
    pub stall_time: Duration,
    /// The longest search for one instance
    #[arg(long, env = "PUZZLED_INSTANCE_TIME", value_name = "SECONDS", default_value = "60", value_parser = seconds)]
    pub instance_time: Duration,
    /// The most memory for one search
    #[arg(long, env = "PUZZLED_SEARCH_MEMORY", value_name = "MIB", default_value = "1024", value_parser = mebibytes)]
    pub search_memory: usize,
    /// The most memory for all searches together
    #[arg(long, env = "PUZZLED_TOTAL_SEARCH_MEMORY", value_name = "MIB", default_value = "4096", value_parser = mebibytes)]
    pub total_search_memory: usize,
}

impl Config {
    pub fn workers(&self) -> usize {
        self.jobs
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }
}

fn within(least: u32, most: u32) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(u64::from(least)..=u64::from(most))
}

fn mebibytes(text: &str) -> Result<usize, &'static str> {
    let mebibytes = text.parse::<NonZeroUsize>().ok();
    mebibytes
        .and_then(|count| count.get().checked_mul(1 << 20))
        .ok_or("expected a whole number of MiB, 1 or more")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds")
}
