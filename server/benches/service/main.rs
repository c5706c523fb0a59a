//! Measures the daemon, and prints a line of JSON for each figure.
//!
//! `cargo bench --bench service -- --workloads DIR streams verify calls latency sharing`. The variables `PUZZLED`
//! and `PUZZLE` may name the binaries; the default `puzzle` is the one beside the daemon.

mod calls;
mod latency;
#[allow(dead_code, reason = "the tests use the rest")]
#[path = "../../tests/grpc/raw.rs"]
mod raw;
mod report;
mod sharing;
mod streams;
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
#[path = "../../tests/grpc/support/mod.rs"]
mod support;
mod workload;

use clap::{Parser, ValueEnum};
use std::path::PathBuf;

#[derive(Parser)]
struct Arguments {
    /// The folder of workloads, which `streams`, `verify` and `sharing` need
    #[arg(long, value_name = "DIR")]
    workloads: Option<PathBuf>,
    /// Use only the workloads whose names hold this
    #[arg(long, value_name = "TEXT", default_value = "")]
    only: String,
    /// Take the best of this many measurements
    #[arg(long, value_name = "N", default_value_t = 3)]
    rounds: usize,
    /// Measure briefly, only to see that it works
    #[arg(long)]
    quick: bool,
    /// Passed by `cargo bench`
    #[arg(long, hide = true)]
    bench: bool,
    #[arg(default_value = "latency")]
    parts: Vec<Part>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Part {
    Streams,
    Verify,
    Calls,
    Latency,
    Sharing,
}

#[tokio::main(flavor = "current_thread")]
async fn main() {
    let arguments = Arguments::parse();
    let workloads = || streams::Settings {
        folder: arguments.workloads.as_deref().expect("this part needs --workloads"),
        only: &arguments.only,
        rounds: arguments.rounds,
        is_quick: arguments.quick,
    };
    for part in &arguments.parts {
        match part {
            Part::Streams => streams::cost(&workloads()).await,
            Part::Verify => streams::verify_rate(&workloads()).await,
            Part::Calls => calls::measure(arguments.quick).await,
            Part::Sharing => sharing::measure(&workloads()).await,
            Part::Latency => latency::measure(arguments.quick).await,
        }
    }
}
