//! Snakes as a JSON matrix: square 1 is bottom-left, and the numbering turns round on each row.

use super::{Board, Builder};
use crate::base::failure::{Failure, FailureCode, at_cell};
use crate::base::text::fields::{Fields, expect_number, skip_separators};
use crate::base::text::lines::{Line, Lines, NeedMore, ParseStop};

const LONGEST_SIDE: usize = 1000;

/// The line from its opening bracket on, if a matrix starts in it.
fn start(line: Line<'_>) -> Option<&[u8]> {
    // A title such as `[Example 1]` has no second bracket.
    let opens = |at: &usize| match skip_separators(&line.text[at + 1..]) {
        [] => matches!(Fields(&line.text[..*at]).last(), None | Some([.., b'=' | b':'])),
        rest => rest[0] == b'[',
    };
    memchr::memchr(b'[', line.text).filter(opens).map(|at| &line.text[at..])
}

/// Whether a matrix starts in `line`, with a number after at most two brackets.
pub(super) fn starts_here(line: Line, mut rest: Lines) -> Result<bool, NeedMore> {
    let mut text = start(line);
    let mut depth = 0;
    while let Some(symbols) = text.map(skip_separators) {
        text = match symbols {
            [] => rest.look()?.map(|line| line.text),
            [b'[', inner @ ..] if depth < 2 => {
                depth += 1;
                Some(inner)
            }
            _ => return Ok(depth == 2 && symbols[0] != b'['),
        };
    }
    Ok(false)
}

/// Whether the line is a matrix or a piece of one, and so no note.
pub(super) fn is_meant(line: Line) -> bool {
    start(line).is_some()
        || [b"],[", b"-1,", b"-1]"]
            .iter()
            .any(|piece| memchr::memmem::find(line.text, *piece).is_some())
            && line.text.contains(&b']')
}

/// The number of the square in a row and column, both counted from the top-left.
pub(super) fn square_at(side: usize, row: usize, column: usize) -> usize {
    let from_bottom = side - 1 - row;
    from_bottom * side + if from_bottom.is_multiple_of(2) { column + 1 } else { side - column }
}

#[derive(Default)]
struct Matrix {
    depth: usize,
    rows: usize,
    /// The length of the first row, once it has ended.
    side: usize,
    cells: Vec<i64>,
}

impl Matrix {
    /// Takes the brackets and numbers of one line.
    fn feed(&mut self, text: &[u8]) -> Result<(), Failure> {
        for piece in text.split_inclusive(|byte| matches!(byte, b'[' | b']')) {
            let numbers = piece.strip_suffix(b"[").or(piece.strip_suffix(b"]")).unwrap_or(piece);
            for field in Fields(numbers) {
                self.push(field)?;
            }
            match (piece.last(), self.depth) {
                (Some(b'[' | b']'), 0) if self.rows > 0 => {
                    return Err(Failure::invalid("the line goes on after the matrix"));
                }
                (Some(b'['), 2) => {
                    return Err(Failure::invalid("the brackets nest more than two deep"));
                }
                (Some(b'['), _) => self.depth += 1,
                (Some(b']'), 2) => self.end_row()?,
                (Some(b']'), _) if self.rows == 0 => {
                    return Err(Failure::invalid("the matrix has no rows"));
                }
                (Some(b']'), _) => self.depth = 0,
                _ => {}
            }
        }
        Ok(())
    }

    fn push(&mut self, field: &[u8]) -> Result<(), Failure> {
        if self.depth == 0 && field == b"}" {
            // The matrix was the last field of a JSON object.
            return Ok(());
        } else if self.depth != 2 {
            return Err(Failure::invalid("there is text outside the rows of the matrix"));
        }
        if self.rows == LONGEST_SIDE || self.cells.len() - self.rows * self.side == LONGEST_SIDE {
            let message = format!("the matrix is past the limit of {LONGEST_SIDE} a side");
            return Err(Failure::new(FailureCode::TooLarge, message));
        }
        self.cells.push(expect_number(field).map_err(Failure::invalid)?);
        Ok(())
    }

    fn end_row(&mut self) -> Result<(), Failure> {
        let width = self.cells.len() - self.rows * self.side;
        self.rows += 1;
        self.depth = 1;
        if self.rows == 1 {
            self.side = width;
        }
        match (self.rows, self.side) {
            (row, _) if width == 0 => Err(Failure::invalid(format!("row {row} is empty"))),
            (row, side) if width != side => Err(Failure::invalid(format!(
                "row {row} has {width} numbers, but row 1 has {side}"
            ))),
            _ => Ok(()),
        }
    }

    fn board(&self) -> Result<Board, Failure> {
        let Self { rows, side, .. } = *self;
        if rows != side {
            return Err(Failure::invalid(format!(
                "the matrix is not square: it has {rows} rows of {side}"
            )));
        }
        let mut builder = Builder::new((side * side) as i64)?;
        for (index, &to) in self.cells.iter().enumerate().filter(|&(_, &to)| to != -1) {
            let from = square_at(side, index / side, index % side);
            builder
                .push(from as i64, to)
                .map_err(|failure| at_cell(index, side, &failure.message))?;
        }
        Ok(builder.finish())
    }
}

pub(super) fn read<'a>(first: Line<'a>, rest: &mut Lines<'a>) -> Result<Board, ParseStop> {
    let Some(mut text) = start(first) else {
        return Err(first.malformed("expected a matrix such as [[-1,-1],[-1,3]]"));
    };
    let mut matrix = Matrix::default();
    let mut line = first;
    loop {
        matrix.feed(text).map_err(|failure| ParseStop::Malformed(Box::new(line.error(failure))))?;
        if matrix.depth == 0 {
            return matrix.board().map_err(|failure| first.refused(failure));
        }
        let goes_on = |next: &Line| start(*next).is_none_or(|text| text.len() == 1);
        line = rest
            .next()?
            .filter(goes_on)
            .ok_or_else(|| first.malformed("the matrix is never closed"))?;
        text = line.text;
    }
}

pub(super) fn write(board: &Board, out: &mut String) -> Result<(), Failure> {
    let side = board.squares.isqrt() as usize;
    if side * side != board.squares as usize {
        return Err(Failure::invalid("this judge's board is a square"));
    }
    let mut leads_to = vec![-1; side * side + 1];
    board.jumps().for_each(|(from, to)| leads_to[from as usize] = i64::from(to));
    let row = |row: usize| {
        let cells: Vec<_> =
            (0..side).map(|column| leads_to[square_at(side, row, column)].to_string()).collect();
        format!("[{}]", cells.join(","))
    };
    out.push_str(&format!("[{}]\n", (0..side).map(row).collect::<Vec<_>>().join(",")));
    Ok(())
}
