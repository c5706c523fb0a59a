//! Jelly as text: N, then N rows of N numbers.

use super::{Board, Cells, Jumps, LONGEST_SIDE, Square, check_cell, check_side};
use crate::base::failure::Failure;
use crate::base::text::cursor::{Cursor, Line, Stop};
use crate::base::text::grid::{self, Grid, Style};
use crate::base::text::tokenised::out_of_memory;
use crate::base::text::writing::{write_line, write_small_numbers};
use crate::base::vector::Vector;
use crate::base::vector::tokens::{BLOCK, LARGEST_NUMBER, LINE_END, MINUS_ONE, WIDE, is_number};
use crate::spec::parse::{Outline, Parse};

const ROWS: Style = Style {
    row: "row",
    cells: grid::Cells::Numbers,
    is_row: |line| line.tokens.len() > 1 && line.looks_like_numbers(),
    order: None,
};

/// What a judge writes in the cells.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Layout {
    goal: u8,
    pub(super) least: i64,
    pub(super) most: i64,
}

impl Layout {
    pub(super) const BOJ: Self = Self { goal: MINUS_ONE, least: 0, most: 100 };
    pub(super) const ALGOSPOT: Self = Self { goal: 0, least: 1, most: 9 };
}

impl Parse for Board {
    type Layout = Layout;

    fn outline(_: Layout) -> Outline {
        Outline {
            description: "a line with N, then N lines of N numbers",
            starts_with_one_number: true,
            has_distinct_headers: true,
        }
    }

    #[inline]
    fn is_header(_: Layout, line: Line) -> bool {
        // A row that is split after its first number can look like a smaller board on one line.
        let Some([side @ 2..=i64::MAX]) = line.start.numbers() else { return false };
        line.below().is_some_and(|row| {
            (ROWS.is_row)(row) && side.checked_mul(side) != Some(row.tokens.len() as i64)
        })
    }

    fn is_typical(layout: Layout, tokens: &[u8]) -> bool {
        layout.goal == MINUS_ONE || !tokens.contains(&MINUS_ONE)
    }

    fn read(layout: Layout, cursor: &mut Cursor) -> Result<Self, Stop> {
        let header = *cursor;
        let [side] = cursor.take_numbers().ok_or(Stop::NoHeader)?;
        let side = check_side(side).map_err(|failure| header.bad_header(*cursor, failure))?;
        if side == 1 || !cursor.starts_line() {
            refuse_lookalikes(layout, header, side)?;
        }
        let grid = Grid { header, start: *cursor, rows: side, columns: side, style: &ROWS };
        let tokens = grid.gather(cursor)?;
        if let Some(board) = from_tokens(&tokens, side, || grid.start.wide_numbers()) {
            return Ok(board);
        }
        grid.check_cells(&tokens, *cursor, |index, cell| check_cell(index, side, cell).map(drop))?;
        Err(header.refused(out_of_memory()))
    }

    #[inline(always)]
    fn read_regular<V: Vector>(
        vector: V,
        _: Layout,
        cursor: &mut Cursor,
        boards: &mut Vec<Self>,
    ) -> Option<()> {
        let tokens = cursor.rest;
        if Tiny::<3, 14>::starts(tokens) {
            boards.push(Tiny::<3, 14>::board(tokens));
            cursor.advance(14, 4);
        } else if Tiny::<2, 8>::starts(tokens) {
            boards.push(Tiny::<2, 8>::board(tokens));
            cursor.advance(8, 3);
        } else {
            let [side @ 2..=LONGEST_SIDE] = cursor.take_sizes()? else { return None };
            let (text, start) = (cursor.text, cursor.position());
            let wide = || text.wide_from(start).iter().map(|&(_, value)| value);
            boards.push(from_tokens(cursor.take_rows(vector, side, side)?, side, wide)?);
        }
        Some(())
    }

    #[inline(always)]
    fn read_alike<V: Vector>(vector: V, tokens: &[u8], boards: &mut Vec<Self>) -> usize {
        match boards.last() {
            Some(Board(Cells::Two(_))) => Tiny::<2, 8>::read_run(vector, tokens, boards),
            Some(Board(Cells::Three(_))) => Tiny::<3, 14>::read_run(vector, tokens, boards),
            _ => 0,
        }
    }

    fn write(&self, layout: Layout, out: &mut Vec<u8>) -> Result<(), Failure> {
        let side = self.len();
        write_line(out, [side as i64]);
        match &self.0 {
            Cells::Narrow(square) => square
                .jumps
                .chunks(side + 1)
                .for_each(|row| write_small_numbers(out, &row[..side], side)),
            _ => (0..side).for_each(|row| {
                write_line(out, (0..side).map(|column| self.jump(row, column).into()))
            }),
        }
        if layout.goal == MINUS_ONE {
            out.truncate(out.len() - "0\n".len());
            out.extend(b"-1\n");
        }
        Ok(())
    }
}

/// Refuses what has the shape of a board by chance: a `1` above another board's N, or a row of five
/// that starts with 2.
fn refuse_lookalikes(layout: Layout, header: Cursor, side: usize) -> Result<(), Stop> {
    let line = header.peek().ok_or(Stop::NoHeader)?;
    let width = line.tokens.len();
    if width == 1 {
        let is_side = |below: Line| Board::is_header(layout, below);
        return if line.below().is_some_and(is_side) { Err(Stop::NoHeader) } else { Ok(()) };
    }
    let is_row = |row: Line| {
        row.has_shape_of(line) && ![MINUS_ONE, layout.goal].contains(&row.tokens[width - 1])
    };
    let mut above = std::iter::successors(line.above(), |row| row.above())
        .take(2)
        .take_while(|row| row.has_shape_of(line));
    let is_first_row = is_row(line)
        && line.above().is_some_and(|above| above.start.numbers() == Some([width as i64]));
    if width != side * side + 1 || is_first_row || above.any(is_row) {
        Err(Stop::NoHeader)
    } else if is_row(line) && line.below().is_some_and(|below| below.has_shape_of(line)) {
        Err(header.malformed(Failure::invalid(format!(
            "these lines may be a {width}x{width} board with no N above it; add N or, if each line is \
             a board, end it with the goal's -1"
        ))))
    } else {
        Ok(())
    }
}

/// A board of a side of 2 or 3. With its header it is `LENGTH` tokens, which one mask checks.
struct Tiny<const SIDE: usize, const LENGTH: usize>;

impl<const SIDE: usize, const LENGTH: usize> Tiny<SIDE, LENGTH> {
    /// The bits of each token that are fixed, for whole boards that fill whole blocks.
    const MASKS: [u8; 7 * BLOCK] = {
        let mut masks = [u8::MAX; _];
        let mut at = 0;
        while at < masks.len() {
            let place = at % LENGTH;
            if place > 0 && place < LENGTH - 2 && place % (SIDE + 1) != 1 {
                masks[at] = !LARGEST_NUMBER;
            }
            at += 1;
        }
        masks
    };

    #[inline(always)]
    fn starts(tokens: &[u8]) -> bool {
        let first =
            |tokens: &[u8]| u128::from_le_bytes(tokens.as_chunks().0[0]) << (128 - 8 * LENGTH);
        let goal = tokens[LENGTH - 2];
        let mut pattern = [0; 16];
        pattern.iter_mut().skip(1).step_by(SIDE + 1).for_each(|end| *end = LINE_END);
        (pattern[0], pattern[LENGTH - 2]) = (SIDE as u8, goal);
        first(tokens) & first(&Self::MASKS) == first(&pattern) && is_number(goal)
    }

    #[inline(always)]
    fn board(tokens: &[u8]) -> Board {
        let word = |at: usize| u64::from_le_bytes(tokens[at..].as_chunks().0[0]);
        Board(match SIDE {
            2 => Cells::Two(word(0) >> 16 & 0xFFFF | word(0) >> 24 & 0xFF_0000),
            _ => Cells::Three(
                word(2) & 0xFF_FFFF | word(3) & (0xFF_FFFF << 24) | word(4) & (0xFFFF << 48),
            ),
        })
    }

    /// Adds the boards after the first, for as long as each has the fixed bits of the one before it.
    #[inline(always)]
    fn read_run<V: Vector>(vector: V, tokens: &[u8], boards: &mut Vec<Board>) -> usize {
        // The first may hold a wide number, which the others must not.
        let is_run = |later: &&[u8]| {
            later.len() >= BLOCK && usize::from(later[0]) == SIDE && Self::starts(tokens)
        };
        let Some(later) = tokens.get(LENGTH..).filter(is_run) else { return 0 };
        let blocks = tokens.as_chunks::<BLOCK>().0.iter().zip(later.as_chunks::<BLOCK>().0);
        let mut alike = 0;
        for ((before, own), masks) in blocks.zip(Self::MASKS.as_chunks::<BLOCK>().0.iter().cycle())
        {
            let changes = std::array::from_fn(|at| (before[at] ^ own[at]) & masks[at]);
            let unchanged = vector.equal(&changes, 0);
            if unchanged != u64::MAX {
                alike += unchanged.trailing_ones() as usize;
                break;
            }
            alike += BLOCK;
        }
        Self::add_all(later[..alike].as_chunks().0, boards);
        alike / LENGTH
    }

    /// Out of line, because vectors only make this slower.
    #[inline(never)]
    fn add_all(run: &[[u8; LENGTH]], boards: &mut Vec<Board>) {
        boards.extend(run.iter().map(|tokens| Self::board(tokens)));
    }
}

/// The board, if these are the tokens of a valid one's rows, and there is memory for it.
/// `wide_numbers` gives the values of its [`WIDE`] tokens.
#[inline(always)]
fn from_tokens<W: Iterator<Item = i64>>(
    tokens: &[u8],
    side: usize,
    wide_numbers: impl FnOnce() -> W,
) -> Option<Board> {
    let tokens = &tokens[..side * (side + 1)];
    let mut jumps = Jumps::<u8>::new();
    jumps.try_reserve_exact(tokens.len()).ok()?;
    jumps.extend_from_slice(tokens);
    jumps.chunks_exact_mut(side + 1).for_each(|row| row[side] = 0);
    if !is_number(std::mem::take(&mut jumps[tokens.len() - 2])) {
        return None;
    }
    if jumps.iter().fold(0, |all, jump| all | jump) <= LARGEST_NUMBER {
        return Some(Square { side, jumps }.into_board());
    }
    let mut wide = Vec::<u32>::new();
    wide.try_reserve_exact(jumps.len()).ok()?;
    wide.extend(jumps.iter().map(|&jump| u32::from(jump)));
    for (place, jump) in memchr::memchr_iter(WIDE, &jumps).zip(wide_numbers()) {
        wide[place] = jump.try_into().ok()?;
    }
    let is_cell = |&token: &u8| (token <= LARGEST_NUMBER) | (token == WIDE);
    let are_cells = jumps.iter().fold(true, |so_far, token| so_far & is_cell(token));
    are_cells.then(|| Square { side, jumps: wide.into() }.into_board())
}
