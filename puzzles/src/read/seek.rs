//! Finds the next instance after one whose end is unknown.

use super::slips::{ends_with_two_numbers, is_likely_slip};
use crate::base::failure::FailureCode;
use crate::base::text::error::ReadError;
use crate::base::text::lines::{Halt, Line, Lines, NeedMore, fatal};
use crate::spec::parse::{Class, Likeness, Parse, reads};

/// The most bytes to pass in search of an instance.
const LONGEST_SEEK: usize = 256 << 20;
/// A line counts as at least this long, so that an endless run of short ones also ends quickly.
const LINE_COST: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Seek {
    /// The lines that the broken instance still has a claim to.
    rows_left: usize,
    /// Whether a header gave that number, so that its end means something.
    has_promise: bool,
    /// The first line that was passed although nothing had a claim to it.
    unread_from: Option<u64>,
    is_after_note: bool,
    bytes: usize,
}

impl Seek {
    pub(super) fn new(rows: Option<usize>) -> Self {
        Self {
            rows_left: rows.unwrap_or(0),
            has_promise: rows.is_some(),
            unread_from: None,
            is_after_note: false,
            bytes: 0,
        }
    }

    /// Passes one line, or ends the search and says what went unread.
    pub(super) fn step<P: Parse>(
        search: &mut Option<Self>,
        layout: P::Layout,
        lines: &mut Lines,
    ) -> Result<Option<ReadError>, Halt> {
        let (Some(seek), start) = (search.as_mut(), *lines) else { return Ok(None) };
        let Some(line) = lines.next()? else {
            return Ok(search.take().and_then(|seek| seek.unread("on")));
        };
        let is_after_gap = seek.is_after_note || line.number > start.number();
        let is_at_promised_end =
            seek.has_promise && seek.rows_left == 0 && seek.unread_from.is_none();
        let starts_here = match P::likeness(layout, line, *lines)? {
            Likeness::No => false,
            Likeness::LikeRows { is_usual: true } if is_at_promised_end => true,
            Likeness::LikeRows { .. } => {
                (is_after_gap || is_at_promised_end)
                    && (reads::<P>(layout, line, *lines)? || is_count::<P>(layout, line, *lines)?)
            }
            Likeness::Likely => {
                is_after_gap || seek.rows_left == 0 || reads::<P>(layout, line, *lines)?
            }
            Likeness::Certain => true,
        };
        if starts_here {
            *lines = start;
            return Ok(search
                .take()
                .and_then(|seek| seek.unread(&format!("until line {}", line.number))));
        }
        seek.bytes += (lines.place.offset - start.place.offset).max(LINE_COST);
        if seek.bytes > LONGEST_SEEK {
            let cause = "no instance starts in a long way after the last error".into();
            return Err(fatal(line.number, FailureCode::TooLarge, cause));
        }
        // A mistyped row is no note, and still counts as a row.
        let is_slip = is_likely_slip(line) || (seek.rows_left > 0 && ends_with_two_numbers(line));
        seek.is_after_note = P::classify(layout, line) == Class::Note && !is_slip;
        if !seek.is_after_note {
            match seek.rows_left.checked_sub(1) {
                Some(left) => seek.rows_left = left,
                None => _ = seek.unread_from.get_or_insert(line.number),
            }
        }
        Ok(None)
    }

    fn unread(self, until: &str) -> Option<ReadError> {
        self.unread_from.map(|line| {
            let message = format!(
                "nothing was read from line {line} {until}: no instance starts there for certain"
            );
            ReadError::on_line(line, message)
        })
    }
}

/// Whether `line` is a lone number above a valid instance.
fn is_count<P: Parse>(layout: P::Layout, line: Line, mut rest: Lines) -> Result<bool, NeedMore> {
    let next = if line.numbers::<1>().is_some() { rest.look()? } else { None };
    next.filter(|next| next.numbers::<1>().is_some())
        .map_or(Ok(false), |next| reads::<P>(layout, next, rest))
}
