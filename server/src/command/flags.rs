//! The daemon's flags.

use crate::engine::limits::ServerLimits;
use crate::http::origins::Origin;
use crate::server::Server;
use clap::builder::{BoolishValueParser, RangedU64ValueParser};
use clap::{Args, Parser, ValueEnum};
use std::fmt;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

/// A gRPC daemon that solves contest search puzzles exactly.
#[derive(Parser)]
#[command(
    name = "puzzled",
    version,
    after_help = "Example:\n  puzzled --listen 127.0.0.1:50051 --metrics 127.0.0.1:9464\n\nLogs go to standard error, filtered by RUST_LOG. SIGHUP reads the tokens and the certificate again."
)]
pub struct Flags {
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
    /// Require one of the bearer tokens in this file, one a line, for all but health checks
    #[arg(long, env = "PUZZLED_TOKEN_FILE", value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// Listen beyond loopback with no token, so that anyone who can connect can call
    #[arg(long, env = "PUZZLED_ALLOW_ANONYMOUS", value_parser = BoolishValueParser::new())]
    pub allow_anonymous: bool,
    /// Let web pages from this origin call, such as https://example.com; may be repeated
    #[arg(long, env = "PUZZLED_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    pub allow_origin: Vec<Origin>,
    /// The format of the log
    #[arg(long, env = "PUZZLED_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    pub log_format: LogFormat,
    /// How long accepted calls may take to finish after SIGTERM
    #[arg(long, env = "PUZZLED_DRAIN_TIME", value_name = "SECONDS", default_value_t = Seconds(Server::DEFAULT_DRAIN_TIME))]
    pub drain_time: Seconds,
    #[command(flatten, next_help_heading = "Limits, with defaults that fit the memory here")]
    pub limits: LimitFlags,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum LogFormat {
    Text,
    Json,
}

#[derive(Args, Clone, Copy)]
pub struct LimitFlags {
    /// The largest request, before and after decompression
    #[arg(long, env = "PUZZLED_MAX_MESSAGE", value_name = "MIB")]
    #[arg(default_value_t = Mebibytes(ServerLimits::default().max_message))]
    max_message: Mebibytes,
    /// The most instances in one request
    #[arg(long, env = "PUZZLED_MAX_INSTANCES", value_name = "N")]
    #[arg(default_value_t = ServerLimits::default().max_instances, value_parser = within(1, u32::MAX))]
    max_instances: usize,
    /// The longest id of an instance
    #[arg(long, env = "PUZZLED_MAX_ID_BYTES", value_name = "BYTES")]
    #[arg(default_value_t = ServerLimits::default().max_id_bytes, value_parser = within(0, 1 << 16))]
    max_id_bytes: usize,
    /// The most streaming calls open at once
    #[arg(long, env = "PUZZLED_MAX_STREAMS", value_name = "N")]
    #[arg(default_value_t = ServerLimits::default().max_streams, value_parser = within(1, 1 << 24))]
    max_streams: usize,
    /// The most connections open at once
    #[arg(long, env = "PUZZLED_MAX_CONNECTIONS", value_name = "N")]
    #[arg(default_value_t = ServerLimits::default().max_connections, value_parser = within(1, 1 << 24))]
    max_connections: usize,
    /// The most bytes of requests and unread results held, over all calls
    #[arg(long, env = "PUZZLED_MAX_QUEUED", value_name = "MIB")]
    #[arg(default_value_t = Mebibytes(ServerLimits::default().max_queued))]
    max_queued: Mebibytes,
    /// The longest that a caller may leave results unread, or a request half sent
    #[arg(long, env = "PUZZLED_STALL_TIME", value_name = "SECONDS")]
    #[arg(default_value_t = Seconds(ServerLimits::default().stall_time))]
    stall_time: Seconds,
    /// The longest search for one instance
    #[arg(long, env = "PUZZLED_INSTANCE_TIME", value_name = "SECONDS")]
    #[arg(default_value_t = Seconds(ServerLimits::default().instance_time))]
    instance_time: Seconds,
    /// The most memory for one search
    #[arg(long, env = "PUZZLED_SEARCH_MEMORY", value_name = "MIB")]
    #[arg(default_value_t = Mebibytes(ServerLimits::default().search_memory))]
    search_memory: Mebibytes,
    /// The most memory for all searches together
    #[arg(long, env = "PUZZLED_TOTAL_SEARCH_MEMORY", value_name = "MIB")]
    #[arg(default_value_t = Mebibytes(ServerLimits::default().total_search_memory))]
    total_search_memory: Mebibytes,
}

impl From<LimitFlags> for ServerLimits {
    fn from(flags: LimitFlags) -> Self {
        Self {
            max_message: flags.max_message.0,
            max_instances: flags.max_instances,
            max_id_bytes: flags.max_id_bytes,
            max_streams: flags.max_streams,
            max_connections: flags.max_connections,
            max_queued: flags.max_queued.0,
            stall_time: flags.stall_time.0,
            instance_time: flags.instance_time.0,
            search_memory: flags.search_memory.0,
            total_search_memory: flags.total_search_memory.0,
        }
    }
}

impl Flags {
    pub fn workers(&self) -> Option<NonZeroUsize> {
        self.jobs.and_then(NonZeroUsize::new)
    }
}

fn within(least: u32, most: u32) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(u64::from(least)..=u64::from(most))
}

/// A size that is given in MiB and kept in bytes.
#[derive(Clone, Copy)]
struct Mebibytes(usize);

impl FromStr for Mebibytes {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let mebibytes = text.parse::<NonZeroUsize>().ok();
        let bytes = mebibytes.and_then(|count| count.get().checked_mul(1 << 20));
        bytes.map(Self).ok_or("expected a whole number of MiB, 1 or more")
    }
}

impl fmt::Display for Mebibytes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (self.0 >> 20).fmt(f)
    }
}

#[derive(Clone, Copy)]
pub struct Seconds(pub Duration);

impl FromStr for Seconds {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let seconds = text.parse::<f64>().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
        seconds.map(Duration::from_secs_f64).map(Self).ok_or("expected a number of seconds")
    }
}

impl fmt::Display for Seconds {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.as_secs_f64().fmt(f)
    }
}
