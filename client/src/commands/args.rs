//! The arguments that several commands share.

use super::judge_help::{Listed, possible_values};
use crate::exit::Outcome;
use crate::input::judge::Named;
use crate::pipeline::{Backend, Pipeline, Purpose, RemoteOptions};
use clap::Args;
use clap::builder::RangedU64ValueParser;
use puzzled_puzzles::{Detail, Judge};
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

const PART_BYTES: usize = 256 << 10;
/// A call costs more than taking a task, so a daemon is sent more at a time.
const REMOTE_PART_BYTES: usize = 1 << 20;

#[derive(Args)]
pub struct Common {
    /// Print one JSON object a line
    #[arg(long, global = true)]
    pub json: bool,
    /// Threads to solve on, calls in flight to a daemon, or programs to run at once
    #[arg(short, long, global = true, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=1024))]
    pub jobs: Option<usize>,
    /// Read each text as a source file or a post: take its boards from comments, strings and quotes
    #[arg(long, global = true, hide_short_help = true)]
    pub document: bool,
    /// The memory that one search may take
    #[arg(long, global = true, hide_short_help = true, value_name = "MIB", default_value = "1024", value_parser = mebibytes)]
    pub search_memory: usize,
    /// Solve on a daemon: HOST:PORT, https://HOST:PORT or unix:PATH; or on several, as A,B
    #[arg(long, global = true, env = "PUZZLE_SERVER", value_name = "ADDRESS")]
    pub server: Option<String>,
    /// The file with the daemon's token; without it, the token is taken from PUZZLE_TOKEN
    #[arg(long, global = true, hide_short_help = true, value_name = "FILE")]
    pub token_file: Option<PathBuf>,
    /// Use TLS, and trust this certificate authority (PEM)
    #[arg(long, global = true, hide_short_help = true, value_name = "FILE")]
    pub ca: Option<PathBuf>,
    /// How long to keep trying a daemon that does not answer
    #[arg(long, global = true, hide_short_help = true, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    pub retry_time: Duration,
}

#[derive(Args)]
pub struct Puzzle {
    /// The puzzle, or one judge's version of it
    #[arg(value_name = "PUZZLE", value_parser = Listed(str::parse::<Judge>, possible_values))]
    pub judge: Judge,
}

impl Common {
    /// Connects to the daemon, if one is named.
    pub fn backend(&self) -> Outcome<Backend> {
        let Self { token_file, ca, retry_time, .. } = self;
        let address = self.server.as_ref().filter(|address| !address.is_empty());
        let options = |address| RemoteOptions { address, token_file, ca, retry_time: *retry_time };
        Backend::new(address.map(options), self.search_memory)
    }

    /// The pipeline on all cores, or on the daemon if one is named.
    pub fn pipeline(&self, named: Named, purpose: Purpose, detail: Detail) -> Outcome<Pipeline> {
        let backend = self.backend()?;
        let calls = backend.calls_in_flight();
        Ok(Pipeline {
            backend,
            named,
            purpose,
            detail,
            threads: self.jobs.or(calls).unwrap_or_else(|| self.threads()),
            is_strict: false,
            reads_documents: self.document,
            part_bytes: if calls.is_some() { REMOTE_PART_BYTES } else { PART_BYTES },
        })
    }

    /// What a result without a route must hold.
    pub fn detail(&self) -> Detail {
        if self.json { Detail::Steps } else { Detail::Answer }
    }

    pub fn threads(&self) -> usize {
        self.jobs
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }
}

pub fn mebibytes(text: &str) -> Result<usize, &'static str> {
    let bytes = text.parse().ok().and_then(|count: NonZeroUsize| count.get().checked_mul(1 << 20));
    bytes.ok_or("expected a whole number of MiB, 1 or more")
}

pub fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse::<f64>().ok().filter(|seconds| (0.0..=1e9).contains(seconds));
    seconds.map(Duration::from_secs_f64).ok_or("expected a number of seconds")
}

pub fn positive_seconds(text: &str) -> Result<Duration, &'static str> {
    seconds(text).ok().filter(|time| !time.is_zero()).ok_or("expected a number of seconds above 0")
}

/// A seed that is short to type, and exact as a JSON number in any language.
pub fn new_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}
