//! The search for a small board on which a program fails, and for the reason.

mod answer;
mod climb;
mod debug_output;
mod explain;
pub mod findings;
mod report;
mod search;
mod session;
mod setup;
mod shrink;

pub use report::Options;
pub use session::Effort;

use crate::exit::{Exit, Fatal, Outcome};
use crate::message::Message;
use crate::pipeline::Backend;
use crate::program::Runner;
use crate::report::Reporter;
use crate::sys::interrupt;
use crate::wording::counted;
use findings::Findings;
use report::Report;
use session::Session;

pub fn run(options: &Options, backend: &Backend, reporter: &Reporter) -> Outcome {
    let Options { judge, count, effort, .. } = *options;
    let runner = Runner::start(judge, &options.program, options.jobs.unwrap_or(1), true)?;
    runner.notes().iter().for_each(|note| reporter.say(Message::note(note)));
    let mut session = Session::new(&runner, backend.handle(), effort);
    let mut report = Report::new(options, reporter);
    if let Some(error) = runner.compile_error() {
        reporter.raise(Exit::Verdict);
        return report.compile_error(error, setup::missing_main(&runner).as_ref());
    }
    let found = search::search(&mut session, &options.dir, count, reporter);
    runner.layout_note().into_iter().for_each(|note| reporter.say(Message::note(note)));
    report.boards = session.boards().count();
    if found.is_err() && interrupt::is_pending() {
        let boards = counted(report.boards, "board");
        reporter
            .say(Message::note(format!("interrupted after {boards} with seed {}", effort.seed)));
    }
    let Some(failing) = found? else {
        report.pass(
            &session,
            setup::other_layout(&runner).as_ref(),
            findings::sanitizer_warning(&session)?,
        )?;
        if report.boards < count {
            return Err(Fatal::bad(format!("fell short of the {count} distinct boards asked for")));
        }
        return Ok(());
    };
    reporter.raise(Exit::Verdict);
    // From here on Ctrl-C only ends the further runs, and the best board so far is still saved.
    let _deferral = interrupt::defer();
    let findings = Findings::of(&mut session, failing, |shrunk| report.board(shrunk))?;
    report.findings(&findings)
}
