//! `puzzle grade`.

mod class;

use super::args::{Common, Puzzle};
use super::program::LimitArgs;
use super::test::{self, Entry, Options, SUITE_SEED, Session, Submission};
use crate::exit::{Exit, Fatal, Outcome};
use crate::message::Message;
use crate::pipeline::Backend;
use crate::program::{Judged, Origin, Trial, Verdict};
use crate::report::marks::{Mark, MarkSheet};
use crate::report::{Reporter, create_folder, feedback};
use crate::stress::{Effort, findings};
use crate::wording::printable;
use clap::Args;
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
    let note = |name: &str, text: &str| reporter.say(Message::note(text).at(printable(name), None));
    let mut submissions = Vec::new();
    for class::Student { name, choice } in class::read(&args.class, reporter)? {
        choice.iter().flat_map(|(_, why)| why).for_each(|why| note(&name, why));
        let program = choice.map(|(source, _)| args.limits.program(Origin::Source(source), judge));
        submissions.push(Submission { name, program });
    }
    let pipeline = test::pipeline(common, judge)?;
    let (mut trials, mut groups) = (Vec::new(), Vec::new());
    let mut are_sound = true;
    test::each_test(&pipeline, judge, args.tests.as_slice(), |entry| {
        let message = match entry {
            Entry::Run(run) => {
                trials.push(run.trial);
                groups.push(run.folder);
                None
            }
            Entry::Message(message) => Some(message),
            Entry::Refused(_, case) => Some(case.error),
        };
        are_sound &= !message.as_ref().is_some_and(Message::is_error);
        message.into_iter().for_each(|message| reporter.say(message));
        Ok(())
    })?;
    if !are_sound || trials.is_empty() {
        return Err(Fatal::bad("nobody is graded until the tests are all there and right"));
    }

    let folders = [args.feedback.as_deref(), args.csv.as_deref().and_then(Path::parent)];
    folders.into_iter().flatten().try_for_each(create_folder)?;
    let names: Vec<_> = submissions.iter().map(|submission| &*submission.name).collect();
    let mut sheet = MarkSheet::new(judge, &names, &trials, &groups, common.json);
    if !sheet.has_mixed_answers() {
        reporter.say(Message::warning("all tests have one answer, so printing it earns 100"));
    }
    let options =
        Options { judge, jobs: common.threads(), stops_at_failure: false, may_be_warm: true };
    let test = |session: &mut Session| {
        let runs = session.run(&trials)?;
        let advice =
            args.feedback.as_ref().map(|_| advise(session, &pipeline.backend, &trials, &runs));
        Ok((runs, session.notes.clone(), advice.transpose()?.unwrap_or_default()))
    };
    let mut pages = feedback::Pages::new(args.feedback.clone());
    test::test_all(&submissions, options, test, |Submission { name, .. }, tested| {
        let (mark, notes, advice) = match tested {
            Ok((runs, notes, advice)) => (sheet.mark(name, &runs), notes, advice),
            Err(Fatal::Error(exit, cause)) => {
                reporter.raise(exit);
                let verdict = if exit == Exit::Verdict { "missing" } else { "error" };
                (Mark { verdict, ..sheet.mark(name, &[]) }, vec![cause], String::new())
            }
            Err(fatal) => return Err(fatal),
        };
        if mark.passed < mark.total {
            reporter.raise(Exit::Verdict);
        }
        notes.iter().for_each(|text| note(name, text));
        pages.save(&mark, &notes, &advice)?;
        sheet.add(&mark)
    })?;
    args.csv.iter().try_for_each(|path| sheet.save(path))
}

/// The part of a student's page that is about the smallest failure.
fn advise(
    session: &Session,
    backend: &Backend,
    trials: &[Trial],
    runs: &[Judged],
) -> Outcome<String> {
    let failures = trials.iter().zip(runs).filter(|(_, run)| run.verdict != Verdict::Accepted);
    let Some((trial, judged)) = failures.min_by_key(|(trial, _)| trial.input.len()) else {
        return Ok(String::new());
    };
    if judged.verdict == Verdict::CompileError {
        return Ok(feedback::section(&format!("CE: {}", judged.reason), &judged.stderr));
    }
    let runner = &session.runner;
    let found =
        findings::investigate(runner, backend.handle(), EFFORT, trial.clone(), judged.clone())?;
    let diagnosis = found.diagnosis.map(|diagnosis| diagnosis.message).or(found.no_diagnosis);
    let suspects: String =
        found.suspects.lines.iter().map(|suspect| format!("{suspect}\n")).collect();
    let (trial, judged) = (&found.failing.trial, &found.failing.judged);
    Ok(feedback::failure(runner.judge, &runner.input_for(trial), trial, judged)
        + &feedback::section("Diagnosis", &diagnosis.unwrap_or_default())
        + &feedback::section("Lines to look at", &suspects))
}
