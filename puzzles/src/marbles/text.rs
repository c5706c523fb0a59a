//! Marbles as text: rows and columns, then the rows in `. # O R B`.

use super::{Board, Builder, check_sides};
use crate::Failure;
use crate::bitgrid::BitGrid;
use crate::read::{
    Class, Clean, Halt, Header, Likeness, Line, LineEnd, Lines, NeedMore, Resume, Run, Skimmed,
    Style, Text, surplus_row,
};
use crate::scan::padded;
use crate::vector::Vector;
use std::fmt::Write;

/// The widest board that the quick path takes: a row is one vector.
const QUICK_COLUMNS: usize = 32;

const ROWS: Style = Style {
    row: "row",
    cells: "cells",
    is_by_character: |_, _| true,
    is_row: |line| line.text.contains(&b'#'),
    order: Some("marbles gives its rows first, then its columns"),
};

impl Text for Board {
    type Layout = ();

    fn starts_with_lone_number((): ()) -> bool {
        false
    }

    fn classify((): (), line: Line) -> Class {
        let is_symbols = |field: &[u8]| field.iter().all(|symbol| b"#.ORBorb".contains(symbol));
        let is_inline_grid = |(_, mut rest): ([i64; 2], crate::read::Fields)| rest.all(is_symbols);
        let is_one_row =
            line.fields().nth(1).is_none() || line.fields().all(|field| field.len() == 1);
        match line.fields().next() {
            _ if line.is_numbers() || line.leading_numbers().is_some_and(is_inline_grid) => {
                Class::Data
            }
            Some([b'#', ..]) if is_one_row && line.fields().all(is_symbols) => {
                if line.fields().flatten().all(|&symbol| symbol == b'#') {
                    Class::Ruler
                } else {
                    Class::Drawing
                }
            }
            _ => Class::Note,
        }
    }

    fn likeness((): (), first: Line, _: Lines) -> Result<Likeness, NeedMore> {
        Ok(first.numbers::<2>().map_or(Likeness::No, |_| Likeness::Certain))
    }

    fn read<'a>((): (), first: Line<'a>, rest: &mut Lines<'a>) -> Result<Self, Halt> {
        let header = Header::first(first, rest, "the numbers of rows and columns, N M")?;
        let [rows, columns] = header.numbers;
        let (rows, columns) =
            check_sides(rows, columns).map_err(|failure| header.refuse(failure, rest, rows))?;
        let mut builder = Builder::new(rows, columns);
        // A board that is taller than its header says ends in a row that is no border.
        let outcome = header
            .grid(rows, columns, &ROWS)
            .read(rest, |index, cell| builder.push(index, cell[0]));
        if let Err(Halt::Bad(_, Resume::Here)) = outcome {
            let mut after = *rest;
            let next = after.look()?.filter(|next| next.number == rest.number());
            next.map_or(Ok(()), |next| check_no_row(next, after, rows, columns))?;
        }
        outcome?;
        builder.finish().map_err(|failure| first.halt(failure, rest.seek_rest()))
    }

    fn check_end(&self, (): (), _: u64, next: Line, rest: Lines) -> Result<(), Halt> {
        check_no_row(next, rest, self.floor.rows(), self.floor.columns())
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
            let Some([rows @ 3..=super::LONGEST_SIDE, columns @ 3..=QUICK_COLUMNS]) =
                cursor.header()
            else {
                return Clean::stop(text, used, 0);
            };
            match skim_rows(vector, &mut cursor, rows, columns) {
                Some(board) => found.push(board, blank, rows + 1),
                None => return Clean::stop(text, used, rows * (columns + LineEnd::LONGEST)),
            }
        }
    }

    fn write(&self, (): (), out: &mut String) -> Result<(), Failure> {
        _ = writeln!(out, "{} {}", self.rows(), self.columns());
        let (cells, columns) = (self.cells(), self.floor.columns());
        (0..cells.len())
            .step_by(columns)
            .for_each(|start| _ = writeln!(out, "{}", &cells[start..][..columns]));
        Ok(())
    }
}

fn check_no_row(next: Line, rest: Lines, rows: usize, columns: usize) -> Result<(), Halt> {
    let is_row = matches!(Board::classify((), next), Class::Drawing | Class::Ruler);
    if is_row && ROWS.width(next, columns) == columns {
        Err(surplus_row(next, &rest, rows))
    } else {
        Ok(())
    }
}

#[inline(always)]
fn skim_rows<V: Vector>(
    vector: V,
    cursor: &mut Clean,
    rows: usize,
    columns: usize,
) -> Option<Board> {
    let (text, start) = (cursor.text, cursor.at);
    let line_end = Clean { text, at: start + columns }.line_end()?;
    let (stride, in_row) = (columns + line_end.length, u32::MAX >> (32 - columns));
    let (mut floor, mut is_clean) = (Vec::with_capacity(rows), true);
    // The cells that are neither wall nor empty, as a bit for each in each row.
    let (mut rows_with_pieces, mut pieces_in) = (0u128, [0; super::LONGEST_SIDE]);
    for (row, pieces) in pieces_in[..rows].iter_mut().enumerate() {
        let symbols = padded(text, start + row * stride);
        let open = !vector.equal(&symbols, b'#') & in_row;
        *pieces = open & !vector.equal(&symbols, b'.');
        rows_with_pieces |= u128::from(*pieces != 0) << row;
        is_clean &= line_end.is_at(text, start + row * stride + columns);
        floor.push(u64::from(open));
    }
    // A piece that is missing stays on the border, where `assemble` refuses it.
    let mut places = [(0, 0); 4];
    for _ in 0..3 {
        let row = rows_with_pieces.trailing_zeros() as usize;
        let pieces = pieces_in.get_mut(row)?;
        let column = pieces.trailing_zeros() as usize;
        *pieces &= *pieces - 1;
        rows_with_pieces &= !(u128::from(*pieces == 0) << row);
        let symbol = *text.get(start + row * stride + column)?;
        let slot = usize::from(symbol == b'R')
            + 2 * usize::from(symbol == b'B')
            + 3 * usize::from(symbol == b'O');
        places[slot] = (row as u8, column as u8);
    }
    cursor.at = start + rows * stride;
    let [_, red, blue, hole] = places;
    (is_clean && rows_with_pieces == 0).then_some(())?;
    Board::assemble(BitGrid::from_words(rows, columns, floor), [red, blue, hole])
}
