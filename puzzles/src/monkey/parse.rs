//! Monkey as text: K, then W H, then H rows of W cells.

use super::{Board, LONGEST_SIDE, check_cell, check_sides};
use crate::base::bitgrid::{BitGrid, Words, low_bits};
use crate::base::bytes::padded;
use crate::base::failure::{Failure, FailureCode};
use crate::base::text::clean::{Clean, LineEnd, Run};
use crate::base::text::fields::number;
use crate::base::text::grid::{Header, Style, too_many_rows};
use crate::base::text::lines::{Line, Lines, NeedMore, ParseStop};
use crate::base::vector::Vector;
use crate::spec::parse::{Confidence, Parse, Parsed, Promise};
use std::fmt::Write;

/// The text of the 64 cells that make one word.
const WORD_BYTES: usize = 128;

const ROWS: Style = Style {
    row: "row",
    cells: "cells",
    // A row without spaces, or a whole grid of such rows on one line.
    is_by_character: |line, width| {
        let mut fields = line.fields();
        let is_digits = |field: &[u8]| field.iter().all(u8::is_ascii_digit);
        fields.next().is_some_and(|first| {
            is_digits(first) && fields.all(|field| field.len() == width && first.len() == width)
        })
    },
    is_row: |line| line.fields().next().and_then(number).is_some(),
    order: Some("monkey gives its width first, then its height"),
};

impl Parse for Board {
    type Layout = ();

    fn describe((): ()) -> &'static str {
        "a line with K, a line with W H, then H lines of W cells, each 0 or 1"
    }

    fn starts_with_single_number((): ()) -> bool {
        true
    }

    fn header((): (), first: Line, rest: Lines) -> Result<Option<Promise>, NeedMore> {
        if let Some([jumps @ 0..=i64::MAX]) = first.numbers() {
            return Ok(match rest.peek()?.and_then(Line::numbers) {
                // Both lines could be rows of a narrow board.
                Some([1, 1]) if jumps <= 1 => Some(Promise::of(Confidence::Usual, 2)),
                Some([1..=i64::MAX, height @ 1..=i64::MAX]) => {
                    Some(Promise::of(Confidence::Likely, height.saturating_add(1)))
                }
                _ => None,
            });
        }
        Ok(match first.leading_numbers() {
            Some(([0..=i64::MAX, 1..=i64::MAX, height @ 1..=i64::MAX], mut cells))
                if !is_cells(first) =>
            {
                Some(match cells.next() {
                    Some(_) => Promise::of(Confidence::Usual, 0),
                    None => Promise::of(Confidence::Likely, height),
                })
            }
            _ => None,
        })
    }

    fn read<'a>((): (), first: Line<'a>, rest: &mut Lines<'a>) -> Result<Self, ParseStop> {
        if first.fields().nth(2).is_some() && !is_cells(first) {
            let header = Header::of(first, "K, or K W H")?;
            return read_rows(first, header.numbers, &header, rest);
        }
        let Some([jumps]) = first.numbers() else {
            return Err(first.malformed("expected a line with just K, the number of jumps"));
        };
        let header = Header::read(rest, first, "the width and the height, W H")?;
        let [width, height] = header.numbers;
        read_rows(first, [jumps, width, height], &header, rest)
    }

    fn surplus_row(&self, (): (), _: u64, next: Line) -> Option<String> {
        let width = self.free.columns();
        let is_row = is_cells(next) && ROWS.width(next, width) == width;
        is_row.then(|| too_many_rows(self.free.rows()))
    }

    #[inline(always)]
    fn read_fast<V: Vector>(
        vector: V,
        (): (),
        text: &[u8],
        _: &mut Vec<u8>,
        found: &mut Parsed<Self>,
    ) -> Run {
        let mut cursor = Clean { text, at: 0 };
        loop {
            let used = cursor.at;
            let blank = cursor.blank_lines();
            let header = cursor.header().and_then(|[jumps]| Some((jumps, cursor.header()?)));
            let Some((jumps, [width @ 1..=LONGEST_SIDE, height @ 1..=LONGEST_SIDE])) = header
            else {
                return Clean::stop(text, used, 0);
            };
            match read_rows_fast(vector, &mut cursor, width, height) {
                Some(free) => {
                    found.push(Self { most_jumps: jumps as u32, free }, blank, height + 2)
                }
                None => return Clean::stop(text, used, height * (2 * width + LineEnd::LONGEST)),
            }
        }
    }

    fn write(&self, (): (), out: &mut String) -> Result<(), Failure> {
        _ = writeln!(out, "{}\n{} {}", self.most_jumps, self.width(), self.height());
        for row in self.cells().chunks(self.free.columns()) {
            out.extend(row.iter().flat_map(|&cell| [char::from(b'0' + cell), ' ']));
            out.pop();
            out.push('\n');
        }
        Ok(())
    }
}

fn is_cells(line: Line) -> bool {
    let is_bits = |field: &[u8]| field.iter().all(|digit| matches!(digit, b'0' | b'1'));
    line.fields().all(is_bits)
        && (line.fields().nth(1).is_none() || line.fields().all(|field| field.len() == 1))
}

fn read_rows<'a, const N: usize>(
    first: Line<'a>,
    [jumps, width, height]: [i64; 3],
    header: &Header<'a, N>,
    rest: &mut Lines<'a>,
) -> Result<Board, ParseStop> {
    let (width, height) = check_sides(width, height).map_err(|failure| header.error(failure))?;
    let most_jumps = u32::try_from(jumps).map_err(|_| {
        let code = if jumps < 0 { FailureCode::Invalid } else { FailureCode::TooLarge };
        let failure = Failure::new(code, "K must be from 0 to the limit of 4294967295");
        ParseStop::Malformed(Box::new(first.error(failure)))
    })?;
    let mut cells = Vec::new();
    header.grid(height, width, &ROWS).read(rest, |index, field| {
        let cell = if let [digit @ (b'0' | b'1')] = *field { i64::from(digit - b'0') } else { -1 };
        cells.push(cell as u8);
        check_cell(index, width, cell)
    })?;
    Ok(Board { most_jumps, free: BitGrid::from_cells(width, &cells, |cell| cell == 0) })
}

/// Reads rows of digits with one space between them, which all end alike.
#[inline(always)]
fn read_rows_fast<V: Vector>(
    vector: V,
    cursor: &mut Clean,
    width: usize,
    height: usize,
) -> Option<BitGrid> {
    let start = cursor.at;
    let digits = 2 * width - 1;
    let line_end = Clean { at: start + digits, ..*cursor }.line_end()?;
    let stride = digits + line_end.length;
    let words = width.div_ceil(64);
    let text = Some(&cursor.text[start..]).filter(|text| text.len() >= height * stride)?;
    cursor.at += height * stride;
    // The last cell of a row has no space after it, so it is read apart.
    let last_bit = (width - 1) % 64;
    let before_last = low_bits(last_bit + 1) >> 1;
    let mut free = Words::from_elem(0, height * words);
    // The places that have held a 0 or a 1 in the last word of every row.
    let mut known_in_last = u64::MAX;
    let mut faults = 0;
    // An attribute needs the closure to be an argument.
    let mut read_row_end = std::convert::identity(
        #[inline(always)]
        |at: usize| {
            let spare;
            let text: &[u8; WORD_BYTES + 8] = match text[at..].first_chunk() {
                Some(text) => text,
                None => {
                    spare = padded(text, at);
                    &spare
                }
            };
            let [zeros, ones] = spaced_cells(vector, text, last_bit > 32);
            let differing = line_end.differences_after(b'1', &text[2 * last_bit..]);
            known_in_last &= zeros | ones;
            faults |= differing;
            zeros & before_last | u64::from(differing & 1) << last_bit
        },
    );
    let mut known = u64::MAX;
    if words == 1 {
        for (row, word) in free.iter_mut().enumerate() {
            *word = read_row_end(row * stride);
        }
    } else {
        for (row, free) in free.chunks_exact_mut(words).enumerate() {
            let whole = text[row * stride..].as_chunks::<WORD_BYTES>().0;
            for (word, text) in free[..words - 1].iter_mut().zip(whole) {
                let [zeros, ones] = spaced_cells(vector, text, true);
                *word = zeros;
                known &= zeros | ones;
            }
            free[words - 1] = read_row_end(row * stride + WORD_BYTES * (words - 1));
        }
    }
    // A last cell of 0 differs from 1 in the lowest bit alone.
    let is_clean = faults <= 1 && known & (known_in_last | !before_last) == u64::MAX;
    (is_clean && free[0] & 1 == 1).then(|| BitGrid::from_words(height, width, free))
}

/// The zeros and the ones among 32 cells, or 64 if `is_long`.
#[inline(always)]
fn spaced_cells<V: Vector>(vector: V, text: &[u8], is_long: bool) -> [u64; 2] {
    let halves = text.as_chunks().0;
    let low = vector.spaced_digits(&halves[0]);
    let high = if is_long { vector.spaced_digits(&halves[1]) } else { [0; 2] };
    [u64::from(high[0]) << 32 | u64::from(low[0]), u64::from(high[1]) << 32 | u64::from(low[1])]
}
