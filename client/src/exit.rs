//! Exit codes. The highest one that was raised wins.

use crate::{interrupt, output};
use puzzled_puzzles::Failure;
use std::sync::atomic::{AtomicI32, Ordering};

static HIGHEST: AtomicI32 = AtomicI32::new(0);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Verdict = 1,
    /// Bad usage, input or stored answers, a rejected token, a failed write, or too few boards.
    Bad = 2,
    Stopped = 3,
    Unavailable = 4,
    Interrupted = 130,
}

impl Exit {
    pub fn of(failure: &Failure) -> Self {
        if failure.code.is_bad_input() { Self::Bad } else { Self::Stopped }
    }

    /// Whether this code or a higher one has been raised.
    pub fn is_reached(self) -> bool {
        HIGHEST.load(Ordering::Relaxed) >= self as i32
    }

    pub fn raise(self) {
        HIGHEST.fetch_max(self as i32, Ordering::Relaxed);
    }
}

/// Why a command ends before its work is done.
#[derive(Clone, Debug)]
pub enum Fatal {
    Error(Exit, String),
    /// A closed pipe or Ctrl-C, which need no word.
    Quiet,
}

impl Fatal {
    pub fn report(self) {
        if let Self::Error(exit, message) = self {
            output::Message::error(exit, message).print();
        }
    }

    pub fn bad(message: impl Into<String>) -> Self {
        Self::Error(Exit::Bad, message.into())
    }
}

impl From<Failure> for Fatal {
    fn from(failure: Failure) -> Self {
        Self::Error(Exit::of(&failure), failure.message)
    }
}

pub type Outcome<T = ()> = Result<T, Fatal>;

/// Ends the process, without waiting for threads that may be blocked on input.
pub fn finish(outcome: Outcome) -> ! {
    outcome.unwrap_or_else(Fatal::report);
    if interrupt::is_pending() {
        Exit::Interrupted.raise();
    }
    std::process::exit(HIGHEST.load(Ordering::Relaxed))
}
