//! Drives the fast and the careful path over a source, and gathers their boards into batches.

use super::boundary::{self, Extent};
use super::item::Item;
use super::splitter::{Splitter, Step};
use super::strict;
use super::window::{Source, Window};
use crate::base::failure::FailureCode;
use crate::base::text::error::ReadError;
use crate::base::text::lines::{End, Line, Lines, NeedMore};
use crate::base::vector::Kernels;
use crate::base::vector::tokens::start_of_last_lines;
use crate::registry::batch::Batch;
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::parse::{Parsed, read_fast};
use std::collections::VecDeque;

pub(super) const NO_INSTANCE: &str = "the input holds no instance";
/// The most text that one instance may take.
const LONGEST_INSTANCE: usize = 256 << 20;
/// The most by which the window grows at once for the careful path.
const LARGEST_GROWTH: usize = 32 << 20;
/// The text that the fast parser is shown after it met something else. It grows with success.
const SHORTEST_SPAN: usize = 1 << 10;

pub(super) struct Scanner<'a> {
    pub(super) judge: Judge,
    pub(super) kernels: Option<Kernels>,
    pub(super) is_strict: bool,
    pub(super) window: Window<'a>,
    pub(super) splitter: Splitter,
    /// The number of the window's first line.
    pub(super) line: u64,
    /// How much of the text so far has been valid boards.
    pub(super) board_bytes: u64,
    /// How much text the fast parser is shown next, and the least that it has asked for.
    span: usize,
    least_span: usize,
    tokens: Vec<u8>,
    /// The size of the last batch, as a guess at the next.
    expected_boards: usize,
    waiting: VecDeque<Item>,
    /// An answer that was noted above the next instance.
    early_answer: Option<Item>,
    is_done: bool,
}

/// What to do after a run of the fast parser.
enum Next {
    Fast,
    Careful,
    /// Wait until the window holds this much.
    Fill(usize),
}

impl<'a> Scanner<'a> {
    pub(super) fn new(judge: Judge, source: Box<dyn Source + 'a>) -> Self {
        Self {
            judge,
            kernels: Some(Kernels::default()),
            is_strict: false,
            window: Window::new(judge, source),
            splitter: Splitter::new(judge),
            line: 1,
            board_bytes: 0,
            span: SHORTEST_SPAN,
            least_span: 0,
            tokens: Vec::new(),
            expected_boards: 0,
            waiting: VecDeque::new(),
            early_answer: None,
            is_done: false,
        }
    }

    pub(super) fn is_finished(&self) -> bool {
        self.is_done && self.waiting.is_empty()
    }

    /// The kernels of the fast parser, if it may run here.
    pub(super) fn fast_kernels(&self) -> Option<Kernels> {
        self.kernels.filter(|_| !self.is_strict && !self.is_done && self.splitter.expects_board())
    }

    /// The next item, unless it starts at or after this offset of the source.
    pub(super) fn next_before(&mut self, limit: u64) -> Option<Item> {
        if self.waiting.is_empty() && !self.is_done && self.window.position < limit {
            with_puzzle!(self.judge.kind, P => self.advance::<P>(limit));
        }
        self.waiting.pop_front()
    }

    /// Reads until there is an item, and never waits for input while it holds a board.
    fn advance<P: Listed>(&mut self, limit: u64) {
        let mut found = Parsed::<P>::with_capacity(self.expected_boards, self.line);
        let first_index = self.splitter.instances;
        while self.waiting.is_empty() && !self.is_done && self.window.position < limit {
            let length = self.window.text().len();
            let wanted = match self.read_fast(&mut found, limit) {
                Next::Fast => continue,
                Next::Fill(wanted) => wanted,
                Next::Careful => match self.read_carefully(&mut found) {
                    Ok(()) => continue,
                    Err(NeedMore) => length + length.clamp(1, LARGEST_GROWTH),
                },
            };
            if !found.boards.is_empty() {
                break;
            }
            if length >= LONGEST_INSTANCE {
                let cause = format!("this instance takes more than {} MiB", LONGEST_INSTANCE >> 20);
                let error = ReadError::last(self.line, FailureCode::TooLarge, &cause);
                self.finish(Some(Item::Fault(error)));
            } else if !self.window.fill(wanted) {
                self.is_done = true;
            }
        }
        if !found.boards.is_empty() {
            self.expected_boards = found.boards.len() * 9 / 8;
            let batch =
                Batch { lines: found.lines, first_index, ..Batch::of(self.judge, found.boards) };
            self.waiting.push_front(Item::Boards(batch));
        }
    }

    fn read_fast<P: Listed>(&mut self, found: &mut Parsed<P>, limit: u64) -> Next {
        let Some(kernels) = self.fast_kernels() else { return Next::Careful };
        let layout = self.judge.layout::<P>();
        let text = self.window.text();
        let room = usize::try_from(limit - self.window.position).unwrap_or(usize::MAX);
        let shown = text.len().min(self.span).min(room.max(self.least_span));
        let before = found.boards.len();
        found.next_line = self.line;
        let mut run = read_fast(kernels, layout, &text[..shown], &mut self.tokens, found);
        // Each board but the last is followed by another, and so ends where its header says.
        if let Some((board, &first_line)) = found.boards[before..].last().zip(found.lines.last()) {
            let extent =
                Extent { first_line, is_one_line: false, follows_blank: found.last_gap > 0 };
            let after = Lines::new(&text[run.used..], found.next_line, self.window.end);
            let surplus = boundary::surplus_row(board, layout, extent, after);
            if !matches!(surplus, Ok(None)) {
                run.used = start_of_last_lines(&text[..run.used], found.pop());
                run.wanted = run.wanted.map(|_| 0);
                if found.boards.len() == before {
                    return if surplus.is_ok() {
                        Next::Careful
                    } else {
                        Next::Fill(2 * text.len())
                    };
                }
            }
        }
        let count = found.boards.len() - before;
        let unused = text.len() - run.used;
        let was_shown_all = shown == text.len();
        self.least_span = run.wanted.unwrap_or(0);
        self.span = match run.wanted {
            Some(wanted) => (4 * shown).max(wanted).max(self.span).min(LONGEST_INSTANCE),
            None => SHORTEST_SPAN,
        };
        if count > 0 {
            self.window.consume(run.used);
            self.board_bytes += run.used as u64;
            self.line = found.next_line;
            self.splitter.add_instances(count);
        }
        match run.wanted {
            Some(wanted) if was_shown_all && self.window.end == End::Open => {
                Next::Fill(wanted.max(unused + 1))
            }
            Some(_) if !was_shown_all => Next::Fast,
            _ if count > 0 => Next::Fast,
            _ => Next::Careful,
        }
    }

    fn read_carefully<P: Listed>(&mut self, found: &mut Parsed<P>) -> Result<(), NeedMore> {
        let mut splitter = self.splitter;
        let mut lines = Lines::new(self.window.text(), self.line, self.window.end);
        let mut step = splitter.step::<P>(&mut lines)?;
        let Lines { offset, number, .. } = lines;
        if self.is_strict {
            let used = Line { number: self.line, ..Line::of(&lines.text[..offset]) };
            step = strict::review(self.judge, step, used, &splitter);
        }
        let has_passed_instance = splitter.instances > self.splitter.instances;
        self.splitter = splitter;
        self.line = number;
        self.window.consume(offset);
        match step {
            Step::Board(board, line) => {
                found.boards.push(board);
                found.lines.push(line);
                self.board_bytes += offset as u64;
            }
            Step::Emit(item) => self.waiting.push_back(item),
            Step::Answers(first, answers) => {
                for (index, answer) in (first..).zip(answers) {
                    let item = Item::Answer { index, answer };
                    if index < splitter.instances {
                        self.waiting.push_back(item);
                    } else {
                        self.early_answer = Some(item);
                    }
                }
            }
            Step::Pass => {}
            Step::End(item) => self.finish(item),
        }
        if has_passed_instance {
            self.waiting.extend(self.early_answer.take());
        }
        Ok(())
    }

    fn finish(&mut self, fatal: Option<Item>) {
        self.is_done = true;
        let last = fatal.or_else(|| self.fault_at_end().map(Item::Fault));
        self.waiting.extend(last);
    }

    fn fault_at_end(&mut self) -> Option<ReadError> {
        if let Some(error) = self.window.error.take() {
            Some(ReadError::general(format!("cannot read: {error}")))
        } else if let Some(error) = self.splitter.wrong_count() {
            Some(error)
        } else if self.splitter.instances == 0 {
            Some(ReadError::general(NO_INSTANCE))
        } else {
            let repair = self.window.repair.filter(|_| self.is_strict)?;
            Some(ReadError::general(format!("this is not the judge's layout: {repair}")))
        }
    }
}
