//! `puzzle stress`.

use super::args::{Common, Puzzle, new_seed, seconds};
use super::program::OneProgram;
use crate::exit::Outcome;
use crate::report::Reporter;
use crate::stress::{self, Effort, Options};
use clap::Args;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

#[derive(Args)]
pub struct Stress {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// The number of boards to try
    #[arg(short = 'n', long, default_value = "1000")]
    pub count: NonZeroUsize,
    /// The seed of the boards [default: a new one]
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Where to save a board that the program fails on; the boards there are tried first
    #[arg(short, long, default_value = "test")]
    pub dir: PathBuf,
    /// The time to spend on making that board smaller
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds, hide_short_help = true)]
    pub shrink_time: Duration,
    /// The time to spend on finding out why the program fails
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    pub diagnose_time: Duration,
    #[command(flatten)]
    pub program: OneProgram,
}

pub fn run(args: &Stress, common: &Common, reporter: &Reporter) -> Outcome {
    let options = Options {
        judge: args.puzzle.judge,
        count: args.count.get(),
        dir: args.dir.clone(),
        effort: Effort {
            seed: args.seed.unwrap_or_else(new_seed),
            shrink_time: args.shrink_time,
            diagnose_time: args.diagnose_time,
        },
        program: args.program.program(args.puzzle.judge)?,
        jobs: common.jobs,
        is_json: common.json,
    };
    stress::run(&options, &common.backend()?, reporter)
}
