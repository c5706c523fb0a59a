//! `puzzle check`.

use super::args::Common;
use super::sources::{PuzzleOrPath, SummaryFlag};
use crate::exit::Outcome;
use crate::pipeline::{Pipeline, Purpose};
use crate::report::check::CheckRenderer;
use crate::report::junit::Junit;
use crate::report::{Reporter, Verdicts};
use clap::Args;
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
    #[arg(long, hide_short_help = true)]
    as_judge: bool,
    /// Also save the verdicts as a JUnit XML report
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    #[command(flatten)]
    summary: SummaryFlag,
}

pub fn run(args: &Check, common: &Common, reporter: &Reporter) -> Outcome {
    let start = Instant::now();
    let (named, inputs) = args.first.inputs(&args.paths, true);
    let mut printer = args.summary.printer(reporter, &inputs, start);
    let junit = args.junit.as_ref().map(|path| Junit::new(path, "puzzle check"));
    let renderer = CheckRenderer::new(common.json, args.strict, junit.is_some());
    let mut verdicts = Verdicts::new(junit, common.json);
    let purpose = Purpose::Check { as_judge: args.as_judge };
    let outcome = common.pipeline(named, purpose, common.detail()).and_then(|pipeline| {
        let pipeline = Pipeline { is_strict: args.strict, ..pipeline };
        let render = move |part: &_| renderer.render(part);
        printer.run(pipeline, inputs, render, |printer, event| verdicts.observe(printer, event))
    });
    verdicts.finish(&printer, outcome)
}
