//! Recovery after an error: passes the lines of a broken instance, until the next one starts.
//!
//! ```text
//! 3          the header promises three more lines
//! 1 1 1      passed
//! 1 1        passed; this is the row that the error names
//! 1 1 -1     passed, which uses up the promise
//! 2          the next instance, by `boundary::starts_here`
//! ```
//!
//! If a line is passed that may belong to a further instance, a second error says so. No board is
//! ever lost in silence.

use super::boundary::{self, Position, Remainder};
use crate::base::failure::FailureCode;
use crate::base::text::error::ReadError;
use crate::base::text::lines::{Lines, ParseStop, fatal};
use crate::spec::parse::Parse;

/// The most bytes to pass in search of an instance.
const LONGEST_SEARCH: usize = 256 << 20;
/// A line counts as at least this long, so that an endless run of short ones also ends quickly.
const LINE_COST: usize = 128;

#[derive(Clone, Copy)]
pub(super) struct Resync {
    remainder: Remainder,
    /// The first line that was passed although it may not belong to the broken instance.
    unread_from: Option<u64>,
    is_after_note: bool,
    bytes: usize,
}

pub(super) enum Progress {
    Passed,
    /// The cursor is past the broken instance. The error says which lines went unread, if any did.
    Done(Option<ReadError>),
}

impl Resync {
    pub(super) fn new(remainder: Remainder) -> Self {
        Self { remainder, unread_from: None, is_after_note: false, bytes: 0 }
    }

    /// Passes one line, or ends the search.
    pub(super) fn step<P: Parse>(
        &mut self,
        layout: P::Layout,
        lines: &mut Lines,
    ) -> Result<Progress, ParseStop> {
        let start = *lines;
        let Some(line) = lines.next()? else { return Ok(self.done("on")) };
        let position = Position {
            is_after_gap: self.is_after_note || line.follows_blank,
            is_inside: self
                .remainder
                .lines_left
                .map_or(line.number < self.remainder.parsed_until, |left| left > 0),
            is_at_end: self.remainder.lines_left == Some(0),
            is_misfit: self.remainder.lines_left.is_some()
                && line.number + 1 == self.remainder.parsed_until,
        };
        // A mistyped row is no note, and still counts as a row.
        let is_row = !boundary::is_note::<P>(layout, line);
        let is_parted =
            self.is_after_note || (line.follows_blank && !self.remainder.is_double_spaced);
        // Once the promise is used up, a gap ends the broken instance, whatever comes next.
        let is_over = position.is_at_end && (is_parted || !is_row);
        if is_over || boundary::starts_here::<P>(layout, line, *lines, position)? {
            *lines = start;
            return Ok(self.done(&format!("until line {}", line.number)));
        }
        self.bytes += (lines.offset - start.offset).max(LINE_COST);
        if self.bytes > LONGEST_SEARCH {
            let cause = "no instance starts in a long way after the last error";
            return Err(fatal(line.number, FailureCode::TooLarge, cause));
        }
        self.is_after_note = !is_row;
        if is_row {
            // A row that was not promised may be the start of a second broken instance.
            if !position.is_inside && (is_parted || P::header(layout, line, *lines)?.is_some()) {
                self.unread_from.get_or_insert(line.number);
            }
            self.remainder.lines_left =
                self.remainder.lines_left.and_then(|left| left.checked_sub(1));
        }
        Ok(Progress::Passed)
    }

    fn done(&self, until: &str) -> Progress {
        Progress::Done(self.unread_from.map(|line| {
            let message = format!(
                "nothing was read from line {line} {until}: no instance starts there for certain"
            );
            ReadError::on_line(line, message)
        }))
    }
}
