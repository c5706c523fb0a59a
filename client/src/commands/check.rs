//! `puzzle check`.

use super::args::Common;
use super::sources::{PuzzleOrPath, SummaryFlag};
use crate::exit::Outcome;
use crate::input::Inputs;
use crate::pipeline::Purpose;
use crate::report::check::CheckRenderer;
use crate::report::junit::Junit;
use crate::report::{Printer, Reporter, Verdicts};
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
    let (named, paths) = args.first.with_paths(&args.paths);
    let inputs = Inputs::find(&paths);
    let printer = Printer::new(reporter, &inputs, args.summary.is_wanted(&inputs).then_some(start));
    let watcher = printer.watcher();
    let junit = args.junit.as_ref().map(|path| Junit::new(path, "puzzle check"));
    let renderer = CheckRenderer::new(common.json, args.strict, junit.is_some());
    let mut verdicts = Verdicts::new(printer, junit, common.json);
    let detail = if common.json { Detail::Steps } else { Detail::Answer };
    let outcome = common.pipeline(named, detail).and_then(|mut pipeline| {
        pipeline.purpose = Purpose::Check { as_judge: args.as_judge };
        pipeline.is_strict = args.strict;
        pipeline.watcher = watcher;
        pipeline.run(inputs, move |part| Ok(renderer.render(part)), |event| verdicts.write(event))
    });
    verdicts.finish(outcome)
}
