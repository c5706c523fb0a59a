//! `puzzle check`.

use super::args::Common;
use super::sources::{PuzzleOrPath, SummaryFlag};
use crate::exit::Outcome;
use crate::input::Inputs;
use crate::report::check::CheckRenderer;
use crate::report::junit::Junit;
use crate::report::{PageWriter, Reporter, Summary};
use clap::Args;
use puzzled_puzzles::Detail;
use std::path::PathBuf;
use std::time::Instant;

#[derive(Args)]
#[command(override_usage = "puzzle check [OPTIONS] [PUZZLE] [PATH]...")]
pub struct Check {
    #[command(flatten)]
    first: PuzzleOrPath,
    /// Files, folders and archives of inputs with their answers, or JSON; none, or -, is standard input
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also hold inputs to the judge's limits and exact layout; answers become optional
    #[arg(long)]
    strict: bool,
    /// Grade answers as `test` grades a program's output: exactly, and with a route if the judge wants one
    #[arg(long)]
    as_judge: bool,
    /// Also save the verdicts as a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    #[command(flatten)]
    summary: SummaryFlag,
}

pub fn run(args: &Check, common: &Common, reporter: &Reporter) -> Outcome {
    let start = Instant::now();
    let (judge, paths) = args.first.with_paths(&args.paths);
    let inputs = Inputs::find(&paths);
    let mut writer = PageWriter::new(reporter, &inputs, start);
    writer.summary = args.summary.is_wanted(&inputs).then(|| Summary::new(inputs.skipped));
    writer.junit = args.junit.as_ref().map(|path| Junit::new(path, "puzzle check"));
    let detail = if common.json { Detail::Steps } else { Detail::Answer };
    let mut pipeline = match common.pipeline(judge, detail) {
        Ok(pipeline) => pipeline.with_stored_answers(),
        Err(fatal) => return writer.finish(Err(fatal)),
    };
    pipeline.is_strict = args.strict;
    let renderer =
        CheckRenderer::new(common.json, args.strict, args.as_judge, args.junit.is_some());
    writer.run(pipeline, inputs, renderer)
}
