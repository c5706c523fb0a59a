//! The daemon's flags.

use crate::engine::limits::{ServerLimits, seconds, within};
use crate::server::Server;
use clap::Parser;
use clap::builder::BoolishValueParser;
use std::path::PathBuf;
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
    pub jobs: Option<usize>,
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
    pub allow_origin: Vec<String>,
    /// The format of the log
    #[arg(long, env = "PUZZLED_LOG_FORMAT", value_name = "FORMAT", default_value = "text")]
    #[arg(value_parser = ["text", "json"])]
    pub log_format: String,
    /// How long accepted calls may take to finish after SIGTERM
    #[arg(long, env = "PUZZLED_DRAIN_TIME", value_name = "SECONDS", value_parser = seconds)]
    #[arg(default_value = Server::DEFAULT_DRAIN_TIME.as_secs().to_string())]
    pub drain_time: Duration,
    #[command(flatten, next_help_heading = "Limits, with defaults that fit the memory here")]
    pub limits: ServerLimits,
}
