//! The arguments that several commands share.

use crate::exit::Outcome;
use crate::input::judge::Named;
use crate::pipeline::{Backend, Pipeline, RemoteOptions};
use clap::builder::{PossibleValue, RangedU64ValueParser, TypedValueParser};
use clap::{Arg, Args};
use puzzled_puzzles::{Detail, Judge};
use std::ffi::OsStr;
use std::hash::{BuildHasher, RandomState};
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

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
    #[arg(value_name = "PUZZLE", value_parser = JudgeParser)]
    pub judge: Judge,
}

impl Common {
    /// Connects to the daemon, if one is named.
    pub fn backend(&self) -> Outcome<Backend> {
        let address = self.server.clone().filter(|address| !address.is_empty());
        let remote = address.map(|address| RemoteOptions {
            address,
            token_file: self.token_file.clone(),
            ca: self.ca.clone(),
            retry_time: self.retry_time,
        });
        Backend::new(remote.as_ref(), self.search_memory)
    }

    /// The pipeline on all cores, or on the daemon if one is named.
    pub fn pipeline(&self, named: impl Into<Named>, detail: Detail) -> Outcome<Pipeline> {
        let backend = self.backend()?;
        let threads = self.jobs.or(backend.calls_in_flight()).unwrap_or_else(|| self.threads());
        Ok(Pipeline {
            threads,
            reads_documents: self.document,
            ..Pipeline::new(backend, named, detail)
        })
    }

    pub fn threads(&self) -> usize {
        self.jobs
            .unwrap_or_else(|| std::thread::available_parallelism().map_or(1, NonZeroUsize::get))
    }
}

#[derive(Clone)]
struct JudgeParser;

impl TypedValueParser for JudgeParser {
    type Value = Judge;

    fn parse_ref(
        &self,
        command: &clap::Command,
        arg: Option<&Arg>,
        value: &OsStr,
    ) -> Result<Judge, clap::Error> {
        str::parse::<Judge>.parse_ref(command, arg, value)
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(super::judge_help::possible_values()))
    }
}

pub fn mebibytes(text: &str) -> Result<usize, &'static str> {
    let mebibytes = text.parse::<NonZeroUsize>().ok();
    mebibytes
        .and_then(|count| count.get().checked_mul(1 << 20))
        .ok_or("expected a whole number of MiB, 1 or more")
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
