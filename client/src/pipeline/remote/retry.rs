//! Which of a daemon's faults are worth another try, and for how long.

use super::connect::root_cause;
use crate::exit::{Exit, Fatal, Outcome};
use std::error::Error;
use std::time::{Duration, Instant};
use tonic::{Code, Status};

const FIRST_PAUSE: Duration = Duration::from_millis(20);
const LONGEST_PAUSE: Duration = Duration::from_secs(1);

/// Counts the time since a daemon went away.
pub struct Retry<'a> {
    address: &'a str,
    patience: Duration,
    since: Option<Instant>,
    pause: Duration,
    has_answered: bool,
}

impl<'a> Retry<'a> {
    /// For the first call to a daemon, whose time counts from now.
    pub fn at_start(address: &'a str, patience: Duration) -> Self {
        Self { since: Some(Instant::now()), has_answered: false, ..Self::new(address, patience) }
    }

    pub fn new(address: &'a str, patience: Duration) -> Self {
        Self { address, patience, since: None, pause: FIRST_PAUSE, has_answered: true }
    }

    pub fn reset(&mut self) {
        *self = Self::new(self.address, self.patience);
    }

    /// Waits before the next try, or fails if trying again cannot help or has gone on too long.
    pub fn pause_after(&mut self, status: &Status) -> Outcome {
        let cause = status.source().map_or_else(|| status.message().to_owned(), root_cause);
        let daemon = format!("the daemon at {}", self.address);
        if let Some(refusal) = refusal(status.code(), &cause) {
            return Err(Fatal::bad(format!("{daemon} {refusal}: {cause}")));
        }
        let away = self.since.get_or_insert_with(Instant::now).elapsed();
        let Some(left) = self.patience.checked_sub(away) else {
            let may_want_tls = !(self.has_answered
                || cause.contains("refused")
                || self.address.starts_with("unix:"));
            let cause = match cause.split_once("with status: ") {
                Some((_, page)) => format!("its proxy says {page}"),
                None if may_want_tls => cause + " (if it uses TLS, give --ca or an https address)",
                None => cause,
            };
            let seconds = self.patience.as_secs_f64();
            return Err(Fatal::Error(
                Exit::Unavailable,
                format!("{daemon} is unavailable, after trying again for {seconds} s: {cause}"),
            ));
        };
        std::thread::sleep(self.pause.min(left));
        self.pause = (2 * self.pause).min(LONGEST_PAUSE);
        Ok(())
    }
}

/// What to say of a daemon that would only give the same reply again.
fn refusal(code: Code, cause: &str) -> Option<&'static str> {
    Some(match code {
        Code::Unauthenticated | Code::PermissionDenied => {
            "rejected the token (see --token-file and PUZZLE_TOKEN)"
        }
        Code::InvalidArgument | Code::Unimplemented => "refused the request",
        _ if cause.contains("CaUsedAsEndEntity") => {
            "is not trusted, since its certificate is an authority's (make one with CA:FALSE)"
        }
        _ if cause.contains("invalid peer certificate") => "is not trusted (see --ca)",
        _ if cause.contains("InvalidContentType") => "does not speak TLS",
        _ => return None,
    })
}
