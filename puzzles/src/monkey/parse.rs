//! Monkey as text: K, then W H, then H rows of W cells.

use super::{Board, LONGEST_SIDE, check_cell, check_sides};
use crate::base::bitgrid::{BitGrid, Words, low_bits};
use crate::base::failure::{Failure, FailureCode};
use crate::base::text::cursor::{Cursor, Line, Stop};
use crate::base::text::grid::{Cells, Grid, Style};
use crate::base::text::writing::write_line;
use crate::base::vector::{Portable, Vector};
use crate::spec::parse::{Outline, Parse};

const ROWS: Style = Style {
    row: "row",
    cells: Cells::Digits,
    is_row: |line| line.looks_like_numbers(),
    order: Some("monkey gives its width first, then its height"),
};

impl Parse for Board {
    type Layout = ();

    fn outline((): ()) -> Outline {
        Outline {
            description: "a line with K, a line with W H, then H lines of W cells, each 0 or 1",
            starts_with_one_number: true,
            has_distinct_headers: true,
        }
    }

    fn is_header((): (), line: Line) -> bool {
        let sides = || line.below().filter(|sides| sides.below().is_some())?.start.numbers();
        match line.start.numbers() {
            // Lines of nothing but 0 and 1 could be rows.
            Some([jumps]) => sides().is_some_and(|[width, height]| {
                width.min(height) > 0 && jumps.max(width).max(height) > 1
            }),
            None => line.start.numbers::<3>().is_some() && !is_cells(line.start),
        }
    }

    fn read((): (), cursor: &mut Cursor) -> Result<Self, Stop> {
        let first = *cursor;
        let [jumps] = cursor.take_numbers().ok_or(Stop::NoHeader)?;
        if cursor.starts_line() {
            cursor.skip_spacing();
        } else if is_cells(first) {
            return Err(Stop::NoHeader);
        }
        let header = *cursor;
        let Some([width, height]) = cursor.take_numbers() else {
            return Err(cursor.lacks(first, "the width and the height, W H"));
        };
        let (width, height) =
            check_sides(width, height).map_err(|failure| header.bad_header(*cursor, failure))?;
        let most_jumps = u32::try_from(jumps).map_err(|_| {
            let code = if jumps < 0 { FailureCode::Invalid } else { FailureCode::TooLarge };
            first.malformed(Failure::new(code, "K must be from 0 to the limit of 4294967295"))
        })?;
        let grid = Grid { header, start: *cursor, rows: height, columns: width, style: &ROWS };
        let tokens = grid.gather(cursor)?;
        if let Some(free) = from_tokens(Portable, &tokens, width, height) {
            return Ok(Self { most_jumps, free });
        }
        let mut cells = Vec::new();
        grid.check_cells(&tokens, *cursor, |index, cell| {
            cells.push(cell as u8);
            check_cell(index, width, cell)
        })?;
        Ok(Self { most_jumps, free: BitGrid::from_zeros(width, &cells) })
    }

    #[inline(always)]
    fn read_regular<V: Vector>(
        vector: V,
        (): (),
        cursor: &mut Cursor,
        boards: &mut Vec<Self>,
    ) -> Option<()> {
        let [jumps] = cursor.take_sizes()?;
        let [width @ 1..=LONGEST_SIDE, height @ 1..=LONGEST_SIDE] = cursor.take_sizes()? else {
            return None;
        };
        let free = from_tokens(vector, cursor.take_rows(vector, height, width)?, width, height)?;
        boards.push(Self { most_jumps: jumps.try_into().ok()?, free });
        Some(())
    }

    fn write(&self, (): (), out: &mut Vec<u8>) -> Result<(), Failure> {
        write_line(out, [self.most_jumps.into()]);
        write_line(out, [self.width().into(), self.height().into()]);
        for row in self.free.words().chunks(self.free.words_per_row()) {
            let end = out.len() + 2 * self.free.columns();
            for byte in
                row.iter().flat_map(|word| word.to_le_bytes()).take(self.free.columns().div_ceil(8))
            {
                out.extend(SPACED_CELLS[usize::from(byte)]);
            }
            out.truncate(end - 1);
            out.push(b'\n');
        }
        Ok(())
    }
}

/// The text of eight cells, by the bits of the free ones.
static SPACED_CELLS: [[u8; 16]; 256] = {
    let mut table = [*b"1 1 1 1 1 1 1 1 "; 256];
    let mut at = 0;
    while at < 256 * 8 {
        table[at / 8][at % 8 * 2] -= ((at / 8) >> (at % 8)) as u8 & 1;
        at += 1;
    }
    table
};

/// Whether the line could be a row, and so is not taken for `K W H`.
fn is_cells(start: Cursor) -> bool {
    start.peek().is_none_or(|line| line.tokens.iter().all(|&token| token <= 1))
}

/// The free cells, if these are the tokens of a valid board's rows.
#[inline(always)]
fn from_tokens<V: Vector>(
    vector: V,
    tokens: &[u8],
    width: usize,
    height: usize,
) -> Option<BitGrid> {
    let words = width.div_ceil(64);
    let in_last_word = low_bits(width - 64 * (words - 1));
    let mut free = Words::from_elem(0, height * words);
    let mut are_cells = u64::MAX;
    // An attribute needs the closure to be an argument.
    let mut word_at = std::convert::identity(
        #[inline(always)]
        |start: usize, in_row: u64| {
            let block = &tokens[start..].as_chunks().0[0];
            let zeros = vector.equal(block, 0);
            are_cells &= zeros | vector.equal(block, 1) | !in_row;
            zeros & in_row
        },
    );
    for (row, free) in free.chunks_exact_mut(words).enumerate() {
        let (last, whole) = free.split_last_mut()?;
        for (at, word) in whole.iter_mut().enumerate() {
            *word = word_at(row * (width + 1) + 64 * at, u64::MAX);
        }
        *last = word_at(row * (width + 1) + 64 * whole.len(), in_last_word);
    }
    (are_cells == u64::MAX && free[0] & 1 == 1).then(|| BitGrid::from_words(height, width, free))
}
