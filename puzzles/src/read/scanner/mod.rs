//! Goes through a text once, and makes each line part of one board, one answer, one error or a note.
//!
//! Each step looks ahead as far as it needs, and changes nothing until it knows that it did not look
//! past the text at hand. So the items do not depend on how the text was cut up.

mod damage;
mod notes;
mod run;

use super::item::Item;
use super::output::Output;
use super::strict::{self, check_board};
use crate::base::failure::{Failure, FailureCode};
use crate::base::text::cursor::{Cursor, Line, Stop};
use crate::base::text::error::ReadError;
use crate::base::text::tokenised::{End, Text};
use crate::base::vector::Kernels;
use crate::registry::batch::Batch;
use crate::registry::instance::Instance;
use crate::registry::judge::Judge;
use damage::Skip;

const MOST_LINES_WITHOUT_INSTANCE: u64 = 2_000_000;

/// A step looked past the text at hand.
struct Starved;

fn ensure_fed(text: &Text) -> Result<(), Starved> {
    if text.is_starved.take() { Err(Starved) } else { Ok(()) }
}

#[derive(Clone, Copy)]
pub(super) struct Count {
    line: u64,
    cases: u64,
}

pub(super) struct Scanner {
    pub(super) judge: Judge,
    pub(super) kernels: Kernels,
    pub(super) is_strict: bool,
    /// Whether to stop before anything but a valid board.
    pub(super) takes_only_boards: bool,
    pub(super) output: Output,
    /// The boards since the last item, which can still be taken back from `first_doubtful` on.
    open: Batch,
    first_doubtful: u64,
    /// The first instance of the current block.
    block_start: u64,
    /// The instances that are in the output. After a pause, the last few are read again.
    reported: u64,
    /// The damaged board whose rest is being passed.
    skip: Option<Skip>,
    pub(super) count: Option<Count>,
    /// The number of instances after which a case count may stand.
    count_due: u64,
    /// The line after the last instance, and the one after the last line that was not blank.
    instance_end: u64,
    text_end: u64,
    /// No board that starts before this line may go on past a blank one, since that has been tried.
    crossed_to: u64,
    skipped: notes::Skipped,
    exact: Vec<u8>,
}

impl Scanner {
    pub(super) fn new(judge: Judge) -> Self {
        Self {
            judge,
            kernels: Kernels::default(),
            is_strict: false,
            takes_only_boards: false,
            output: Output::default(),
            open: Batch::empty(judge, 0),
            first_doubtful: 0,
            block_start: 0,
            reported: 0,
            skip: None,
            count: None,
            count_due: 0,
            instance_end: 1,
            text_end: 1,
            crossed_to: 0,
            skipped: notes::Skipped::default(),
            exact: Vec::new(),
        }
    }

    /// A scanner of the boards that follow some board in the middle of the same text.
    pub(super) fn ahead(&self) -> Self {
        let Self { judge, kernels, is_strict, count, .. } = *self;
        Self {
            kernels,
            is_strict,
            count,
            takes_only_boards: true,
            count_due: u64::MAX,
            ..Self::new(judge)
        }
    }

    /// Takes over the boards that `ahead` found from `line` on, unless a note or a case count may bear on them.
    pub(super) fn adopt(&mut self, mut ahead: Self, line: u64, file_line: u64) -> bool {
        let first = self.instances();
        let meets_count = (first..first + ahead.instances()).contains(&self.count_due);
        let has_blank_line = self.is_strict && self.text_end != line;
        if meets_count || has_blank_line || self.skip.is_some() || self.reported > first {
            return false;
        }
        while let Some(Item::Boards(mut batch)) = ahead.output.pop() {
            batch.first_index += first;
            batch.line_offset += file_line - 1;
            self.output.push(Item::Boards(batch));
        }
        self.open.first_index += ahead.instances();
        self.reported = self.instances();
        self.block_start =
            if ahead.block_start > 0 { first + ahead.block_start } else { self.block_start };
        self.instance_end = line + ahead.instance_end - 1;
        self.text_end = self.instance_end;
        true
    }

    pub(super) fn instances(&self) -> u64 {
        self.open.first_index + self.open.lines.len() as u64
    }

    /// Reads `text` up to the token at `stop`. Returns where to go on, and whether `stop` was reached.
    /// `failure` is why nothing can be read after the text.
    pub(super) fn scan<'a>(
        &mut self,
        text: &'a Text,
        stop: usize,
        failure: Option<&Failure>,
    ) -> (Cursor<'a>, bool) {
        let mut cursor = Cursor::new(text);
        self.first_doubtful = self.instances();
        let is_last = text.end != End::Open || failure.is_some();
        loop {
            if self.skip.is_none() {
                with_puzzle!(self.judge.kind, P => self.read_boards::<P>(&mut cursor, stop));
            }
            cursor.skip_blank_lines();
            text.is_starved.set(false);
            if self.takes_only_boards {
                return self.stop_at(cursor, stop, is_last);
            } else if cursor.line - self.instance_end > MOST_LINES_WITHOUT_INSTANCE {
                let cause = "two million lines in a row hold no instance";
                self.give_up(text, text.file_line(self.instance_end), FailureCode::TooLarge, cause);
                return (cursor, false);
            } else if cursor.is_at_end() && text.end == End::Closed {
                self.finish(cursor);
                return (cursor, true);
            } else if cursor.position() >= stop && cursor.starts_line() {
                return self.stop_at(cursor, stop, is_last);
            }
            let Some(Ok(next)) = cursor.next_filled().map(|line| self.step(line)) else { break };
            cursor = next;
        }
        let Some(failure) = failure else { return (self.suspend(cursor), false) };
        self.give_up(text, cursor.file_line(), failure.code, &failure.message);
        (cursor, true)
    }

    /// Ends a scan at `cursor`, and tells whether more text would change nothing about stopping there.
    fn stop_at<'a>(
        &mut self,
        cursor: Cursor<'a>,
        stop: usize,
        is_last: bool,
    ) -> (Cursor<'a>, bool) {
        if !is_last && self.judge.is_certain_start(cursor) && cursor.position() < stop {
            _ = self.judge.attempt(cursor.for_board());
        }
        let has_stopped = ensure_fed(cursor.text).is_ok();
        (self.suspend(cursor), has_stopped)
    }

    #[inline(always)]
    fn begin_cases(&mut self, index: u64, line: u64, cases: i64) {
        let count = Count { line, cases: cases as u64 };
        (self.first_doubtful, self.block_start) = (index, index);
        (self.count, self.count_due) = (Some(count), index + count.cases);
    }

    fn end_cases(&mut self, text: &Text) {
        if let Some(Count { line, cases }) =
            self.count.filter(|_| self.instances() != self.count_due)
        {
            let found = self.instances() + cases - self.count_due;
            let cause = format!("the case count says {cases}, but the input holds {found}");
            self.fault(text, line, cause);
        }
    }

    /// Takes whatever starts on `line`, and returns the place after it.
    fn step<'a>(&mut self, line: Line<'a>) -> Result<Cursor<'a>, Starved> {
        if self.skip.is_some() {
            return self.skip_line(line);
        }
        let (judge, start) = (self.judge, line.start);
        if !start.starts_line() || !judge.is_data(line) || judge.is_rule(line) {
            return self.take_note(line);
        }
        if let Some([cases @ 1..=i64::MAX]) = start.numbers()
            && (self.instances() == self.count_due
                || self.count.is_some() && self.instances() > self.count_due)
            && judge.is_count(line)
        {
            ensure_fed(start.text)?;
            self.end_cases(start.text);
            if self.is_strict
                && let Err(error) = strict::check_count(judge, start, cases as u64)
            {
                self.report(start.text, Item::Fault(error));
            }
            self.begin_cases(self.instances(), start.file_line(), cases);
            return Ok(self.pass(line.after()));
        }
        if self.is_bare_answer(line) {
            return self.take_note(line);
        }
        self.take_board(line)
    }

    fn take_board<'a>(&mut self, line: Line<'a>) -> Result<Cursor<'a>, Starved> {
        let (judge, start) = (self.judge, line.start);
        let (mut outcome, mut end) = judge.attempt(start);
        let mut crossed_to = self.crossed_to;
        if matches!(outcome, Err(Stop::Malformed(_)))
            && start.line >= crossed_to
            && let Some((across, far_end)) = judge.attempt_across(start, end)
        {
            crossed_to = far_end.line;
            if across.is_ok() && judge.is_certain_end(far_end) {
                (outcome, end) = (across, far_end);
            }
        }
        // A board that starts in a title cannot be taken back later.
        if outcome.is_ok() && !start.starts_line() && !judge.is_certain_end(end) {
            outcome =
                Err(start.refused(Failure::invalid("more lines follow than this header says")));
        }
        // Elsewhere, a row may have been taken for a header.
        let has_header = || judge.outline().has_distinct_headers || judge.is_header(line);
        match outcome {
            Ok(board) => {
                ensure_fed(start.text)?;
                self.add(board, start, end, crossed_to == end.line || !start.starts_line());
            }
            Err(Stop::Refused(error)) if has_header() && judge.is_certain_end(end) => {
                ensure_fed(start.text)?;
                self.refuse(start.text, start.file_line(), *error);
            }
            Err(stop) => {
                let after = self.begin_skipping(line, stop, end)?;
                self.crossed_to = crossed_to;
                return Ok(after);
            }
        }
        (self.instance_end, self.text_end) = (end.line, end.line);
        Ok(end)
    }

    fn add(&mut self, board: Instance, start: Cursor, end: Cursor, is_certain: bool) {
        if self.is_strict {
            let outcome = with_board!(&board, board => {
                check_board(self.judge, board, start, end.line, self.count.is_some(), &mut self.exact)
            });
            let blank_line = (self.text_end < start.line)
                .then(|| strict::blank_line(start.text.file_line(self.text_end)));
            if let Some(error) = outcome.err().or(blank_line) {
                return self.refuse(start.text, start.file_line(), error);
            }
        }
        _ = self.open.boards.push(board);
        self.open.lines.push(start.line);
        if is_certain {
            self.first_doubtful = self.instances();
        }
    }

    /// Passes the lines before `end`, which are no part of a board and so end the block above them.
    fn pass<'a>(&mut self, end: Cursor<'a>) -> Cursor<'a> {
        (self.first_doubtful, self.block_start) = (self.instances(), self.instances());
        self.text_end = end.line;
        end
    }

    /// Reports the next instance as invalid.
    fn refuse(&mut self, text: &Text, line: u64, error: ReadError) {
        self.flush(text);
        let index = self.instances();
        // A pause may have let its answer out before the damage showed.
        self.output.push(match index < self.reported {
            true => Item::Fault(error),
            false => Item::Invalid { index, line, error },
        });
        self.reported = self.reported.max(index + 1);
        (self.open.first_index, self.first_doubtful) = (self.reported, self.reported);
    }

    fn report(&mut self, text: &Text, item: Item) {
        self.flush(text);
        self.output.push(item);
    }

    pub(super) fn fault(&mut self, text: &Text, line: u64, cause: impl Into<String>) {
        self.report(text, Item::Fault(ReadError::on_line(line, cause.into())));
    }

    /// Moves the open boards to the output.
    fn flush(&mut self, text: &Text) {
        self.first_doubtful = self.instances();
        let count = self.open.lines.len();
        if count == 0 {
            return;
        }
        let room = if text.end == End::Open { count + count / 8 } else { 0 };
        let next = Batch { first_index: self.instances(), ..Batch::empty(self.judge, room) };
        let mut batch = std::mem::replace(&mut self.open, next);
        let repeated = count.min(self.reported.saturating_sub(batch.first_index) as usize);
        batch.remove(0..repeated);
        batch.first_index += repeated as u64;
        if !text.unnumbered.is_empty() {
            batch.lines.iter_mut().for_each(|line| *line = text.file_line(*line));
        }
        self.reported = self.reported.max(self.instances());
        if repeated < count {
            self.output.push(Item::Boards(batch));
        }
    }

    /// Ends a scan before `pending`. Boards whose end is still in doubt are left to be read again,
    /// though a source that has paused gets them at once.
    fn suspend<'a>(&mut self, pending: Cursor<'a>) -> Cursor<'a> {
        let text = pending.text;
        let (doubtful, start) = self.doubtful_boards(pending);
        if text.end == End::Paused && !self.output.wants_answers && !self.takes_only_boards {
            self.report_skip_early(text);
            self.flush(text);
            self.open.first_index -= doubtful as u64;
        } else {
            self.take_back(doubtful);
            self.flush(text);
        }
        if doubtful > 0 {
            self.text_end = start.line;
            self.instance_end = self.instance_end.min(start.line);
        }
        start
    }

    fn take_back(&mut self, boards: usize) {
        let count = self.open.lines.len();
        self.open.remove(count - boards..count);
    }

    /// Ends reading for a cause that is not the boards'.
    fn give_up(&mut self, text: &Text, line: u64, code: FailureCode, cause: &str) {
        self.report_skip_early(text);
        let error = ReadError::last(line, code, cause);
        match code {
            FailureCode::OutOfMemory => self.refuse(text, line, error),
            _ => self.report(text, Item::Fault(error)),
        }
        self.output.is_closed = true;
    }

    fn finish(&mut self, end: Cursor) {
        let text = end.text;
        // Any number of cases may lie among the lines that went unread.
        self.count = self.count.filter(|_| self.skip.is_none());
        self.end_skipping(text);
        self.flush(text);
        if self.instances() == 0 {
            self.output.push(Item::Fault(self.skipped.no_instance(self.judge)));
        } else {
            self.end_cases(text);
            if self.is_strict && self.text_end < end.line {
                self.output.push(Item::Fault(strict::blank_line(text.file_line(self.text_end))));
            }
        }
        self.output.is_closed = true;
    }
}
