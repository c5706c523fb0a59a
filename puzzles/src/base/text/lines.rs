//! A cursor over the lines of the text at hand. Copy it to look ahead.

use super::error::{ReadError, excerpt};
use super::fields::{Fields, number, skip_separators};
use crate::base::failure::{Failure, FailureCode};

/// The longest line: room for the largest monkey board on one.
const LONGEST_LINE: usize = 48 << 20;
/// The most blank lines and notes in a row, in bytes.
pub(crate) const LONGEST_GAP: usize = 4 << 20;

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

pub(crate) enum Halt {
    NeedMore,
    Bad(Box<ReadError>, Resume),
}

impl From<NeedMore> for Halt {
    fn from(_: NeedMore) -> Self {
        Self::NeedMore
    }
}

/// Where reading goes on after a fault.
#[derive(Clone, Copy)]
pub(crate) enum Resume {
    /// At the cursor: the instance had the right shape, so its end is known.
    Here,
    /// Somewhere after the header that ends at `from` and promises `rows` lines, if
    /// that is known.
    Seek {
        from: Place,
        rows: Option<usize>,
    },
    Never,
}

#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub(crate) offset: usize,
    /// The number of the line that `offset` is in.
    pub(crate) line: u64,
}

/// A line that is not blank, without its end.
#[derive(Clone, Copy)]
pub(crate) struct Line<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) number: u64,
}

impl<'a> Line<'a> {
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
        self.leading_numbers()
            .and_then(|(numbers, mut rest)| rest.next().is_none().then_some(numbers))
    }

    /// The `N` numbers that the line starts with, and the fields after them.
    pub(crate) fn leading_numbers<const N: usize>(self) -> Option<([i64; N], Fields<'a>)> {
        let (mut numbers, mut fields) = ([0; N], self.fields());
        for slot in &mut numbers {
            *slot = number(fields.next()?)?;
        }
        Some((numbers, fields))
    }

    pub(crate) fn error(self, failure: Failure) -> ReadError {
        ReadError { failure, line: Some(self.number), excerpt: Some(excerpt(self.text)) }
    }

    pub(crate) fn halt(self, failure: Failure, resume: Resume) -> Halt {
        Halt::Bad(Box::new(self.error(failure)), resume)
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Lines<'a> {
    pub(crate) text: &'a [u8],
    pub(crate) place: Place,
    pub(crate) end: End,
    /// The number of the last blank line that this cursor passed, or 0.
    pub(crate) last_blank: u64,
}

impl<'a> Lines<'a> {
    /// The next line that is not blank. A fault here is one that ends all reading.
    pub(crate) fn next(&mut self) -> Result<Option<Line<'a>>, Halt> {
        let start = self.place;
        loop {
            let rest = &self.text[self.place.offset..];
            if rest.is_empty() && self.end == End::Closed {
                return Ok(None);
            }
            let searched = &rest[..rest.len().min(LONGEST_LINE)];
            let length = memchr::memchr3(b'\n', b'\r', 0, searched).unwrap_or(searched.len());
            let line = Line { text: &rest[..length], number: self.place.line };
            let is_blank = skip_separators(line.text).is_empty();
            if is_blank && self.place.offset + length - start.offset > LONGEST_GAP {
                return Err(fatal(start.line, FailureCode::TooLarge, too_long_a_gap()));
            }
            self.place.offset += match rest[length..] {
                _ if length == LONGEST_LINE => {
                    let message = format!("the line is longer than {} MiB", LONGEST_LINE >> 20);
                    return Err(fatal(line.number, FailureCode::TooLarge, message));
                }
                [0, ..] => {
                    let message = "this is binary data, not text: it holds a NUL byte".into();
                    return Err(fatal(line.number, FailureCode::Invalid, message));
                }
                [] | [b'\r'] => return Err(Halt::NeedMore),
                [b'\r', b'\n', ..] => length + 2,
                _ => length + 1,
            };
            self.place.line += 1;
            if !is_blank {
                return Ok(Some(line));
            }
            self.last_blank = line.number;
        }
    }

    /// The next line for one who only looks ahead: a fault is left for whoever gets there.
    pub(crate) fn look(&mut self) -> Result<Option<Line<'a>>, NeedMore> {
        match self.next() {
            Ok(line) => Ok(line),
            Err(Halt::NeedMore) => Err(NeedMore),
            Err(Halt::Bad(..)) => Ok(None),
        }
    }

    /// The same, without moving.
    pub(crate) fn peek(mut self) -> Result<Option<Line<'a>>, NeedMore> {
        self.look()
    }

    /// The number of the line that comes next, blank or not.
    pub(crate) fn number(&self) -> u64 {
        self.place.line
    }

    /// Whether fewer than `bytes` are at hand and more are on their way.
    pub(crate) fn lacks(&self, bytes: usize) -> bool {
        self.end == End::Open && self.text.len() - self.place.offset < bytes
    }

    /// Settles for `fallback` instead of waiting on a source that has paused.
    pub(crate) fn unless_stalled<T>(&self, more: NeedMore, fallback: T) -> Result<T, NeedMore> {
        if self.end == End::Stalled { Ok(fallback) } else { Err(more) }
    }

    /// How to go on when every line up to the next header belongs to the faulty instance.
    pub(crate) fn resume_at_header(&self) -> Resume {
        self.resume_past(usize::MAX)
    }

    /// How to go on after a fault in an instance that has a claim to the next `rows` lines.
    pub(crate) fn resume_past(&self, rows: usize) -> Resume {
        Resume::Seek { from: self.place, rows: Some(rows) }
    }

    /// How to go on when no line from here on is known to belong to the faulty instance.
    pub(crate) fn resume_unsure(&self) -> Resume {
        Resume::Seek { from: self.place, rows: None }
    }
}

pub(crate) fn too_long_a_gap() -> String {
    format!("there are more than {} MiB of blank lines and notes in a row", LONGEST_GAP >> 20)
}

/// An error after which nothing more is read.
pub(crate) fn last_error(line: u64, code: FailureCode, cause: String) -> ReadError {
    let failure = Failure::new(code, format!("{cause}; nothing was read from line {line} on"));
    ReadError { failure, line: Some(line), excerpt: None }
}

pub(crate) fn fatal(line: u64, code: FailureCode, cause: String) -> Halt {
    Halt::Bad(Box::new(last_error(line, code, cause)), Resume::Never)
}
