//! Marbles as text: rows and columns, then the rows in `. # O R B`.

use super::{Board, Builder, Floor, SMALL_SIDE, check_sides};
use crate::base::bytes::padded;
use crate::base::failure::Failure;
use crate::base::text::clean::{Clean, LineEnd, Run};
use crate::base::text::grid::{Header, Style, too_many_rows};
use crate::base::text::lines::{Line, Lines, NeedMore, ParseStop};
use crate::base::vector::Vector;
use crate::spec::parse::{Class, Confidence, Parse, Parsed, Promise};
use std::fmt::Write;

/// The largest board that the fast parser takes. Beyond it, the search outweighs the reading.
const FAST_SIDE: usize = SMALL_SIDE + 2;

const ROWS: Style = Style {
    row: "row",
    cells: "cells",
    is_by_character: |_, _| true,
    is_row: |line| line.text.contains(&b'#'),
    order: Some("marbles gives its rows first, then its columns"),
};

impl Parse for Board {
    type Layout = ();

    fn describe((): ()) -> &'static str {
        "a line with N M, then N lines of M cells, such as `3 5`, `#####`, `#ROB#`, `#####`"
    }

    fn starts_with_single_number((): ()) -> bool {
        false
    }

    fn classify((): (), line: Line) -> Class {
        let is_symbols = |field: &[u8]| field.iter().all(|symbol| b"#.ORBorb".contains(symbol));
        let is_one_row =
            line.fields().nth(1).is_none() || line.fields().all(|field| field.len() == 1);
        match line.fields().next() {
            _ if line.is_meant_as_numbers() || is_header(line) => Class::Data,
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

    fn header((): (), first: Line, _: Lines) -> Result<Option<Promise>, NeedMore> {
        let lines = first.numbers().map_or(0, |[rows, _]| rows);
        Ok(is_header(first).then(|| Promise::of(Confidence::Certain, lines)))
    }

    fn read<'a>((): (), first: Line<'a>, rest: &mut Lines<'a>) -> Result<Self, ParseStop> {
        let header = Header::of(first, "the numbers of rows and columns, N M")?;
        let [rows, columns] = header.numbers;
        let (rows, columns) =
            check_sides(rows, columns).map_err(|failure| header.error(failure))?;
        let mut builder = Builder::new(rows, columns);
        let grid = header.grid(rows, columns, &ROWS);
        let outcome = grid.read(rest, |index, cell| builder.push(index, cell[0]));
        // A board that is taller than its header says ends in a row that is no border.
        if let Err(ParseStop::Refused(_)) = outcome
            && let Some(next) = rest.until_blank().peek()?
            && is_row(next, columns)
        {
            return Err(next.malformed(too_many_rows(rows)));
        }
        outcome?;
        builder.finish().map_err(|failure| first.refused(failure))
    }

    fn surplus_row(&self, (): (), _: u64, next: Line) -> Option<String> {
        let (rows, columns) = self.sides();
        is_row(next, columns).then(|| too_many_rows(rows))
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
            let Some([rows @ 3..=FAST_SIDE, columns @ 3..=FAST_SIDE]) = cursor.header() else {
                return Clean::stop(text, used, 0);
            };
            match read_rows_fast(vector, &mut cursor, rows, columns) {
                Some(board) => found.push(board, blank, rows + 1),
                None => return Clean::stop(text, used, rows * (columns + LineEnd::LONGEST)),
            }
        }
    }

    fn write(&self, (): (), out: &mut String) -> Result<(), Failure> {
        _ = writeln!(out, "{} {}", self.rows(), self.columns());
        let cells = self.cells();
        let columns = self.sides().1;
        (0..cells.len())
            .step_by(columns)
            .for_each(|start| _ = writeln!(out, "{}", &cells[start..][..columns]));
        Ok(())
    }
}

/// Two numbers, alone or with the whole grid after them.
fn is_header(line: Line) -> bool {
    line.leading_numbers::<2>()
        .is_some_and(|(_, mut rest)| rest.next().is_none_or(|cells| cells[0] == b'#'))
}

fn is_row(line: Line, columns: usize) -> bool {
    matches!(Board::classify((), line), Class::Drawing | Class::Ruler)
        && ROWS.width(line, columns) == columns
}

#[inline(always)]
fn read_rows_fast<V: Vector>(
    vector: V,
    cursor: &mut Clean,
    rows: usize,
    columns: usize,
) -> Option<Board> {
    let Clean { text, at: start } = *cursor;
    let line_end = Clean { text, at: start + columns }.line_end()?;
    let stride = columns + line_end.length;
    let in_row = (1 << columns) - 1;
    // The cells inside the border that are not walls, and those among them that are not empty.
    let mut floor = 0;
    let mut pieces = 0;
    let mut faults = 0;
    for row in (0..rows).rev() {
        let symbols = padded(text, start + row * stride);
        let open = !vector.equal(&symbols, b'#') & in_row;
        let border = if row == 0 || row == rows - 1 { in_row } else { 1 | 1 << (columns - 1) };
        faults |= open & border | u32::from(!line_end.is_at(text, start + row * stride + columns));
        if row > 0 {
            floor = floor << SMALL_SIDE | u64::from(open >> 1);
            pieces = pieces << SMALL_SIDE | u64::from((open & !vector.equal(&symbols, b'.')) >> 1);
        }
    }
    if faults != 0 || pieces.count_ones() != 3 {
        return None;
    }
    // A piece that is missing stays on the border, where `assemble` refuses it.
    let mut places = [(0, 0); 3];
    for _ in 0..3 {
        let at = pieces.trailing_zeros() as usize;
        let (row, column) = (at / SMALL_SIDE + 1, at % SMALL_SIDE + 1);
        let symbol = text[start + row * stride + column];
        for (place, piece) in places.iter_mut().zip(*b"RBO") {
            *place =
                std::hint::select_unpredictable(symbol == piece, (row as u8, column as u8), *place);
        }
        pieces &= pieces - 1;
    }
    cursor.at = start + rows * stride;
    Board::assemble((rows, columns), Floor::Small(floor), places)
}
