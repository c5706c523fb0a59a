//! The `puzzle` command. Each module below imports only from those before it:
//!
//! | Module | Job |
//! |---|---|
//! | `exit`, `wording`, `message` | exit codes and messages, as values |
//! | `sys` | all platform code |
//! | `input` | paths and archives to named streams of text, with their answers |
//! | `pipeline` | those streams to ordered results, on all cores, embedded or on a daemon |
//! | `program` | builds and runs other people's programs |
//! | `suspects` | the lines of a source that a failure points to |
//! | `report` | all printing, and the exit code |
//! | `stress` | the search for a board that breaks a program |
//! | `commands` | arguments and wiring |

mod commands;
mod exit;
mod input;
mod message;
mod pipeline;
mod program;
mod report;
mod stress;
mod suspects;
mod sys;
mod wording;

use std::ffi::OsString;

pub use commands::generate::Row;

/// Runs the command that `arguments` name, and returns its exit code. The first is the program's.
///
/// After an early end, threads may still be blocked on input, so the caller should exit.
pub fn run(arguments: impl IntoIterator<Item = OsString>) -> u8 {
    let reporter = report::Reporter::default();
    let outcome = commands::run(arguments, &reporter);
    let code = reporter.finish(outcome);
    sys::interrupt::pass_on();
    code
}
