//! Exit codes. The highest one that was raised wins.

use puzzled_puzzles::Failure;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Verdict = 1,
    /// Bad usage, input or stored answers, a rejected token, a failed write, or too few boards.
    Bad = 2,
    Stopped = 3,
    #[cfg_attr(not(feature = "grpc"), expect(dead_code, reason = "no daemon is called"))]
    Unavailable = 4,
    Interrupted = 130,
}

impl Exit {
    pub fn of(failure: &Failure) -> Self {
        if failure.code.is_bad_input() { Self::Bad } else { Self::Stopped }
    }
}

/// Why a command ends before its work is done.
#[derive(Clone, Debug)]
pub enum Fatal {
    Error(Exit, String),
    /// Nobody reads standard output any more.
    ClosedPipe,
    /// Ctrl-C, which needs no word.
    Quiet,
}

impl Fatal {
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
