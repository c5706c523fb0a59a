//! `puzzle stress`.

use super::args::{Common, Puzzle, new_seed, seconds};
use super::program::ProgramArgs;
use crate::exit::{Exit, Fatal, Outcome};
use crate::message::Message;
use crate::program::Runner;
use crate::report::Reporter;
use crate::stress::findings::{self, Findings};
use crate::stress::report::Report;
use crate::stress::search;
use crate::stress::session::{Effort, Session};
use crate::sys::interrupt;
use crate::wording::counted;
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
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = seconds)]
    #[arg(hide_short_help = true)]
    pub shrink_time: Duration,
    /// The time to spend on finding out why the program fails
    #[arg(long, value_name = "SECONDS", default_value = "20", value_parser = seconds)]
    pub diagnose_time: Duration,
    /// A source file in C, C++, Java, Kotlin, Python, JavaScript, Rust or Go
    #[arg(conflicts_with = "command")]
    pub source: Option<PathBuf>,
    #[command(flatten)]
    pub program: ProgramArgs,
}

pub fn run(args: &Stress, common: &Common, reporter: &Reporter) -> Outcome {
    let Stress { puzzle: Puzzle { judge }, ref dir, shrink_time, diagnose_time, .. } = *args;
    let (seed, count) = (args.seed.unwrap_or_else(new_seed), args.count.get());
    let program = args.program.program(judge, args.source.as_ref())?;
    let backend = common.backend()?;
    let runner = &Runner::start(judge, &program, true)?;
    let note = |text: String| reporter.say(Message::note(text));
    runner.built.notes.iter().cloned().for_each(note);
    let is_json = common.json;
    let mut report = Report { runner, reporter, seed, count, dir, is_json, boards: 0, saved: None };
    if let Some(error) = &runner.built.error {
        reporter.raise(Exit::Verdict);
        return report.compile_error(error);
    }
    let effort = Effort { seed, shrink_time, diagnose_time };
    let session = &mut Session::new(runner, backend.handle(), effort);
    let found = match search::try_saved(session, dir, reporter) {
        Ok(None) => search::try_boards(session, count, common.jobs.unwrap_or(1)),
        other => other,
    };
    runner.layout_note().into_iter().for_each(note);
    report.boards = session.boards().count();
    if found.is_err() && interrupt::is_pending() {
        note(format!("interrupted after {} with seed {seed}", counted(report.boards, "board")));
    }
    let Some(failing) = found? else {
        report.pass(session, findings::sanitizer_warning(session)?)?;
        let shortfall = Fatal::bad(format!("fell short of the {count} distinct boards asked for"));
        return if report.boards < count { Err(shortfall) } else { Ok(()) };
    };
    reporter.raise(Exit::Verdict);
    // From here on Ctrl-C only ends the further runs, and the best board so far is still saved.
    let _deferral = interrupt::defer();
    let findings = Findings::of(session, failing, |shrunk| report.board(shrunk))?;
    report.findings(&findings)
}
