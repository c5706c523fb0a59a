//! The rules by which a block of data lines divides into boards.
//!
//! A board ends where its header says. That end is certain if the block ends there too, or another
//! board starts there. A board whose end is in doubt gets no answer, since the damage that follows it
//! may be its own: a row too many, or the next board's header in place of a row that it lacks.

use crate::base::text::cursor::{Cursor, Line, Stop};
use crate::base::vector::Kernels;
use crate::base::vector::tokens::{LINE_END, is_number, symbol};
use crate::registry::instance::{Instance, Listed};
use crate::registry::judge::Judge;
use crate::spec::parse::{Outline, Parse};

/// What a grammar made of the lines at some place, and where it stopped.
pub(super) type Attempt<'a> = (Result<Instance, Stop>, Cursor<'a>);

impl Judge {
    pub(super) fn outline(self) -> Outline {
        with_puzzle!(self.kind, P => P::outline(self.layout::<P>()))
    }

    pub(super) fn is_data(self, line: Line) -> bool {
        with_puzzle!(self.kind, P => P::is_data(self.layout::<P>(), line))
    }

    pub(super) fn is_header(self, line: Line) -> bool {
        let line = Line { start: line.start.for_board(), ..line };
        with_puzzle!(self.kind, P => P::is_header(self.layout::<P>(), line))
    }

    pub(super) fn attempt(self, mut cursor: Cursor) -> Attempt {
        let outcome =
            with_puzzle!(self.kind, P => P::read(self.layout::<P>(), &mut cursor).map(Into::into));
        (outcome, cursor)
    }

    pub(super) fn is_regular(self, mut start: Cursor) -> bool {
        let kernels = Kernels::default();
        with_puzzle!(self.kind, P => self.read_regular::<P>(kernels, &mut start, &mut Vec::new()))
    }

    pub(super) fn starts_valid_board(self, line: Line) -> bool {
        self.is_regular(line.start) || self.attempt(line.start.for_board()).0.is_ok()
    }

    /// Whether the board above, if there is one, certainly ends before `cursor`.
    pub(super) fn is_certain_start(self, cursor: Cursor) -> bool {
        cursor.peek().is_none_or(|line| {
            cursor.gap_above() > cursor.for_board().spacing as usize || self.is_header(line)
        })
    }

    /// Whether a board certainly ends at `end`.
    pub(super) fn is_certain_end(self, end: Cursor) -> bool {
        Cursor { spacing: 0, ..end }.next_line().is_none_or(|next| {
            !self.is_data(next)
                || self.is_rule(next)
                || self.is_header(next)
                || self.starts_valid_board(next)
        })
    }

    /// The end of the valid board at `start`, if that end is certain.
    fn certain_board(self, start: Cursor) -> Option<Cursor> {
        let (outcome, end) = self.attempt(start);
        (outcome.is_ok() && self.is_certain_end(end)).then_some(end)
    }

    /// Adds the board at `cursor` if it is regular; see [`Parse::read_regular`].
    pub(super) fn read_regular<P: Listed>(
        self,
        kernels: Kernels,
        cursor: &mut Cursor,
        boards: &mut Vec<P>,
    ) -> bool {
        let layout = self.layout::<P>();
        with_vector!(kernels, vector => P::read_regular(vector, layout, cursor, boards)).is_some()
    }

    /// Whether the line cannot be part of a damaged board above it: it is the header of a valid board,
    /// or a note. With a row under it, a note is a mistyped row itself.
    pub(super) fn is_boundary(self, line: Line) -> bool {
        // A row that has lost all its numbers but one looks like a header too.
        let starts_board = |line: Line| {
            self.is_header(line) && (!line.is_numbers() || self.starts_valid_board(line))
        };
        if self.is_data(line) {
            return starts_board(line);
        }
        !line.may_be_row()
            && line.below().is_none_or(|below| !self.is_data(below) || starts_board(below))
    }

    /// Whether a line such as `#####` is a rule across the page, and no board's border.
    pub(super) fn is_rule(self, line: Line) -> bool {
        let has_row_below =
            || line.below().is_some_and(|below| self.is_data(below) && !is_number(below.tokens[0]));
        line.tokens.iter().all(|&token| token == symbol(b'#'))
            && !repeats_shape(line)
            && !has_row_below()
    }

    /// The board that goes on past the blank line at `gap`, unless another could start after it.
    pub(super) fn attempt_across<'a>(
        self,
        start: Cursor<'a>,
        gap: Cursor<'a>,
    ) -> Option<Attempt<'a>> {
        let [start, mut after] = [start, gap].map(|cursor| Cursor { spacing: u32::MAX, ..cursor });
        let next = after.next_line().filter(|_| gap.rest[0] == LINE_END)?;
        let is_own_header = || {
            start.peek().is_some_and(
                |line| with_puzzle!(self.kind, P => P::is_header(self.layout::<P>(), line)),
            )
        };
        let is_another = self.is_header(next) || self.starts_valid_board(next) && !is_own_header();
        (!is_another).then(|| self.attempt(start))
    }

    /// The header that ends a title, as in `Test 1: 3 5`. One number could be the title's own, so that
    /// takes a label such as `Input:`.
    pub(super) fn header_in_title(
        self,
        title: Line,
        is_input_label: impl Fn() -> bool,
    ) -> Option<Line> {
        let numbers = title.tokens.iter().rev().take_while(|&&token| is_number(token)).count();
        let (&last, _) = title.tokens[..title.tokens.len() - numbers].split_last()?;
        if numbers == 0 || b"\"'`(".iter().any(|&quote| symbol(quote) == last) || title.is_comment()
        {
            return None;
        }
        let below = title.below().filter(|&below| self.is_data(below))?;
        let mut start = title.start;
        start.advance(title.tokens.len() - numbers, 0);
        let header = start.peek()?;
        let fits = || self.certain_board(start).is_some_and(|end| end.line > below.start.line);
        let is_header = match numbers {
            1 => is_input_label() && !self.is_header(below),
            _ if is_input_label() => true,
            _ if self.is_header(header) => !self.is_header(below) || fits(),
            _ => !self.is_header(below) && !self.starts_valid_board(below) && fits(),
        };
        is_header.then_some(header)
    }

    /// The board that shares its one line with a title. After `Input:` it may be damaged. After a
    /// numbered title such as `Test 2:` it must be valid, and other titles head lists of their own.
    pub(super) fn board_in_title(
        self,
        title: Line,
        is_input_label: impl Fn() -> bool,
    ) -> Option<Line> {
        let colon = title.tokens.iter().position(|&token| token == symbol(b':'))?;
        let mut start = title.start;
        start.advance(colon + 1, 0);
        let board = start.peek().filter(|_| !title.is_comment())?;
        board.start.number(0).and(board.start.number(1))?;
        let is_numbered = title.tokens[..colon].last().is_some_and(|&last| is_number(last));
        let is_whole = || self.certain_board(start).is_some_and(|end| end.line == start.line + 1);
        (is_input_label() || is_numbered && board.tokens.len() > 3 && is_whole()).then_some(board)
    }

    /// Whether a number alone on its line is a case count, where one may stand.
    pub(super) fn is_count(self, line: Line) -> bool {
        let mut cursor = Cursor { spacing: u32::MAX, ..line.after() };
        let Some(first) =
            std::iter::from_fn(|| cursor.next_line()).find(|&line| self.is_data(line))
        else {
            return false;
        };
        let is_required = self.most_cases().is_some();
        self.is_header(first)
            || is_required && first.tokens.len() == 1 && cursor.next_line().is_some()
            || is_required && !self.is_header(line) && !self.starts_valid_board(line)
            || self.certain_board(first.start.for_board()).is_some()
                && (is_required || !self.starts_valid_board(line))
    }
}

/// Whether the line could be one more row like the one above it.
pub(super) fn repeats_shape(line: Line) -> bool {
    line.above().is_some_and(|above| above.has_shape_of(line))
}
