//! Ctrl-C and Ctrl-Break.

use crate::exit::Exit;
use std::io;
use std::sync::OnceLock;

/// A request to end.
#[derive(Clone, Copy)]
pub struct Signal;

static RECEIVED: OnceLock<Signal> = OnceLock::new();

pub fn received() -> Option<Signal> {
    RECEIVED.get().copied()
}

/// Calls `on_signal` for Ctrl-C, Ctrl-Break and the closing of the console.
pub fn listen(on_signal: fn(Signal)) -> io::Result<()> {
    ctrlc::set_handler(move || on_signal(*RECEIVED.get_or_init(|| Signal)))
        .map_err(io::Error::other)
}

/// Nothing to do: however this process ends, its job objects end the programs.
pub fn include_termination() -> io::Result<()> {
    Ok(())
}

/// Nothing to do: Windows has no Ctrl-Z.
pub fn include_suspension() -> io::Result<()> {
    Ok(())
}

/// Nothing to do: the console tells the calling shell itself.
pub fn pass_on(_: Signal) {}

pub fn exit_now(_: Signal) -> ! {
    std::process::exit(Exit::Interrupted as i32)
}
