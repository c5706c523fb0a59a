//! Drives the quick and the careful path over a source, and gathers their boards into batches.

use super::walk::{Step, Walk, check_end};
use super::window::{Source, Window};
use super::{Item, hint, strict};
use crate::base::failure::FailureCode;
use crate::base::text::error::ReadError;
use crate::base::text::lines::{End, Halt, Line, Lines, NeedMore, Place, last_error};
use crate::base::vector::Kernels;
use crate::base::vector::tokens::start_of_last_lines;
use crate::registry::batch::Batch;
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::parse::Skimmed;
use std::collections::VecDeque;

pub(super) const NO_INSTANCE: &str = "the input holds no instance";
/// The most text that one instance may take.
const LONGEST_INSTANCE: usize = 256 << 20;
/// The text that the quick path is shown after it met something else. It grows with success.
const SHORTEST_SPAN: usize = 1 << 10;

/// Reads instances from a source as it arrives, in bounded memory.
pub struct Reader<'a> {
    judge: Judge,
    kernels: Option<Kernels>,
    window: Window<'a>,
    walk: Walk,
    /// The number of the window's first line.
    line: u64,
    span: usize,
    tokens: Vec<u8>,
    /// The size of the last batch, as a guess at the next.
    expected: usize,
    waiting: VecDeque<Item>,
    gives_hints: bool,
    is_strict: bool,
    is_done: bool,
}

/// What the quick path leaves to do.
enum Skim {
    Again,
    Careful,
    /// Wait until the window holds this much.
    Fill(usize),
}

impl<'a> Reader<'a> {
    /// A reader of instances in the format of `judge`.
    pub fn new(judge: Judge, source: impl Source + 'a) -> Self {
        let mut walk = Walk::default();
        walk.judge_has_counts = judge.most_cases().is_some();
        Self {
            judge,
            kernels: Some(Kernels::default()),
            window: Window::new(Box::new(source)),
            walk,
            line: 1,
            span: SHORTEST_SPAN,
            tokens: Vec::new(),
            expected: 0,
            waiting: VecDeque::new(),
            gives_hints: true,
            is_strict: false,
            is_done: false,
        }
    }

    /// Reads with these kernels or, given `None`, with the careful path alone. The instances and
    /// the errors are the same; only the speed and the batch sizes differ.
    pub fn with_kernels(mut self, kernels: Option<Kernels>) -> Self {
        self.kernels = kernels;
        self
    }

    /// Makes batches of about this much text. The default is 256 KiB.
    pub fn with_batch_bytes(mut self, bytes: usize) -> Self {
        self.window.chunk = bytes;
        self
    }

    /// Reports a note such as `ans: 4` as an [`Item::Answer`].
    pub fn with_answer_notes(mut self) -> Self {
        self.walk.wants_answers = true;
        self
    }

    /// Refuses whatever is outside the judge's limits or its exact layout.
    pub fn strict(mut self) -> Self {
        self.is_strict = true;
        self.with_kernels(None).without_hints()
    }

    /// Whether every item has been taken. False if that is not yet known.
    pub fn is_finished(&self) -> bool {
        self.is_done && self.waiting.is_empty()
    }

    /// Whether a case count has been read.
    pub(super) fn has_count(&self) -> bool {
        self.walk.count.is_some()
    }

    pub(super) fn without_hints(mut self) -> Self {
        self.gives_hints = false;
        self
    }

    fn lines_from(&self, offset: usize, line: u64) -> Lines<'_> {
        Lines {
            text: self.window.text(),
            place: Place { offset, line },
            end: self.window.end,
            last_blank: 0,
        }
    }

    /// Reads until there is something to tell, and never waits for input while it holds a board.
    fn advance<P: Listed>(&mut self) {
        let (boards, lines) =
            (Vec::with_capacity(self.expected), Vec::with_capacity(self.expected));
        let mut found = Skimmed::<P> { boards, lines, next_line: 0 };
        let first_index = self.walk.instances;
        while self.waiting.is_empty() && !self.is_done {
            let wanted = match self.skim(&mut found) {
                Skim::Again => continue,
                Skim::Fill(wanted) => wanted,
                Skim::Careful => match self.step(&mut found) {
                    Ok(()) => continue,
                    Err(NeedMore) => {
                        let length = self.window.text().len();
                        length + length.clamp(1, 32 << 20)
                    }
                },
            };
            if !found.boards.is_empty() {
                break;
            }
            if self.window.text().len() < LONGEST_INSTANCE {
                self.window.fill(wanted);
            } else {
                let cause = format!("this instance takes more than {} MiB", LONGEST_INSTANCE >> 20);
                let error = last_error(self.line, FailureCode::TooLarge, cause);
                self.finish(Some(Item::Fault(error)));
            }
        }
        if !found.boards.is_empty() {
            self.expected = found.boards.len() * 9 / 8;
            let batch =
                Batch { lines: found.lines, first_index, ..Batch::of(self.judge, found.boards) };
            self.waiting.push_front(Item::Boards(batch));
        }
    }

    fn skim<P: Listed>(&mut self, found: &mut Skimmed<P>) -> Skim {
        let Some(kernels) =
            self.kernels.filter(|_| self.walk.seek.is_none() && !self.walk.awaits_count())
        else {
            return Skim::Careful;
        };
        let (layout, text, before) =
            (self.judge.layout::<P>(), self.window.text(), found.boards.len());
        let (shown, whole) = (&text[..text.len().min(self.span)], text.len());
        found.next_line = self.line;
        let mut run = with_vector!(kernels, vector => P::skim(vector, layout, shown, &mut self.tokens, found));
        let mut wanted = run.wanted;
        // Each board but the last is followed by another, and so ends where its header says.
        if let Some((board, &line)) = found.boards[before..].last().zip(found.lines.last())
            && let Err(halt) =
                check_end(board, layout, line, self.lines_from(run.used, found.next_line))
        {
            found.boards.pop();
            found.lines.pop();
            run.used = start_of_last_lines(&text[..run.used], (found.next_line - line) as usize);
            found.next_line = line;
            if found.boards.len() == before {
                let needs_more = matches!(halt, Halt::NeedMore);
                return if needs_more { Skim::Fill(2 * whole) } else { Skim::Careful };
            }
            wanted = wanted.map(|_| 0);
        }
        let (rest, is_all_shown) = (whole - run.used, shown.len() == whole);
        self.span = wanted.map_or(SHORTEST_SPAN, |wanted| {
            (4 * shown.len()).max(wanted).max(self.span).min(LONGEST_INSTANCE)
        });
        if found.boards.len() > before {
            self.window.consume(run.used);
            self.line = found.next_line;
            self.walk.add_instances(found.boards.len() - before);
            self.window.has_boards = true;
        } else if is_all_shown && self.window.end != End::Open {
            return Skim::Careful;
        }
        match wanted {
            Some(wanted) if is_all_shown && self.window.end == End::Open => {
                Skim::Fill(wanted.max(rest + 1))
            }
            Some(_) => Skim::Again,
            None if found.boards.len() > before => Skim::Again,
            None => Skim::Careful,
        }
    }

    fn step<P: Listed>(&mut self, found: &mut Skimmed<P>) -> Result<(), NeedMore> {
        let (mut walk, mut lines) = (self.walk, self.lines_from(0, self.line));
        let mut step = walk.step::<P>(self.judge.layout::<P>(), &mut lines)?;
        let Place { offset, line } = lines.place;
        if self.is_strict {
            step = strict::review(
                self.judge,
                step,
                Line { text: &lines.text[..offset], number: self.line },
                &walk,
            );
        }
        (self.walk, self.line) = (walk, line);
        self.window.consume(offset);
        match step {
            Step::Board(board, line) => {
                found.boards.push(board);
                found.lines.push(line);
                self.window.has_boards = true;
            }
            Step::Tell(item) => self.tell(item),
            Step::Pass => {}
            Step::End(item) => self.finish(item),
        }
        Ok(())
    }

    fn finish(&mut self, fatal: Option<Item>) {
        self.is_done = true;
        let unreadable = self
            .window
            .error
            .take()
            .map(|error| ReadError::general(format!("cannot read: {error}")));
        let empty = || (self.walk.instances == 0).then(|| ReadError::general(NO_INSTANCE));
        let repaired = || {
            self.window
                .repair
                .filter(|_| self.is_strict)
                .map(|how| ReadError::general(format!("this is not the judge's layout: {how}")))
        };
        let last = fatal.or_else(|| {
            unreadable
                .or_else(|| self.walk.wrong_count())
                .or_else(empty)
                .or_else(repaired)
                .map(Item::Fault)
        });
        if let Some(item) = last {
            self.tell(item);
        }
    }

    fn tell(&mut self, mut item: Item) {
        if let Item::Invalid { error, .. } | Item::Fault(error) = &mut item
            && std::mem::take(&mut self.gives_hints)
            && let Some((head, is_whole)) = self.window.head()
        {
            error.failure.message.extend(hint::other_puzzle(self.judge, head, is_whole));
        }
        self.waiting.push_back(item);
    }
}

impl Iterator for Reader<'_> {
    type Item = Item;

    fn next(&mut self) -> Option<Item> {
        if self.waiting.is_empty() && !self.is_done {
            with_puzzle!(self.judge.kind, P => self.advance::<P>());
        }
        self.waiting.pop_front()
    }
}
