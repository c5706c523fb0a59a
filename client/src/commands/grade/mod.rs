//! `puzzle grade`.

mod class;

use super::args::{Common, Puzzle};
use super::program::LimitArgs;
use super::test::{self, Entry, Options, SUITE_SEED, Session};
use crate::exit::{Exit, Fatal, Outcome};
use crate::message::Message;
use crate::pipeline::Backend;
use crate::program::{Judged, Origin, Runner, Suspect, Verdict};
use crate::report::feedback::{self, Pages, section};
use crate::report::marks::{Mark, MarkSheet, have_mixed_answers};
use crate::report::test::Test;
use crate::report::{Reporter, create_folder};
use crate::stress::findings::Findings;
use crate::stress::{self, session::Effort};
use crate::sys::interrupt;
use crate::wording::printable;
use clap::Args;
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::time::Duration;

const EFFORT: Effort = Effort {
    seed: SUITE_SEED,
    shrink_time: Duration::from_secs(5),
    diagnose_time: Duration::from_secs(10),
};

#[derive(Args)]
pub struct Grade {
    #[command(flatten)]
    pub puzzle: Puzzle,
    /// A folder or an archive, with a folder or a source for each student
    #[arg(value_name = "CLASS")]
    pub class: PathBuf,
    /// The tests, with a folder for each group [default: the judge's suite]
    #[arg(long, value_name = "PATH")]
    pub tests: Option<PathBuf>,
    /// Also write the marks for a spreadsheet
    #[arg(long, value_name = "FILE")]
    pub csv: Option<PathBuf>,
    /// Write a page for each student, with the smallest failing board and the diagnosis
    #[arg(long, value_name = "DIR")]
    pub feedback: Option<PathBuf>,
    #[command(flatten)]
    pub limits: LimitArgs,
}

pub fn run(args: &Grade, common: &Common, reporter: &Reporter) -> Outcome {
    let judge = args.puzzle.judge;
    let program = |source| args.limits.program(Origin::Source(source), judge);
    let students = class::read(&args.class, reporter)?.into_iter();
    let submissions = students.map(|(name, source)| (name, source.map(program))).collect_vec();
    let (pipeline, mut tests) = (test::pipeline(common, judge)?, Vec::new());
    let mut are_sound = true;
    let mut say = |message: Message| {
        are_sound &= !message.is_error();
        reporter.say(message);
    };
    test::each_test(&pipeline, judge, args.tests.as_slice(), &mut |entry| {
        match entry {
            Entry::Test(test) => tests.push(test),
            Entry::Message(message) => say(message),
            Entry::Refused(input, case, failure) => say(case.error(input, failure)),
        }
        Ok(())
    })?;
    if !are_sound || tests.is_empty() {
        return Err(Fatal::bad("nobody is graded until the tests are all there and right"));
    } else if !have_mixed_answers(judge, &tests) {
        reporter.say(Message::warning("all tests have one answer, so printing it earns 100"));
    }

    let folders = [args.feedback.as_deref(), args.csv.as_deref().and_then(Path::parent)];
    folders.into_iter().flatten().try_for_each(create_folder)?;
    let names = submissions.iter().map(|(name, _)| name.as_str()).collect_vec();
    let mut sheet = MarkSheet::new(&names, common.json);
    let mut pages = args.feedback.as_deref().map(|folder| Pages { folder, taken_names: [].into() });
    let options =
        Options { judge, jobs: common.threads(), stops_at_failure: false, may_be_warm: true };
    let test = |session: &mut Session| {
        let (runs, runner) = (session.run(&tests)?, &session.runner);
        let advice =
            args.feedback.as_ref().map(|_| advise(runner, &pipeline.backend, &tests, &runs));
        Ok((runs, session.notes(), advice.transpose()?.unwrap_or_default()))
    };
    test::test_all(&submissions, options, test, |(name, _), tested| {
        let (mark, notes, advice) = match tested {
            Ok((runs, notes, advice)) => (Mark::new(name, judge, &tests, &runs), notes, advice),
            Err(Fatal::Error(exit, cause)) => {
                reporter.raise(exit);
                let verdict = if exit == Exit::Verdict { "missing" } else { "error" };
                let mark = Mark { verdict, ..Mark::new(name, judge, &tests, &[]) };
                (mark, vec![cause], String::new())
            }
            Err(fatal) => return Err(fatal),
        };
        if mark.passed < mark.total {
            reporter.raise(Exit::Verdict);
        }
        notes.iter().for_each(|text| reporter.say(Message::note(text).at(printable(name), None)));
        pages.iter_mut().try_for_each(|pages| pages.save(&mark, &notes, &advice))?;
        sheet.add(&mark)
    })?;
    args.csv.iter().try_for_each(|path| sheet.save(path))
}

/// The part of a student's page that is about the smallest failure.
fn advise(runner: &Runner, backend: &Backend, tests: &[Test], runs: &[Judged]) -> Outcome<String> {
    let failures = tests.iter().zip(runs).filter(|(_, run)| !run.is_accepted());
    let Some((test, judged)) = failures.min_by_key(|(test, _)| test.trial.input.len()) else {
        return Ok(String::new());
    };
    if judged.verdict == Verdict::CompileError {
        return Ok(section(&format!("CE: {}", judged.reason), &judged.stderr));
    }
    let mut session = stress::session::Session::new(runner, backend.handle(), EFFORT);
    let first = session.attempt(test.trial.clone(), judged.clone())?;
    let Findings { shrunk, diagnosis, suspects, .. } =
        Findings::of(&mut session, first, |_| interrupt::check())?;
    Ok(feedback::failure(runner.judge, &shrunk.failing.trial, &shrunk.failing.judged)
        + &section("Diagnosis", &diagnosis.map_or_else(String::from, |it| it.message))
        + &section("Lines to look at", &suspects.iter().map(Suspect::describe).join("\n")))
}
