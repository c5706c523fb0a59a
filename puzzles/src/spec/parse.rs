//! What a puzzle tells the reader about its text.

use crate::base::failure::Failure;
use crate::base::text::clean::Run;
use crate::base::text::lines::{Halt, Line, Lines, NeedMore};
use crate::base::vector::Vector;

pub(crate) trait Parse: Sized {
    /// How the judges of this puzzle differ in their input.
    type Layout: Copy + 'static;

    /// Whether an instance can start with a number alone on its line, as an answer would be.
    fn starts_with_lone_number(layout: Self::Layout) -> bool;

    /// What a line is when it stands between instances.
    fn classify(_layout: Self::Layout, line: Line) -> Class {
        if line.is_meant_as_numbers() { Class::Data } else { Class::Note }
    }

    /// How much `first` and the lines after it look like a whole header. That finds the next
    /// instance after a fault, and tells a case count from the start of an instance.
    fn likeness(layout: Self::Layout, first: Line, rest: Lines) -> Result<Likeness, NeedMore>;

    /// Carefully reads the instance that starts with `first`, however it is typed.
    fn read<'a>(layout: Self::Layout, first: Line<'a>, rest: &mut Lines<'a>) -> Result<Self, Halt>;

    /// Refuses this board if `next`, the very next line, shows that it goes on. `rest` comes
    /// after `next`, and `lines` is the number of lines that the board took.
    fn check_end(
        &self,
        layout: Self::Layout,
        lines: u64,
        next: Line,
        rest: Lines,
    ) -> Result<(), Halt>;

    /// Quickly reads cleanly typed instances from the start of `text` into `found`, and stops at
    /// anything else. It takes only what `read` would, and never explains a fault.
    fn skim<V: Vector>(
        _vector: V,
        _layout: Self::Layout,
        _text: &[u8],
        _tokens: &mut Vec<u8>,
        _found: &mut Skimmed<Self>,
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

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Likeness {
    /// No instance starts here.
    No,
    /// Rows look the same. `is_usual` tells whether the judge's own headers do too.
    LikeRows { is_usual: bool },
    /// Only a damaged row would look like this.
    Likely,
    /// Nothing but a header looks like this.
    Certain,
}

/// Whether a valid instance starts with `first`.
pub(crate) fn reads<'a, P: Parse>(
    layout: P::Layout,
    first: Line<'a>,
    mut rest: Lines<'a>,
) -> Result<bool, NeedMore> {
    match P::read(layout, first, &mut rest) {
        Err(Halt::NeedMore) => Err(NeedMore),
        outcome => Ok(outcome.is_ok()),
    }
}

/// Boards, and the line that each starts on.
pub(crate) struct Skimmed<P> {
    pub(crate) boards: Vec<P>,
    pub(crate) lines: Vec<u64>,
    /// The number of the first line that has not been used.
    pub(crate) next_line: u64,
}

impl<P> Skimmed<P> {
    /// Adds a board that takes `lines` lines, after `blank` blank ones.
    #[inline(always)]
    pub(crate) fn push(&mut self, board: P, blank: usize, lines: usize) {
        self.boards.push(board);
        self.lines.push(self.next_line + blank as u64);
        self.next_line += (blank + lines) as u64;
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
        self.push(board, blank, lines);
        let is_kept = self.boards.last_mut().is_some_and(finish);
        if !is_kept {
            self.boards.pop();
            self.lines.pop();
            self.next_line -= (blank + lines) as u64;
        }
        is_kept
    }

    /// Adds boards that take `lines` lines each.
    #[inline(always)]
    pub(crate) fn extend(&mut self, lines: usize, boards: impl ExactSizeIterator<Item = P>) {
        let (first, count) = (self.next_line, boards.len());
        self.boards.extend(boards);
        self.lines.extend((0..count).map(|index| first + (index * lines) as u64));
        self.next_line += (count * lines) as u64;
    }
}
