//! What the reader says about text that it cannot take.

use super::encoding::decode;
use crate::base::failure::{Failure, FailureCode};
use crate::base::vector::tokens::UNNUMBERED;
use std::fmt;

/// A fault in a text, and where it is. It displays as its cause alone.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ReadError {
    /// The kind of fault and its cause.
    pub failure: Failure,
    /// The line at fault, counted from 1, if there is one.
    pub line: Option<u64>,
    /// The start of that line, safe to print.
    pub excerpt: Option<String>,
}

impl ReadError {
    pub(crate) fn general(message: impl Into<String>) -> Self {
        Self { failure: Failure::new(FailureCode::Invalid, message), line: None, excerpt: None }
    }

    pub(crate) fn on_line(line: u64, message: String) -> Self {
        Self { line: Some(line), ..Self::general(message) }
    }

    /// An error after which nothing more is read.
    pub(crate) fn last(line: u64, code: FailureCode, cause: &str) -> Self {
        let failure = Failure::new(code, format!("{cause}; nothing was read from line {line} on"));
        Self { failure, line: Some(line), excerpt: None }
    }
}

impl fmt::Display for ReadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.failure.fmt(f)
    }
}

impl std::error::Error for ReadError {}

impl From<ReadError> for Failure {
    /// Folds the line and its excerpt into the message.
    fn from(error: ReadError) -> Self {
        let place = error.line.map_or(String::new(), |line| format!("line {line}: "));
        let shown = error.excerpt.map_or(String::new(), |text| format!(" (in `{text}`)"));
        Self::new(error.failure.code, format!("{place}{}{shown}", error.failure))
    }
}

/// The start of a user's text, with nothing in it that could steer a terminal.
pub(crate) fn excerpt(bytes: &[u8]) -> String {
    const LONGEST: usize = 72;
    let text = decode(&bytes[..bytes.len().min(8 * LONGEST)]);
    let mut shown = String::new();
    for (index, symbol) in text.trim_end_matches(char::from(UNNUMBERED)).trim().chars().enumerate()
    {
        match symbol {
            _ if index == LONGEST => return shown + "...",
            '\t' => shown.push(' '),
            _ if symbol.is_control() => shown.extend(symbol.escape_default()),
            _ => shown.push(symbol),
        }
    }
    shown
}
