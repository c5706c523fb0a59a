//! `puzzle test`.

mod entries;
mod session;

use super::args::{Common, Puzzle};
use super::program::ProgramArgs;
use crate::exit::{Fatal, Outcome};
use crate::input::Inputs;
use crate::pipeline::Pipeline;
use crate::program::{Origin, Program};
use crate::report::Reporter;
use crate::report::test::TestReport;
use clap::Args;
use entries::{Entry, each_entry};
use puzzled_puzzles::{Detail, Judge};
use session::Session;
use std::path::PathBuf;

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// Inputs (files, folders, or - for standard input; test by default), and source files in C,
    /// C++, Java, Kotlin, Python, JavaScript, Rust or Go
    #[arg(value_name = "PATH|SOURCE")]
    pub paths: Vec<PathBuf>,
    /// Stop testing a program at its first verdict other than AC
    #[arg(long)]
    pub fail_fast: bool,
    /// Also write the verdicts as JUnit XML
    #[arg(long, value_name = "FILE")]
    pub junit: Option<PathBuf>,
    #[command(flatten)]
    pub program: ProgramArgs,
}

impl Test {
    fn inputs_and_programs(&self) -> Outcome<(Inputs, Vec<Program>)> {
        let mut paths = Vec::new();
        let mut sources = Vec::new();
        for path in &self.paths {
            match Origin::source(path) {
                Some(source) if self.program.command.is_empty() && !path.is_dir() => {
                    sources.push(source);
                }
                _ => paths.push(path.clone()),
            }
        }
        if paths.is_empty() {
            paths.push("test".into());
        }
        let programs = self.program.programs(self.puzzle.judge, sources)?;
        Ok((Inputs::find(&paths), programs))
    }
}

pub fn run(args: &Test, common: &Common, reporter: &Reporter) -> Outcome {
    let judge = args.puzzle.judge;
    let (inputs, programs) = args.inputs_and_programs()?;
    let pipeline = Pipeline::new(common.backend()?, judge, detail(judge)).with_stored_answers();
    let mut report = TestReport::new(reporter, judge, &programs, common.json, args.junit.clone());
    let options = session::Options {
        judge,
        backend: &pipeline.backend,
        jobs: common.jobs,
        stops_at_failure: args.fail_fast,
    };
    let outcome = match &programs[..] {
        [program] => test_one(&pipeline, inputs, program, options, &mut report),
        _ => test_several(&pipeline, inputs, &programs, options, &mut report),
    };
    let saved = report.save();
    outcome.and(saved)
}

/// A route can cost much more than its length, so only a judge that prints one gets it.
fn detail(judge: Judge) -> Detail {
    if judge.prints_route() { Detail::Route } else { Detail::Steps }
}

/// Runs each input as it is read.
fn test_one(
    pipeline: &Pipeline,
    inputs: Inputs,
    program: &Program,
    options: session::Options,
    report: &mut TestReport,
) -> Outcome {
    let mut session = Session::start(program, options, report)?;
    let read = each_entry(pipeline, options.judge, inputs, |entry| {
        match entry {
            Entry::Run(run) => session.add(run, report)?,
            Entry::Message(message) => report.message(message),
            Entry::Refused(input, case) => {
                session.run_waiting(report)?;
                report.refused(&input, &case)?;
            }
        }
        if session.has_stopped() { Err(Fatal::Quiet) } else { Ok(()) }
    });
    if !session.has_stopped() {
        read?;
    }
    session.finish(report)
}

/// Reads and solves the inputs once, and then builds and runs one program after another.
fn test_several(
    pipeline: &Pipeline,
    inputs: Inputs,
    programs: &[Program],
    options: session::Options,
    report: &mut TestReport,
) -> Outcome {
    let mut runs = Vec::new();
    each_entry(pipeline, options.judge, inputs, |entry| {
        match entry {
            Entry::Run(run) => runs.push(run),
            Entry::Message(message) => report.message(message),
            Entry::Refused(input, case) => report.refused(&input, &case)?,
        }
        Ok(())
    })?;
    report.start_table()?;
    for program in programs {
        match Session::start(program, options, report) {
            Ok(mut session) => {
                runs.iter().try_for_each(|run| session.add(run.clone(), report))?;
                session.finish(report)?;
            }
            // One missing compiler or file must not cost the others their rows.
            Err(Fatal::Error(exit, cause)) => report.not_built(program, exit, cause)?,
            Err(fatal) => return Err(fatal),
        }
    }
    Ok(())
}
