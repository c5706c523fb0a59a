//! Results for standard output, messages for standard error, and files.

mod answer_file;
pub mod check;
pub mod coverage;
mod duplicates;
pub mod feedback;
mod file;
pub mod junit;
pub mod marks;
mod play;
mod printer;
mod progress;
mod record;
mod reporter;
pub mod run;
pub mod show;
pub mod solve;
mod spool;
mod summary;
mod table;
pub mod test;
mod verdicts;

pub use answer_file::AnswerSaver;
pub use file::{create_folder, save, save_case};
pub use printer::Printer;
pub use progress::Progress;
pub use record::Record;
pub use reporter::Reporter;
pub use verdicts::Verdicts;

use crate::exit::{Fatal, Outcome};
use anstream::{AutoStream, ColorChoice};
use clap::builder::styling::AnsiColor;
use std::io::{self, Write};
use std::sync::LazyLock;

/// Writes to standard output at once. A closed pipe ends the run quietly.
pub fn print(bytes: impl AsRef<[u8]>) -> Outcome {
    let mut out = io::stdout().lock();
    out.write_all(bytes.as_ref()).and_then(|()| out.flush()).map_err(cannot_print)
}

fn cannot_print(error: io::Error) -> Fatal {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Fatal::ClosedPipe,
        _ => Fatal::bad(format!("cannot write to standard output: {error}")),
    }
}

pub fn print_json(value: &impl serde::Serialize) -> Outcome {
    print(to_json(value) + "\n")
}

fn to_json(value: &impl serde::Serialize) -> String {
    serde_json::to_string(value).expect("our own records always serialise")
}

/// Whether standard output wants colour. Asking also prepares a Windows console for it.
static HAS_COLOUR: LazyLock<bool> =
    LazyLock::new(|| AutoStream::auto(io::stdout()).current_choice() == ColorChoice::AlwaysAnsi);

/// A verdict's name for standard output.
pub fn paint_verdict(name: &str, is_good: bool) -> String {
    let colour = if is_good { AnsiColor::Green } else { AnsiColor::Red };
    if *HAS_COLOUR { paint(name, colour) } else { name.into() }
}

fn paint(text: &str, colour: AnsiColor) -> String {
    let style = colour.on_default().bold();
    format!("{style}{text}{style:#}")
}

/// Writes to standard error, in one piece, and without colour unless that is wanted.
fn print_aside(text: &str) {
    let is_plain = AutoStream::auto(io::stderr()).current_choice() != ColorChoice::AlwaysAnsi;
    let plain = is_plain.then(|| anstream::adapter::strip_str(text).to_string());
    // With standard error gone there is nobody left to tell.
    _ = io::stderr().write_all(plain.as_deref().unwrap_or(text).as_bytes());
}
