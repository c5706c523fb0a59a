//! Monkey as text: K, then W H, then H rows of W cells.

use super::{Board, LONGEST_SIDE, check_cell, check_sides};
use crate::base::bitgrid::{BitGrid, Words, low_bits};
use crate::base::bytes::padded;
use crate::base::failure::{Failure, FailureCode};
use crate::base::text::clean::{Clean, LineEnd, Run};
use crate::base::text::fields::number;
use crate::base::text::grid::{Header, Style, surplus_row};
use crate::base::text::lines::{Halt, Line, Lines, NeedMore};
use crate::base::vector::Vector;
use crate::spec::parse::{Likeness, Parse, Skimmed};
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

    fn starts_with_lone_number((): ()) -> bool {
        true
    }

    fn likeness((): (), first: Line, rest: Lines) -> Result<Likeness, NeedMore> {
        let is_header = match (first.numbers(), first.leading_numbers().map(|(numbers, _)| numbers))
        {
            (Some([jumps]), _) => {
                jumps >= 0
                    && rest
                        .peek()?
                        .and_then(Line::numbers)
                        .is_some_and(|[width, height]| width.min(height) > 0)
            }
            (_, Some([jumps, width, height])) => {
                jumps >= 0 && width.min(height) > 0 && !is_cells(first)
            }
            _ => false,
        };
        Ok(if is_header { Likeness::Likely } else { Likeness::No })
    }

    fn read<'a>((): (), first: Line<'a>, rest: &mut Lines<'a>) -> Result<Self, Halt> {
        if first.fields().nth(2).is_some() && !is_cells(first) {
            let header = Header::first(first, rest, "K, or K W H")?;
            return read_rows(first, header.numbers, &header, rest);
        }
        let Some([jumps]) = first.numbers() else {
            let failure = Failure::invalid("expected a line with just K, the number of jumps");
            return Err(first.halt(failure, rest.resume_unsure()));
        };
        let header = Header::read(rest, first, "the width and the height, W H")?;
        let [width, height] = header.numbers;
        read_rows(first, [jumps, width, height], &header, rest)
    }

    fn check_end(&self, (): (), _: u64, next: Line, rest: Lines) -> Result<(), Halt> {
        let width = self.free.columns();
        if is_cells(next)
            && ROWS.width(next, width) == width
            && Self::likeness((), next, rest)? == Likeness::No
        {
            return Err(surplus_row(next, &rest, self.free.rows()));
        }
        Ok(())
    }

    #[inline(always)]
    fn skim<V: Vector>(
        vector: V,
        (): (),
        text: &[u8],
        _: &mut Vec<u8>,
        found: &mut Skimmed<Self>,
    ) -> Run {
        let mut cursor = Clean { text, at: 0 };
        loop {
            let (used, blank) = (cursor.at, cursor.blank_lines());
            let header = cursor.header().and_then(|[jumps]| Some((jumps, cursor.header()?)));
            let Some((jumps, [width @ 1..=LONGEST_SIDE, height @ 1..=LONGEST_SIDE])) = header
            else {
                return Clean::stop(text, used, 0);
            };
            match skim_rows(vector, &mut cursor, width, height) {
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
) -> Result<Board, Halt> {
    let (width, height) =
        check_sides(width, height).map_err(|failure| header.refuse(failure, rest, height))?;
    let most_jumps = u32::try_from(jumps).map_err(|_| {
        let code = if jumps < 0 { FailureCode::Invalid } else { FailureCode::TooLarge };
        first.halt(
            Failure::new(code, "K must be from 0 to the limit of 4294967295"),
            rest.resume_past(height),
        )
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
fn skim_rows<V: Vector>(
    vector: V,
    cursor: &mut Clean,
    width: usize,
    height: usize,
) -> Option<BitGrid> {
    let (start, digits) = (cursor.at, 2 * width - 1);
    let line_end = Clean { at: start + digits, ..*cursor }.line_end()?;
    let (stride, words) = (digits + line_end.length, width.div_ceil(64));
    let text = Some(&cursor.text[start..]).filter(|text| text.len() >= height * stride)?;
    cursor.at += height * stride;
    // The last cell of a row has no space after it, so it is read apart.
    let last_bit = (width - 1) % 64;
    let before_last = low_bits(last_bit + 1) >> 1;
    let (mut free, mut known_in_last, mut faults) =
        (Words::from_elem(0, height * words), u64::MAX, 0);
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
            (known_in_last, faults) = (known_in_last & (zeros | ones), faults | differing);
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
                (*word, known) = (zeros, known & (zeros | ones));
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
