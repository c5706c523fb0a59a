//! `puzzle test`.

mod entries;
mod session;

use super::args::{Common, Puzzle};
use super::program::ProgramArgs;
use crate::exit::{Fatal, Outcome};
use crate::input::Inputs;
use crate::input::judge::Named;
use crate::message::Message;
use crate::pipeline::{Backend, Pipeline, Purpose};
use crate::program::{Judged, Language, Origin, Program, Source, Trial};
use crate::report::Reporter;
use crate::report::test::{Places, TestReport};
use clap::Args;
use entries::{PlannedRun, each_entry};
use puzzled_puzzles::{Batch, Detail, Judge};
use std::path::{Path, PathBuf};

pub use entries::Entry;
pub use session::{Options, Session, Submission, test_all};

pub const SUITE_SEED: u64 = 1;
/// A route is only for show, so it is not worth a search on an input longer than this.
const LONGEST_INPUT_WITH_ROUTE: usize = 256 << 10;
/// A file with any other extension may have been meant as the program.
const INPUT_EXTENSIONS: [&str; 9] =
    ["in", "txt", "json", "jsonl", "zip", "tar", "gz", "tgz", "zst"];

#[derive(Args)]
pub struct Test {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// Inputs (files, folders, or - for standard input; by default test/, or else the judge's
    /// suite), and source files in C, C++, Java, Kotlin, Python, JavaScript, Rust or Go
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
        let is_source = |path: &PathBuf| {
            args.command.is_empty() && Language::of(path).is_some() && !path.is_dir()
        };
        let (sources, paths): (Vec<_>, Vec<_>) = self.paths.iter().cloned().partition(is_source);
        if sources.is_empty() {
            let is_odd = |path: &&PathBuf| {
                let extension = path.extension().filter(|_| path.is_file());
                extension.is_some_and(|own| !INPUT_EXTENSIONS.iter().any(|known| own == *known))
            };
            let program = args.program(judge, paths.iter().rfind(is_odd))?;
            return Ok((paths, vec![Submission { name: program.name(), program: Ok(program) }]));
        }
        let submission = |(path, source): (_, Outcome<Source>)| Submission {
            name: Source::name_of(path),
            program: source.map(|source| args.limits.program(Origin::Source(source), judge)),
        };
        Ok((paths, Source::read_all(&sources).into_iter().map(submission).collect()))
    }
}

pub fn run(args: &Test, common: &Common, reporter: &Reporter) -> Outcome {
    let judge = args.puzzle.judge;
    let (mut paths, submissions) = args.paths_and_submissions()?;
    if paths.is_empty() && Path::new("test").exists() {
        paths.push("test".into());
    } else if paths.is_empty() {
        reporter.say(Message::note(format!(
            "there is no test/, so the tests are those of `puzzle generate {judge} --suite --seed {SUITE_SEED} -d test`"
        )));
    }
    let pipeline = pipeline(common, judge)?;
    let names: Vec<_> = submissions.iter().map(|submission| &*submission.name).collect();
    let report = TestReport::new(reporter, judge, &names, common.json, args.junit.clone());
    let jobs = if names.len() > 1 { common.threads() } else { common.jobs.unwrap_or(1) };
    let options = Options { judge, jobs, stops_at_failure: args.fail_fast, may_be_warm: false };
    let mut tester = Tester { pipeline: &pipeline, options, report };
    let outcome = match &submissions[..] {
        [only] => tester.test_one(&paths, &only.program.clone()?),
        _ => tester.test_several(&paths, &submissions),
    };
    let saved = tester.report.save();
    outcome.and(saved)
}

pub fn pipeline(common: &Common, judge: Judge) -> Outcome<Pipeline> {
    // A route can cost much more than its length, so only a judge that prints one gets it.
    let detail = if judge.prints_route() { Detail::Route } else { Detail::Steps };
    let pipeline = common.pipeline(Named::Judge(judge), Purpose::Test, detail)?;
    Ok(Pipeline { threads: pipeline.backend.calls_in_flight().unwrap_or(1), ..pipeline })
}

/// The tests at these paths or, with none, the judge's suite.
pub fn each_test(
    pipeline: &Pipeline,
    judge: Judge,
    paths: &[PathBuf],
    mut visit: impl FnMut(Entry) -> Outcome,
) -> Outcome {
    if !paths.is_empty() {
        return each_entry(pipeline, judge, Inputs::find(paths, true), visit);
    }
    for (number, test) in judge.suite(SUITE_SEED).into_iter().enumerate() {
        let places = Places::generated(format!("suite/{judge}-{number:04}"), test.boards.len());
        let trial = Trial::new(judge, pipeline.backend.handle().solve_all(judge, test.boards)?)?;
        visit(Entry::Run(PlannedRun { trial, places, folder: test.group.into() }))?;
    }
    Ok(())
}

struct Tester<'a> {
    pipeline: &'a Pipeline,
    options: Options,
    report: TestReport<'a>,
}

impl Tester<'_> {
    /// Runs the inputs as they are read.
    fn test_one(&mut self, paths: &[PathBuf], program: &Program) -> Outcome {
        let mut session = Session::start(program, self.options)?;
        self.report.built(
            program,
            &std::mem::take(&mut session.notes),
            session.runner.compile_error(),
        )?;
        let mut waiting = Vec::new();
        let read = each_test(self.pipeline, self.options.judge, paths, |entry| {
            match entry {
                Entry::Run(run) => waiting.push((run.trial, run.places)),
                Entry::Message(message) => self.report.message(message),
                Entry::Refused(input, case) => {
                    self.run_waiting(&mut session, &mut waiting)?;
                    self.report.refused(&input, &case)?;
                }
            }
            if waiting.len() >= self.options.jobs {
                self.run_waiting(&mut session, &mut waiting)?;
            }
            if session.has_stopped { Err(Fatal::Quiet) } else { Ok(()) }
        });
        if !session.has_stopped {
            read?;
        }
        self.run_waiting(&mut session, &mut waiting)?;
        self.report.score(program)
    }

    fn run_waiting(
        &mut self,
        session: &mut Session,
        waiting: &mut Vec<(Trial, Places)>,
    ) -> Outcome {
        let (trials, places): (Vec<_>, Vec<_>) = waiting.drain(..).unzip();
        let (program, runs) = (session.runner.program, session.run(&trials)?);
        self.show(program, &runs, &trials, &places)?;
        session.notes.drain(..).for_each(|note| self.report.note(program, &note));
        Ok(())
    }

    /// Reads and solves the inputs once, and then tests the programs side by side.
    fn test_several(&mut self, paths: &[PathBuf], submissions: &[Submission]) -> Outcome {
        let mut runs = Vec::new();
        each_test(self.pipeline, self.options.judge, paths, |entry| {
            match entry {
                Entry::Run(run) => runs.push((run.trial, run.places)),
                Entry::Message(message) => self.report.message(message),
                Entry::Refused(input, case) => self.report.refused(&input, &case)?,
            }
            Ok(())
        })?;
        let (trials, places): (Vec<_>, Vec<_>) = runs.into_iter().unzip();
        self.report.start_table()?;
        let test = |session: &mut Session| {
            let runs = session.run(&trials)?;
            Ok((runs, session.notes.clone(), session.runner.compile_error().cloned()))
        };
        test_all(submissions, self.options, test, |submission, tested| {
            let (Ok(program), Ok((runs, notes, error))) = (&submission.program, &tested) else {
                return tested
                    .map(drop)
                    .or_else(|fatal| self.report.not_built(&submission.name, fatal));
            };
            self.report.built(program, notes, error.as_ref())?;
            self.show(program, runs, &trials, &places)?;
            self.report.score(program)
        })
    }

    fn show(
        &mut self,
        program: &Program,
        runs: &[Judged],
        trials: &[Trial],
        places: &[Places],
    ) -> Outcome {
        for ((judged, trial), places) in runs.iter().zip(trials).zip(places) {
            let route = || with_routes(&self.pipeline.backend, self.options.judge, trial);
            let routed = self.report.shows_route(judged).then(route).flatten();
            self.report.run(program, judged, routed.as_ref().unwrap_or(trial), places)?;
        }
        Ok(())
    }
}

/// The trial with a route for each board, where one is cheap to find.
fn with_routes(backend: &Backend, judge: Judge, trial: &Trial) -> Option<Trial> {
    if judge.prints_route() || trial.input.len() > LONGEST_INPUT_WITH_ROUTE {
        return None;
    }
    let boards: Vec<_> = trial.boards.iter().map(|solved| solved.board.clone()).collect();
    let batch = Batch::new(judge, &boards).ok()?;
    let answers = backend.handle().solve(&batch, Detail::Route).ok()?;
    let mut routed = trial.clone();
    for (solved, answer) in routed.boards.iter_mut().zip(answers.iter()) {
        solved.route = answer.ok().and_then(|answer| answer.route).map(Into::into);
    }
    Some(routed)
}
