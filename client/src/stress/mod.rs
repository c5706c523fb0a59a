//! The search for a small board on which a program fails, and for the reason.

mod climb;
mod explain;
mod report;
mod search;
mod session;
mod setup;
mod shrink;
mod tally;

pub use session::Options;

use crate::exit::{Exit, Fatal, Outcome};
use crate::message::Message;
use crate::pipeline::Backend;
use crate::program::Runner;
use crate::report::Reporter;
use crate::sys::interrupt;
use crate::wording::counted;
use report::Report;
use session::Session;

pub fn run(options: &Options, backend: &Backend, reporter: &Reporter) -> Outcome {
    let runner = Runner::new(options.judge, &options.program, options.jobs)?;
    runner.notes().iter().for_each(|note| reporter.say(Message::note(note)));
    let mut session = Session::new(options, &runner, backend.handle(), reporter);
    if let Some(error) = runner.compile_error() {
        reporter.raise(Exit::Verdict);
        return Report::of(&session).compile_error(error, setup::missing_main(&runner).as_ref());
    }
    let found = search::search(&mut session);
    let boards = session.tally.boards;
    if found.is_err() && interrupt::is_pending() {
        let seed = options.seed;
        reporter.say(Message::note(format!(
            "interrupted after {} with seed {seed}",
            counted(boards, "board")
        )));
    }
    let Some(failing) = found? else {
        Report::of(&session).pass(setup::other_layout(&session).as_ref())?;
        if boards < options.count.get() {
            let count = options.count;
            return Err(Fatal::bad(format!("fell short of the {count} distinct boards asked for")));
        }
        return Ok(());
    };
    reporter.raise(Exit::Verdict);
    // From here on Ctrl-C only ends the further runs, and the best board so far is still saved.
    let _deferral = interrupt::defer();
    // Whatever stops these runs stops the shrinking too, which reports it.
    if let Ok(Some(fault)) = setup::diagnose(&mut session, &failing) {
        return Report::of(&session).setup_fault(&failing, &fault);
    }
    let shrunk = shrink::shrink(&mut session, &failing);
    let explanation = explain::explain(&mut session, &failing, &shrunk);
    Report::of(&session).failure(&failing, &shrunk, explanation.as_ref())
}
