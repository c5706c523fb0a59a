//! A cursor over the lines of the text at hand. Copy it to look ahead.

use super::error::{ReadError, excerpt};
use super::fields::{Fields, number, skip_separators};
use crate::base::failure::{Failure, FailureCode};

/// The longest line: room for the largest monkey board on one.
const LONGEST_LINE: usize = 48 << 20;
/// The most blank lines and notes in a row, in bytes.
pub(crate) const LONGEST_GAP: usize = 4 << 20;
/// Ends a line without counting one. It stands where a line of the file holds several lines of a
/// board, as a string with `\n` in it does, so that messages keep the file's line numbers.
pub(crate) const UNNUMBERED_BREAK: &[u8] = b"\r\x1E";

/// What comes after the text at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// More is on its way.
    Open,
    /// More may come, but the source has paused.
    Stalled,
    Closed,
}

/// The text at hand is too short to decide. Nothing was changed; try again with more.
pub(crate) struct NeedMore;

/// Why a parser returned no board.
pub(crate) enum ParseStop {
    NeedMore,
    /// The lines do not have the shape that the header calls for.
    Malformed(Box<ReadError>),
    /// All the lines of the instance were read, but it breaks a rule of the puzzle.
    Refused(Box<ReadError>),
    /// The text is binary data or past a limit, so nothing more of it can be read.
    Fatal(Box<ReadError>),
}

impl From<NeedMore> for ParseStop {
    fn from(_: NeedMore) -> Self {
        Self::NeedMore
    }
}

/// A line that is not blank, without its end.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) number: u64,
    pub(crate) follows_blank: bool,
}

impl<'a> Line<'a> {
    /// A line whose place does not matter.
    pub(crate) fn of(text: &'a [u8]) -> Self {
        Self { text, number: 0, follows_blank: false }
    }

    pub(crate) fn fields(self) -> Fields<'a> {
        Fields(self.text)
    }

    pub(crate) fn is_numbers(self) -> bool {
        self.fields().all(|field| number(field).is_some())
    }

    /// Whether the line is numbers, perhaps with a comment after them. It is then no note.
    pub(crate) fn is_meant_as_numbers(self) -> bool {
        let mut fields = self.fields().enumerate().skip_while(|(_, field)| number(field).is_some());
        fields
            .next()
            .is_none_or(|(index, field)| index > 0 && (field == b"#" || field.starts_with(b"//")))
    }

    /// The line's numbers, if it is exactly `N` of them.
    pub(crate) fn numbers<const N: usize>(self) -> Option<[i64; N]> {
        let (numbers, mut rest) = self.leading_numbers()?;
        rest.next().is_none().then_some(numbers)
    }

    /// The `N` numbers that the line starts with, and the fields after them.
    pub(crate) fn leading_numbers<const N: usize>(self) -> Option<([i64; N], Fields<'a>)> {
        let mut numbers = [0; N];
        let mut fields = self.fields();
        for slot in &mut numbers {
            *slot = number(fields.next()?)?;
        }
        Some((numbers, fields))
    }

    pub(crate) fn error(self, failure: Failure) -> ReadError {
        ReadError { failure, line: Some(self.number), excerpt: Some(excerpt(self.text)) }
    }

    pub(crate) fn malformed(self, cause: impl Into<String>) -> ParseStop {
        ParseStop::Malformed(Box::new(self.error(Failure::invalid(cause))))
    }

    pub(crate) fn refused(self, failure: Failure) -> ParseStop {
        ParseStop::Refused(Box::new(self.error(failure)))
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Lines<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) offset: usize,
    /// The number of the line that `offset` is in.
    pub(crate) number: u64,
    pub(crate) end: End,
    /// How many blank lines this cursor has passed.
    pub(crate) blanks: u64,
    stops_at_blank: bool,
}

impl<'a> Lines<'a> {
    /// A cursor at the start of `text`, whose first line has this number.
    pub(crate) fn new(text: &'a [u8], number: u64, end: End) -> Self {
        Self { text, offset: 0, number, end, blanks: 0, stops_at_blank: false }
    }

    /// A copy for which the text ends at the next blank line.
    pub(crate) fn until_blank(self) -> Self {
        Self { stops_at_blank: true, ..self }
    }

    /// The next line that is not blank.
    pub(crate) fn next(&mut self) -> Result<Option<Line<'a>>, ParseStop> {
        let start = *self;
        loop {
            let rest = &self.text[self.offset..];
            if rest.is_empty() && self.end == End::Closed {
                return Ok(None);
            }
            let searched = &rest[..rest.len().min(LONGEST_LINE)];
            let length = memchr::memchr3(b'\n', b'\r', 0, searched).unwrap_or(searched.len());
            let follows_blank = self.blanks > start.blanks;
            let line = Line { text: &rest[..length], number: self.number, follows_blank };
            let is_blank = skip_separators(line.text).is_empty();
            if is_blank && self.offset + length - start.offset > LONGEST_GAP {
                return Err(gap_too_long(start.number));
            }
            let (end_length, new_lines) = match &rest[length..] {
                _ if length == LONGEST_LINE => {
                    let cause = format!("the line is longer than {} MiB", LONGEST_LINE >> 20);
                    return Err(fatal(line.number, FailureCode::TooLarge, &cause));
                }
                [0, ..] => {
                    let cause = "this is binary data, not text: it holds a NUL byte";
                    return Err(fatal(line.number, FailureCode::Invalid, cause));
                }
                [] | [b'\r'] => return Err(ParseStop::NeedMore),
                [b'\r', b'\n', ..] => (2, 1),
                end if end.starts_with(UNNUMBERED_BREAK) => (UNNUMBERED_BREAK.len(), 0),
                _ => (1, 1),
            };
            if is_blank && self.stops_at_blank {
                return Ok(None);
            }
            self.offset += length + end_length;
            self.number += new_lines;
            if !is_blank {
                return Ok(Some(line));
            }
            self.blanks += 1;
        }
    }

    /// The next line, for looking ahead: a fatal error is left for the caller that gets there.
    pub(crate) fn look(&mut self) -> Result<Option<Line<'a>>, NeedMore> {
        match self.next() {
            Ok(line) => Ok(line),
            Err(ParseStop::NeedMore) => Err(NeedMore),
            Err(_) => Ok(None),
        }
    }

    /// The same, without moving.
    pub(crate) fn peek(mut self) -> Result<Option<Line<'a>>, NeedMore> {
        self.look()
    }

    /// Whether fewer than `bytes` are at hand and more are on their way.
    pub(crate) fn lacks(&self, bytes: usize) -> bool {
        self.end == End::Open && self.text.len() - self.offset < bytes
    }

    /// The outcome of a look ahead, or `fallback` if it would wait for a source that has paused.
    pub(crate) fn unless_stalled<T>(
        &self,
        outcome: Result<T, NeedMore>,
        fallback: T,
    ) -> Result<T, NeedMore> {
        if self.end == End::Stalled { Ok(outcome.unwrap_or(fallback)) } else { outcome }
    }
}

pub(crate) fn gap_too_long(line: u64) -> ParseStop {
    let cause =
        format!("there are more than {} MiB of blank lines and notes in a row", LONGEST_GAP >> 20);
    fatal(line, FailureCode::TooLarge, &cause)
}

pub(crate) fn fatal(line: u64, code: FailureCode, cause: &str) -> ParseStop {
    ParseStop::Fatal(Box::new(ReadError::last(line, code, cause)))
}
