//! `puzzle test`.

mod entries;
mod session;

use super::args::{Common, Puzzle};
use super::program::ProgramArgs;
use crate::exit::{Fatal, Outcome};
use crate::input::judge::Named;
use crate::message::Message;
use crate::pipeline::{Pipeline, Purpose};
use crate::program::{Language, Origin, Source};
use crate::report::Reporter;
use crate::report::junit::Junit;
use crate::report::test::TestReport;
use clap::Args;
use itertools::Itertools;
use puzzled_puzzles::{Detail, Judge};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};

pub use entries::{Entry, SUITE_SEED, each_test};
pub use session::{Options, Session, Submission, test_all};

/// A file with any other extension may have been meant as the program.
const INPUT_EXTENSIONS: &str = "in txt json jsonl zip tar gz tgz zst";

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// Sources in C, C++, Java, Kotlin, Python, JavaScript, Rust or Go, and inputs: files, folders,
    /// archives, or - for standard input [default: test/, or else the judge's suite]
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
    /// The paths of the inputs, and at least one program.
    fn paths_and_submissions(&self) -> Outcome<(Vec<PathBuf>, Vec<Submission>)> {
        let (judge, args) = (self.puzzle.judge, &self.program);
        let is_source = |path: &PathBuf| Language::of(path).is_some() && !path.is_dir();
        let (sources, paths): (Vec<_>, Vec<_>) =
            self.paths.iter().cloned().partition(|path| args.command.is_empty() && is_source(path));
        if sources.is_empty() {
            let is_odd = |own: &OsStr| INPUT_EXTENSIONS.split(' ').all(|known| own != known);
            let odd =
                paths.iter().rfind(|path| path.is_file() && path.extension().is_some_and(is_odd));
            let program = args.program(judge, odd)?;
            return Ok((paths, vec![(program.name(), Ok(program))]));
        }
        let program = |source| args.limits.program(Origin::Source(source), judge);
        let sources = Source::read_all(&sources).into_iter();
        Ok((paths, sources.map(|(name, source)| (name, source.map(program))).collect()))
    }
}

pub fn run(args: &Test, common: &Common, reporter: &Reporter) -> Outcome {
    let judge = args.puzzle.judge;
    let (mut paths, submissions) = args.paths_and_submissions()?;
    if paths.is_empty() && Path::new("test").exists() {
        paths.push("test".into());
    } else if paths.is_empty() {
        let suite = format!("puzzle generate {judge} --suite --seed {SUITE_SEED} -d test");
        reporter.say(Message::note(format!("with no test/, the tests are those of `{suite}`")));
    }
    let pipeline = pipeline(common, judge)?;
    let names: Vec<_> = submissions.iter().map(|(name, _)| name.as_str()).collect();
    let mut report = TestReport::new(reporter, &pipeline.backend, judge, &names, common.json);
    report.junit = args.junit.clone().map(|path| Junit::new(path, "puzzle test"));
    let jobs = if names.len() > 1 { common.threads() } else { common.jobs.unwrap_or(1) };
    let options = Options { judge, jobs, stops_at_failure: args.fail_fast, may_be_warm: false };
    let outcome = test(&pipeline, &paths, &submissions, options, &mut report);
    outcome.and(report.junit.map_or(Ok(()), Junit::save))
}

/// One program runs on the inputs as they are read. Several run side by side, once all are read.
fn test(
    pipeline: &Pipeline,
    paths: &[PathBuf],
    submissions: &[Submission],
    options: Options,
    report: &mut TestReport,
) -> Outcome {
    let only = submissions.iter().exactly_one().ok();
    let mut only = only.map(|(_, program)| Session::start(program, options)).transpose()?;
    let mut run_waiting = |tests: &mut Vec<_>, report: &mut TestReport| {
        let Some(session) = &mut only else { return Ok(()) };
        let tests = std::mem::take(tests);
        report.runs(session.runner.program, &tests, &session.run(&tests)?)?;
        if session.has_stopped { Err(Fatal::Quiet) } else { Ok(()) }
    };
    let mut tests = Vec::new();
    let read = each_test(pipeline, options.judge, paths, &mut |entry| {
        match entry {
            Entry::Test(test) => tests.push(test),
            Entry::Message(message) => report.message(message),
            Entry::Refused(input, case, failure) => {
                run_waiting(&mut tests, report)?;
                report.refused(input, case, failure)?;
            }
        }
        if tests.len() < options.jobs { Ok(()) } else { run_waiting(&mut tests, report) }
    });
    let read = read.and_then(|()| run_waiting(&mut tests, report));
    if let Some(session) = only.filter(|session| read.is_ok() || session.has_stopped) {
        return report.end(session.runner.program, &session.notes());
    }
    read.and_then(|()| report.start_table())?;
    let test = |session: &mut Session| Ok((session.run(&tests)?, session.notes()));
    test_all(submissions, options, test, |(name, program), tested| match (program, tested) {
        (Ok(program), Ok((runs, notes))) => {
            report.runs(program, &tests, &runs).and_then(|()| report.end(program, &notes))
        }
        (_, tested) => tested.map(drop).or_else(|fatal| report.not_built(name, fatal)),
    })
}

pub fn pipeline(common: &Common, judge: Judge) -> Outcome<Pipeline> {
    // A route can cost much more than its length, so only a judge that prints one gets it.
    let detail = if judge.prints_route() { Detail::Route } else { Detail::Steps };
    let pipeline = common.pipeline(Named::Judge(judge), Purpose::Test, detail)?;
    Ok(Pipeline { threads: pipeline.backend.calls_in_flight().unwrap_or(1), ..pipeline })
}
