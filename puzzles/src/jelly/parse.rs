//! Jelly as text: N, then N rows of N numbers.

use super::{Board, Builder, Cells, LONGEST_SIDE, Square, check_side};
use crate::base::bitgrid::low_bits;
use crate::base::failure::{Failure, at_cell};
use crate::base::text::clean::{Clean, HEADER_BYTES, MOST_BLANK_LINES, Run};
use crate::base::text::fields::{expect_number, number};
use crate::base::text::grid::{Header, Style, too_many_rows};
use crate::base::text::lines::{Line, Lines, NeedMore, ParseStop};
use crate::base::vector::Vector;
use crate::base::vector::tokens::{LARGEST_NUMBER, LINE_END, MINUS_ONE, Tokens};
use crate::spec::parse::{Confidence, Parse, Parsed, Promise};
use std::fmt::Write;

/// What a judge writes in the cells.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Layout {
    goal: i64,
    pub(super) least: i64,
    pub(super) most: i64,
}

impl Layout {
    pub(super) const BOJ: Self = Self { goal: -1, least: 0, most: 100 };
    pub(super) const ALGOSPOT: Self = Self { goal: 0, least: 1, most: 9 };

    /// Whether `line` ends as a board's last row does.
    fn ends_in_goal(self, line: Line) -> bool {
        line.fields().last().and_then(number).is_some_and(|mark| mark == -1 || mark == self.goal)
    }
}

impl Parse for Board {
    type Layout = Layout;

    fn describe(_: Layout) -> &'static str {
        "a line with N, then N lines of N numbers"
    }

    fn starts_with_single_number(_: Layout) -> bool {
        true
    }

    fn header(layout: Layout, first: Line, rest: Lines) -> Result<Option<Promise>, NeedMore> {
        let Some(([side @ 1..=i64::MAX], cells)) = first.leading_numbers() else { return Ok(None) };
        let cells = cells.count() as i64;
        if cells > 0 {
            let is_board =
                side > 1 && side.checked_mul(side) == Some(cells) && layout.ends_in_goal(first);
            return Ok(is_board.then(|| Promise::of(Confidence::Usual, 0)));
        }
        let is_row = |row: Line| match side {
            1 => row.numbers::<1>().is_some(),
            _ => (Style::NUMBERS.is_row)(row) || row.fields().count() as i64 == side,
        };
        Ok(rest.peek()?.is_some_and(is_row).then(|| Promise::of(Confidence::Likely, side)))
    }

    fn read<'a>(layout: Layout, first: Line<'a>, rest: &mut Lines<'a>) -> Result<Self, ParseStop> {
        let header = Header::of(first, "the side N")?;
        let [side] = header.numbers;
        let side = check_side(side).map_err(|failure| header.error(failure))?;
        let mut builder = Builder::new(side);
        header.grid(side, side, &Style::NUMBERS).read(rest, |index, field| {
            builder.push(index, expect_number(field).map_err(|cause| at_cell(index, side, &cause))?)
        })?;
        if first.fields().nth(1).is_some() && !layout.ends_in_goal(first) {
            check_not_a_row(first, side * side + 1, *rest)?;
        }
        Ok(builder.finish())
    }

    fn surplus_row(&self, _: Layout, _: u64, next: Line) -> Option<String> {
        let side = self.len();
        let is_row = side > 1 && next.fields().count() == side && next.is_numbers();
        is_row.then(|| too_many_rows(side))
    }

    #[inline(always)]
    fn read_fast<V: Vector>(
        vector: V,
        _: Layout,
        text: &[u8],
        store: &mut Vec<u8>,
        found: &mut Parsed<Self>,
    ) -> Run {
        // The first header is read from the text, since a large side has no token.
        let mut cursor = Clean { text, at: 0 };
        let mut blank = cursor.blank_lines();
        let Some([mut side @ 2..=LONGEST_SIDE]) = cursor.header() else {
            return Clean::stop(text, 0, 0);
        };
        // Tiny boards are taken with their headers, many at a time.
        let is_tiny = side <= 3 && blank == 0;
        let start = if is_tiny { 0 } else { cursor.at };
        let scanned = Tokens::scan(vector, &text[start..], store);
        let tokens = scanned.padded;
        // The first token of the rows under a header that has been read.
        let mut next_rows = (!is_tiny).then_some(0);
        // The token after the last board.
        let mut end = 0;
        let wanted = loop {
            if let Some(rows) = next_rows {
                let length = side * (side + 1);
                if rows + length > scanned.len() {
                    break HEADER_BYTES + 5 * length;
                }
                let Some(board) = board_from_tokens(&tokens[rows..rows + length], side) else {
                    break 0;
                };
                found.push(board, blank, side + 1);
                end = rows + length;
            }
            end += match side {
                2 => tiny_run::<2>(&tokens[end..], found),
                3 => tiny_run::<3>(&tokens[end..], found),
                _ => 0,
            };
            blank = 0;
            while tokens[end + blank] == LINE_END && blank < MOST_BLANK_LINES {
                blank += 1;
            }
            let header = end + blank;
            match tokens[header..header + 2] {
                [next @ 2..=LARGEST_NUMBER, LINE_END] => side = next.into(),
                _ => break HEADER_BYTES,
            }
            next_rows = Some(header + 2);
        };
        let used = if end == 0 { 0 } else { start + scanned.offset_of(end) };
        Run { used, wanted: (text.len() - used < wanted).then_some(wanted) }
    }

    fn write(&self, layout: Layout, out: &mut String) -> Result<(), Failure> {
        let side = self.len();
        let mut cells = self.cells();
        cells[side * side - 1] = layout.goal;
        _ = writeln!(out, "{side}");
        for (index, cell) in cells.into_iter().enumerate() {
            _ = write!(out, "{cell}{}", if (index + 1) % side == 0 { '\n' } else { ' ' });
        }
        Ok(())
    }
}

/// Refuses a board on one line that is also the first row of a square of numbers: a row of five
/// that starts with 2 reads as a whole 2x2 board.
fn check_not_a_row(first: Line, width: usize, rest: Lines) -> Result<(), ParseStop> {
    let mut below = rest.until_blank();
    for _ in 1..width {
        let row = rest.unless_stalled(below.look(), None)?;
        if row.is_none_or(|row| row.fields().count() != width) {
            return Ok(());
        }
    }
    Err(first.malformed(format!(
        "these lines may be a {width}x{width} board with no N above it; add N or, if each line is \
         a board, end it with the goal's -1"
    )))
}

#[inline(always)]
fn is_mark(token: u8) -> bool {
    token <= LARGEST_NUMBER || token == MINUS_ONE
}

/// Takes the tiny boards of one side that `tokens` starts with, and returns their length. Such a
/// board and its header fit in 16 tokens, which one mask checks.
#[inline(always)]
fn tiny_run<const SIDE: usize>(tokens: &[u8], found: &mut Parsed<Board>) -> usize {
    let length = 2 + SIDE * (SIDE + 1);
    let [mask, pattern] = const { tiny_pattern(SIDE) };
    let mut rest = tokens;
    let mut count = 0;
    while let Some(board) = rest.first_chunk::<16>()
        && u128::from_le_bytes(*board) & mask == pattern
        && is_mark(board[length - 2])
    {
        rest = &rest[length..];
        count += 1;
    }
    let board = |tokens: &[u8]| {
        let row = |row: usize, cells: usize| {
            let four = u32::from_le_bytes(tokens[1 + row * (SIDE + 1)..].as_chunks().0[0]);
            (u64::from(four >> 8) & low_bits(8 * cells)) << (8 * row * SIDE)
        };
        Board(if SIDE == 2 {
            Cells::Two(row(0, 2) | row(1, 1))
        } else {
            Cells::Three(row(0, 3) | row(1, 3) | row(2, 2))
        })
    };
    let run = &tokens[..count * length];
    // Arrays of a fixed length leave no bounds to check.
    match SIDE {
        2 => found.extend(SIDE + 1, run.as_chunks::<8>().0.iter().map(|tokens| board(tokens))),
        _ => found.extend(SIDE + 1, run.as_chunks::<14>().0.iter().map(|tokens| board(tokens))),
    }
    run.len()
}

/// The bits that are fixed in the tokens of a tiny board with its header, and their values.
const fn tiny_pattern(side: usize) -> [u128; 2] {
    let length = 2 + side * (side + 1);
    let mut mask = [0; 16];
    let mut pattern = [0; 16];
    let mut at = 0;
    while at < length {
        (mask[at], pattern[at]) = match at {
            0 => (u8::MAX, side as u8),
            _ if at == length - 2 => (0, 0),
            _ if at % (side + 1) == 1 => (u8::MAX, LINE_END),
            _ => (0x80, 0),
        };
        at += 1;
    }
    [u128::from_le_bytes(mask), u128::from_le_bytes(pattern)]
}

/// The board, if these are exactly the tokens of its rows.
#[inline(always)]
fn board_from_tokens(tokens: &[u8], side: usize) -> Option<Board> {
    let mut jumps = tokens.to_vec();
    let mut is_clean = is_mark(std::mem::take(&mut jumps[tokens.len() - 2]));
    for row in jumps.chunks_exact_mut(side + 1) {
        is_clean &= std::mem::take(&mut row[side]) == LINE_END;
    }
    (is_clean && jumps.iter().copied().fold(0, u8::max) <= LARGEST_NUMBER)
        .then(|| Square { side, jumps }.into_board())
}
