//! What a puzzle tells the reader about its text.

use crate::base::failure::Failure;
use crate::base::text::clean::Run;
use crate::base::text::lines::{Line, Lines, NeedMore, ParseStop};
use crate::base::vector::{Kernels, Vector};

/// A parser reads one instance or says what is wrong with it. Where the next instance starts is
/// for the reader to decide.
pub(crate) trait Parse: Sized {
    /// How the judges of this puzzle differ in their input.
    type Layout: Copy + PartialEq + 'static;

    /// What the lines under a header are called.
    const ROWS: &str = "rows";

    /// The layout in a few words, for a person who wrote another.
    fn describe(layout: Self::Layout) -> &'static str;

    /// Whether an instance can start with a number alone on its line, as an answer would be.
    fn starts_with_single_number(layout: Self::Layout) -> bool;

    /// Whether a board is written as a nested array.
    fn is_array(_layout: Self::Layout) -> bool {
        false
    }

    /// What a line is when it stands between instances.
    fn classify(_layout: Self::Layout, line: Line) -> Class {
        if line.is_meant_as_numbers() { Class::Data } else { Class::Note }
    }

    /// What `first` and the lines after it promise, if they look like a header.
    fn header(layout: Self::Layout, first: Line, rest: Lines) -> Result<Option<Promise>, NeedMore>;

    /// Carefully reads the instance that starts with `first`, however it is typed.
    fn read<'a>(
        layout: Self::Layout,
        first: Line<'a>,
        rest: &mut Lines<'a>,
    ) -> Result<Self, ParseStop>;

    /// The cause of an error, if `next` looks like one more row of this board, which starts on
    /// `first_line`.
    fn surplus_row(&self, layout: Self::Layout, first_line: u64, next: Line) -> Option<String>;

    /// Quickly reads cleanly typed instances from the start of `text` into `found`, and stops at
    /// anything else. It takes only what `read` would, and never explains an error.
    fn read_fast<V: Vector>(
        _vector: V,
        _layout: Self::Layout,
        _text: &[u8],
        _tokens: &mut Vec<u8>,
        _found: &mut Parsed<Self>,
    ) -> Run {
        Run::default()
    }

    /// Appends the board in the judge's exact layout.
    fn write(&self, layout: Self::Layout, out: &mut String) -> Result<(), Failure>;

    /// The board in a second layout that the judge also uses.
    fn write_otherwise(&self, _layout: Self::Layout) -> Option<String> {
        None
    }
}

/// Runs [`Parse::read_fast`] on the given kernels. Every caller comes through here: with several
/// copies, the compiler stops inlining the parser's helpers into the vector-enabled code.
#[inline(never)]
pub(crate) fn read_fast<P: Parse>(
    kernels: Kernels,
    layout: P::Layout,
    text: &[u8],
    tokens: &mut Vec<u8>,
    found: &mut Parsed<P>,
) -> Run {
    with_vector!(kernels, vector => P::read_fast(vector, layout, text, tokens, found))
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Class {
    /// Part of an instance, or meant to be.
    Data,
    Note,
    /// A row that may be a drawing, if a note leads up to it.
    Drawing,
    /// A row that could as well be a rule across the page.
    Ruler,
}

/// What a line that looks like a header says of its instance.
#[derive(Clone, Copy)]
pub(crate) struct Promise {
    pub(crate) confidence: Confidence,
    /// How many more lines the instance should take, if the header tells.
    pub(crate) lines: Option<usize>,
}

impl Promise {
    pub(crate) fn of(confidence: Confidence, lines: i64) -> Self {
        Self { confidence, lines: usize::try_from(lines).ok() }
    }
}

/// How sure one can be, from its look alone, that a line is a header.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Confidence {
    /// Rows look the same.
    Possible,
    /// A few rows look the same, and so do the judge's own headers.
    Usual,
    /// Only a damaged row would look like this.
    Likely,
    /// Nothing but a header looks like this.
    Certain,
}

/// Boards, and the line that each starts on.
pub(crate) struct Parsed<P> {
    pub(crate) boards: Vec<P>,
    pub(crate) lines: Vec<u64>,
    /// The number of the first line that has not been used.
    pub(crate) next_line: u64,
    /// The number of blank lines above the last board.
    pub(crate) last_gap: usize,
}

impl<P> Parsed<P> {
    pub(crate) fn with_capacity(boards: usize, next_line: u64) -> Self {
        let lines = Vec::with_capacity(boards);
        Self { boards: Vec::with_capacity(boards), lines, next_line, last_gap: 0 }
    }

    /// Adds a board that takes `lines` lines, after `blank` blank ones.
    #[inline(always)]
    pub(crate) fn push(&mut self, board: P, blank: usize, lines: usize) {
        self.boards.push(board);
        self.lines.push(self.next_line + blank as u64);
        self.next_line += (blank + lines) as u64;
        self.last_gap = blank;
    }

    /// The same, if `finish` then accepts the board in its place. Tells whether it did.
    #[inline(always)]
    pub(crate) fn push_if(
        &mut self,
        board: P,
        blank: usize,
        lines: usize,
        finish: impl FnOnce(&mut P) -> bool,
    ) -> bool {
        let gap_before = self.last_gap;
        self.push(board, blank, lines);
        let is_kept = self.boards.last_mut().is_some_and(finish);
        if !is_kept {
            self.pop();
            self.last_gap = gap_before;
        }
        is_kept
    }

    /// Takes back the last board and the blank lines above it, and returns their number of lines.
    pub(crate) fn pop(&mut self) -> usize {
        self.boards.pop();
        let start = self.lines.pop().map_or(self.next_line, |line| line - self.last_gap as u64);
        (std::mem::replace(&mut self.next_line, start) - start) as usize
    }

    /// Adds boards that take `lines` lines each.
    #[inline(always)]
    pub(crate) fn extend(&mut self, lines: usize, boards: impl ExactSizeIterator<Item = P>) {
        let first = self.next_line;
        let count = boards.len();
        self.boards.extend(boards);
        self.lines.extend((0..count).map(|index| first + (index * lines) as u64));
        self.next_line += (count * lines) as u64;
        if count > 0 {
            self.last_gap = 0;
        }
    }
}
