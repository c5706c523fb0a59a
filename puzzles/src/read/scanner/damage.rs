//! What a scanner does at lines that are no board: which boards above share the error, and where
//! reading goes on.

use super::{Scanner, Starved, ensure_fed};
use crate::base::failure::Failure;
use crate::base::text::cursor::{Cursor, Line, Stop};
use crate::base::text::error::ReadError;
use crate::base::text::tokenised::Text;
use crate::read::blocks::repeats_shape;

/// Where a row can pass for a header, several boards in a row can be read by chance.
const MOST_CHANCE_BOARDS: usize = 3;

/// The lines of one error.
pub(super) struct Skip {
    /// `None` once it has been reported.
    error: Option<ReadError>,
    /// The first and last lines so far, as the file numbers them.
    first: u64,
    last: u64,
    spacing: u32,
    /// Reading may go on at a header from this line on. Otherwise it waits for the block's end.
    resumes_from: u64,
}

impl Scanner {
    /// How many boards above `pending` have no certain end, and where the first of them starts.
    pub(super) fn doubtful_boards<'a>(&self, pending: Cursor<'a>) -> (usize, Cursor<'a>) {
        let most = if self.judge.outline().has_distinct_headers { 1 } else { MOST_CHANCE_BOARDS };
        let most = most.min((self.instances() - self.first_doubtful) as usize);
        let (mut count, mut start) = (0, pending);
        while count < most {
            start.text.is_starved.set(false);
            if self.judge.is_certain_start(start) && ensure_fed(start.text).is_ok() {
                break;
            }
            count += 1;
            start = start.back_to(self.open.lines[self.open.lines.len() - count]);
        }
        (count, start)
    }

    /// Starts an error at `line`, where reading a board failed with `stop` at `end`.
    pub(super) fn begin_skipping<'a>(
        &mut self,
        line: Line<'a>,
        stop: Stop,
        end: Cursor<'a>,
    ) -> Result<Cursor<'a>, Starved> {
        let (judge, start) = (self.judge, line.start);
        let is_alone = line.below().is_none_or(|below| judge.is_boundary(below));
        let is_header = judge.is_header(line);
        let above = std::iter::successors(line.above(), |above| above.above())
            .take(start.gap_above() + 1)
            .last();
        // The board above may lack a row, and have taken this one's first line for it.
        let may_start_board =
            |above: Line| above.is_numbers() && (above.tokens.len() == 1 || judge.is_header(above));
        let may_be_its_row = above
            .is_some_and(|above| above.has_shape_of(line) || may_start_board(above))
            || is_alone && self.block_start + 1 == self.instances()
            || line.is_numbers() && !judge.outline().has_distinct_headers;
        let extra_row = end.peek().filter(|&next| {
            matches!(stop, Stop::Refused(_)) && repeats_shape(next) && !judge.is_header(next)
        });
        ensure_fed(start.text)?;

        let (shared, first) = if may_be_its_row { self.doubtful_boards(start) } else { (0, start) };
        let one_more = |line: Line, board: Cursor| {
            let board = board.file_line();
            let cause = format!(
                "the board on line {board} has too many rows, or the next one has a damaged header: this line is one more"
            );
            line.start.error(Failure::invalid(cause))
        };
        let mut error = match (stop, extra_row) {
            _ if shared > 0 => {
                one_more(line, start.back_to(self.open.lines[self.open.lines.len() - 1]))
            }
            (_, Some(row)) => one_more(row, start),
            (Stop::Malformed(error) | Stop::Refused(error), _) => *error,
            (Stop::NoHeader, _) => start.error(Failure::invalid(format!(
                "no board starts here; a board is {}",
                judge.outline().description
            ))),
        };
        if is_alone && line.tokens.len() == 1 && self.instances() > 0 {
            error.failure.message += "; if the number is an answer, write `ans: ` before it";
        } else if self.instances() == 0 {
            let is_quoted = start.written().iter().any(|byte| b"\"'`".contains(byte));
            error.failure.message += self.skipped.advice(is_quoted);
        }
        let resumes_from = match shared {
            _ if !judge.outline().has_distinct_headers => u64::MAX,
            // One stray line is no board, so the error takes the place of the board below it.
            0 if !is_header => start.line + u64::from(start.spacing) + 2,
            // These lines may be a second board, which would put every later answer in the wrong place.
            1.. if !is_alone => u64::MAX,
            _ => start.line,
        };
        self.take_back(shared);
        self.flush(start.text);
        let (first, last, spacing) = (first.file_line(), start.file_line(), start.spacing);
        self.skip = Some(Skip { error: Some(error), first, last, spacing, resumes_from });
        self.text_end = start.line + 1;
        Ok(line.after())
    }

    /// Passes one more line of the error, or ends the error before it.
    pub(super) fn skip_line<'a>(&mut self, line: Line<'a>) -> Result<Cursor<'a>, Starved> {
        let (judge, start) = (self.judge, line.start);
        let Some(skip) = &mut self.skip else { return Ok(start) };
        let has_ended = start.line - self.text_end > skip.spacing.into()
            || (start.line >= skip.resumes_from || !judge.is_data(line)) && judge.is_boundary(line);
        let may_pass_board = !has_ended
            && (skip.resumes_from..u64::MAX).contains(&start.line)
            && judge.starts_valid_board(line);
        ensure_fed(start.text)?;
        if may_pass_board {
            // Every later answer would be in the wrong place if this is a board.
            skip.resumes_from = u64::MAX;
        }
        if has_ended {
            self.end_skipping(start.text);
            return Ok(start);
        }
        if skip.error.is_none() && skip.first > skip.last {
            skip.first = start.file_line();
        }
        (skip.last, self.text_end) = (start.file_line(), start.line + 1);
        Ok(line.after())
    }

    pub(super) fn end_skipping(&mut self, text: &Text) {
        let Some(Skip { error, first, last, .. }) = self.skip.take() else { return };
        let unread = match first < last {
            true => format!("lines {first} to {last} went unread"),
            false => format!("line {first} went unread"),
        };
        match error {
            Some(mut error) => {
                if first < last {
                    error.failure.message += &format!(" ({unread})");
                }
                self.refuse(text, first, error);
            }
            None if first <= last => self.fault(text, first, unread),
            None => {}
        }
        (self.instance_end, self.block_start) = (self.text_end, self.instances());
    }

    /// Reports the error before its last line is known. Any further lines get a message of their own.
    pub(super) fn report_skip_early(&mut self, text: &Text) {
        if let Some(skip) = &mut self.skip
            && let Some(error) = skip.error.take()
        {
            let first = std::mem::replace(&mut skip.first, skip.last + 1);
            self.refuse(text, first, error);
        }
    }
}
