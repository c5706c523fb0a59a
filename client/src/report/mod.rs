//! Results for standard output, messages for standard error, and files.

mod answer_file;
pub mod check;
pub mod coverage;
mod duplicates;
pub mod feedback;
mod file;
pub mod junit;
pub mod marks;
mod page;
mod page_writer;
mod picture;
mod progress;
mod record;
mod reporter;
pub mod run;
pub mod solve;
mod summary;
pub mod test;

pub use answer_file::AnswerSaver;
pub use file::{create_folder, save, save_case};
pub use page_writer::PageWriter;
pub use picture::PicturePrinter;
pub use progress::Progress;
pub use record::Record;
pub use reporter::Reporter;
pub use summary::Summary;

use crate::exit::{Fatal, Outcome};
use std::io::{self, IsTerminal, Write};

/// Writes to standard output at once. A closed pipe ends the run quietly.
pub fn print(bytes: impl AsRef<[u8]>) -> Outcome {
    let mut out = io::stdout().lock();
    out.write_all(bytes.as_ref()).and_then(|()| out.flush()).map_err(|error| match error.kind() {
        io::ErrorKind::BrokenPipe => Fatal::ClosedPipe,
        _ => Fatal::bad(format!("cannot write to standard output: {error}")),
    })
}

pub fn print_json(value: &impl serde::Serialize) -> Outcome {
    let mut line = Vec::new();
    push_json(&mut line, value);
    print(line)
}

pub fn push_json(out: &mut Vec<u8>, value: &impl serde::Serialize) {
    // Our own records always serialise, and a vector takes every write.
    _ = serde_json::to_writer(&mut *out, value);
    out.push(b'\n');
}

#[derive(Clone, Copy)]
pub enum Colour {
    Red = 31,
    Green = 32,
    Yellow = 33,
}

fn has_colour(stream: &impl IsTerminal) -> bool {
    stream.is_terminal()
        && crate::sys::console::has_colour()
        && std::env::var_os("NO_COLOR").is_none_or(|value| value.is_empty())
}

/// `text` in colour, if `stream` is a terminal that wants it.
pub fn paint(text: &str, colour: Colour, stream: &impl IsTerminal) -> String {
    if has_colour(stream) { format!("\x1b[1;{}m{text}\x1b[0m", colour as u8) } else { text.into() }
}

/// A verdict's name for standard output.
pub fn paint_verdict(name: &str, is_good: bool) -> String {
    paint(name, if is_good { Colour::Green } else { Colour::Red }, &io::stdout())
}

/// Writes text that is neither a result nor a message, such as a summary, to standard error.
fn print_aside(text: &str) {
    // With standard error gone there is nobody left to tell.
    _ = io::stderr().write_all(text.as_bytes());
}
