//! Jelly as text: N, then N rows of N numbers.

use super::{Board, Builder, Cells, LONGEST_SIDE, Square, check_side};
use crate::base::bitgrid::low_bits;
use crate::base::failure::{Failure, at_cell};
use crate::base::text::clean::{Clean, HEADER_BYTES, MOST_BLANK_LINES, Run};
use crate::base::text::fields::{Fields, expect_number, number};
use crate::base::text::grid::{Header, Style, surplus_row};
use crate::base::text::lines::{Halt, Line, Lines, NeedMore};
use crate::base::vector::Vector;
use crate::base::vector::tokens::{LARGEST_NUMBER, LINE_END, MINUS_ONE, Tokens};
use crate::spec::parse::{Likeness, Parse, Skimmed};
use std::fmt::Write;

/// What a judge writes in the cells.
#[derive(Clone, Copy)]
pub(crate) struct Layout {
    goal: i64,
    pub(super) least: i64,
    pub(super) most: i64,
}

impl Layout {
    pub(super) const BOJ: Self = Self { goal: -1, least: 0, most: 100 };
    pub(super) const ALGOSPOT: Self = Self { goal: 0, least: 1, most: 9 };
}

impl Parse for Board {
    type Layout = Layout;

    fn starts_with_lone_number(_: Layout) -> bool {
        true
    }

    fn likeness(layout: Layout, first: Line, rest: Lines) -> Result<Likeness, NeedMore> {
        let is_inline = |([side], cells): ([i64; 1], Fields)| {
            side > 1
                && side.checked_mul(side) == Some(cells.clone().count() as i64)
                && cells
                    .last()
                    .and_then(number)
                    .is_some_and(|goal| goal == -1 || goal == layout.goal)
        };
        if first.leading_numbers().is_some_and(is_inline) {
            return Ok(Likeness::LikeRows { is_usual: false });
        }
        let is_header = match first.numbers() {
            Some([1]) => rest.peek()?.is_some_and(|row| row.numbers::<1>().is_some()),
            Some([2..=i64::MAX]) => rest.peek()?.is_some_and(Style::NUMBERS.is_row),
            _ => false,
        };
        Ok(if is_header { Likeness::Likely } else { Likeness::No })
    }

    fn read<'a>(_: Layout, first: Line<'a>, rest: &mut Lines<'a>) -> Result<Self, Halt> {
        let header = Header::first(first, rest, "the side N")?;
        let [side] = header.numbers;
        let side = check_side(side).map_err(|failure| header.refuse(failure, rest, side))?;
        let mut builder = Builder::new(side);
        header.grid(side, side, &Style::NUMBERS).read(rest, |index, field| {
            builder.push(index, expect_number(field).map_err(|cause| at_cell(index, side, &cause))?)
        })?;
        Ok(builder.finish())
    }

    fn check_end(&self, _: Layout, _: u64, next: Line, rest: Lines) -> Result<(), Halt> {
        if self.len() > 1 && next.fields().count() == self.len() && next.is_numbers() {
            return Err(surplus_row(next, &rest, self.len()));
        }
        Ok(())
    }

    #[inline(always)]
    fn skim<V: Vector>(
        vector: V,
        _: Layout,
        text: &[u8],
        store: &mut Vec<u8>,
        found: &mut Skimmed<Self>,
    ) -> Run {
        // The first header is read from the text, since a large side has no token.
        let mut cursor = Clean { text, at: 0 };
        let mut blank = cursor.blank_lines();
        let Some([mut side @ 2..=LONGEST_SIDE]) = cursor.header() else {
            return Clean::stop(text, 0, 0);
        };
        let scanned = Tokens::scan(vector, &text[cursor.at..], store);
        let (tokens, mut rows, mut end) = (scanned.padded, 0, 0);
        let wanted = loop {
            let length = side * (side + 1);
            if rows + length > scanned.len() {
                break HEADER_BYTES + 5 * length;
            }
            let Some(board) = narrow(&tokens[rows..rows + length], side) else { break 0 };
            found.push(board, blank, side + 1);
            (end, blank) = (rows + length, 0);
            end += match side {
                2 => tiny_run::<2>(&tokens[end..], found),
                3 => tiny_run::<3>(&tokens[end..], found),
                _ => 0,
            };
            while tokens[end + blank] == LINE_END && blank < MOST_BLANK_LINES {
                blank += 1;
            }
            rows = end + blank + 2;
            match tokens[rows - 2..rows] {
                [next @ 2..=LARGEST_NUMBER, LINE_END] => side = next.into(),
                _ => break HEADER_BYTES,
            }
        };
        let used = if end == 0 { 0 } else { cursor.at + scanned.offset_of(end) };
        Run { used, wanted: (text.len() - used < wanted).then_some(wanted) }
    }

    fn write(&self, layout: Layout, out: &mut String) -> Result<(), Failure> {
        let (side, mut cells) = (self.len(), self.cells());
        cells[side * side - 1] = layout.goal;
        _ = writeln!(out, "{side}");
        for (index, cell) in cells.into_iter().enumerate() {
            _ = write!(out, "{cell}{}", if (index + 1) % side == 0 { '\n' } else { ' ' });
        }
        Ok(())
    }
}

#[inline(always)]
fn is_mark(token: u8) -> bool {
    token <= LARGEST_NUMBER || token == MINUS_ONE
}

/// Takes the tiny boards of one side that `tokens` starts with, and returns their length. Such a
/// board and its header fit in 16 tokens, which one mask checks.
#[inline(always)]
fn tiny_run<const SIDE: usize>(tokens: &[u8], found: &mut Skimmed<Board>) -> usize {
    let length = 2 + SIDE * (SIDE + 1);
    let [mask, pattern] = const { tiny_pattern(SIDE) };
    let (mut rest, mut count) = (tokens, 0);
    while let Some(board) = rest.first_chunk::<16>()
        && u128::from_le_bytes(*board) & mask == pattern
        && is_mark(board[length - 2])
    {
        (rest, count) = (&rest[length..], count + 1);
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
    let (length, mut mask, mut pattern, mut at) = (2 + side * (side + 1), [0; 16], [0; 16], 0);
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
fn narrow(tokens: &[u8], side: usize) -> Option<Board> {
    let mut jumps = tokens.to_vec();
    let mut is_clean = is_mark(std::mem::take(&mut jumps[tokens.len() - 2]));
    for row in jumps.chunks_exact_mut(side + 1) {
        is_clean &= std::mem::take(&mut row[side]) == LINE_END;
    }
    (is_clean && jumps.iter().copied().fold(0, u8::max) <= LARGEST_NUMBER)
        .then(|| Square { side, jumps }.into_board())
}
