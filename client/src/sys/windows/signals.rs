//! Ctrl-C and Ctrl-Break.

use crate::exit::Exit;
use std::io;
use std::sync::OnceLock;

static RECEIVED: OnceLock<()> = OnceLock::new();

pub fn is_pending() -> bool {
    RECEIVED.get().is_some()
}

/// Calls `on_signal` for Ctrl-C, Ctrl-Break and the closing of the console.
pub fn listen(on_signal: fn()) -> io::Result<()> {
    let handler = move || {
        _ = RECEIVED.set(());
        on_signal();
    };
    ctrlc::set_handler(handler).map_err(io::Error::other)
}

/// Nothing to do: however this process ends, its job objects end the programs.
pub fn include_termination() -> io::Result<()> {
    Ok(())
}

/// Nothing to do: the console tells the calling shell itself.
pub fn pass_on() {}

pub fn exit_now() -> ! {
    std::process::exit(Exit::Interrupted as i32)
}
