//! Snakes as a JSON matrix: square 1 is bottom-left, and the numbering turns round on each row.

use super::{Board, Builder, FEW_JUMPS};
use crate::base::failure::{Failure, FailureCode, at_cell};
use crate::base::text::cursor::{Cursor, Line, Stop, is_letter};
use crate::base::text::encoding::decode;
use crate::base::text::writing::write_numbers;
use crate::base::vector::tokens::{
    LARGEST_NUMBER, LINE_END, MINUS_ONE, ODD, WIDE, is_number, symbol,
};

const LONGEST_SIDE: usize = 1000;
/// The most cells that are taken between two looks at the room that is left.
const STRETCH: usize = 16;
const OPEN: u8 = symbol(b'[');
const CLOSE: u8 = symbol(b']');

/// The number of the square in a row and column, both counted from the top-left.
pub(super) fn square_at(side: usize, row: usize, column: usize) -> usize {
    let from_bottom = side - 1 - row;
    from_bottom * side + if from_bottom.is_multiple_of(2) { column + 1 } else { side - column }
}

/// Where the line's first list of numbers opens, unless that is in a comment or inside a sentence.
fn first_list(line: Line) -> Option<usize> {
    let opens_list = |at: usize| match line.tokens[at + 1..] {
        [] => line.after().next_filled().is_some_and(|row| {
            matches!(row.tokens, [OPEN, first, ..] if is_number(*first))
                || row.tokens == [OPEN] && row.below().is_some_and(Line::is_numbers)
        }),
        [OPEN] | [OPEN, OPEN, ..] => true,
        [OPEN, first, ..] | [first, ..] => is_number(first),
    };
    let at = memchr::memchr_iter(OPEN, line.tokens).find(|&at| opens_list(at))?;
    let is_text = |token: &&u8| !b"`*\"'".iter().any(|&mark| symbol(mark) == **token);
    let follows_word = line.tokens[..at]
        .iter()
        .rfind(is_text)
        .is_some_and(|&last| is_letter(last) || last == ODD && starts_with_words(line));
    let is_in_sentence = follows_word
        && line.tokens.iter().rfind(is_text).is_some_and(|&last| last != CLOSE && last != OPEN);
    (at == 0 || !is_in_sentence && !line.is_comment()).then_some(at)
}

/// Whether the text before the line's first bracket has letters, and is no label that ends in the
/// colon of Chinese and Japanese.
fn starts_with_words(line: Line) -> bool {
    let before = decode(line.start.written().split(|&byte| byte == b'[').next().unwrap_or(&[]));
    before.contains(char::is_alphabetic) && !before.trim_end().ends_with('：')
}

fn opening(line: Line) -> Option<usize> {
    first_list(line).filter(|&at| line.tokens.get(at + 1).is_none_or(|&next| next == OPEN))
}

/// Whether a matrix starts on the line, or the line is a whole one that lacks its first bracket.
pub(super) fn starts_on(line: Line) -> bool {
    opening(line).is_some()
        || is_meant(line)
            && line.tokens.ends_with(&[CLOSE; 2])
            && line.tokens.windows(2).any(|pair| pair == [CLOSE, OPEN])
}

/// Whether the line is a matrix or a piece of one, and so no note.
pub(super) fn is_meant(line: Line) -> bool {
    let is_row =
        |at: usize| line.count_numbers() > 1 && (at == 0 || line.tokens.contains(&MINUS_ONE));
    opening(line).is_some() || first_list(line).is_some_and(is_row)
}

struct Matrix {
    rows: usize,
    /// The length of the first row.
    side: usize,
    /// The row, the column and the number of each cell that is not -1, and then room for more.
    jumps: Vec<(u32, u32, i64)>,
    count: usize,
}

impl Matrix {
    /// Takes the row that opens at `cursor`.
    #[inline(always)]
    fn read_row(
        &mut self,
        cursor: &mut Cursor,
        wide: &mut impl Iterator<Item = i64>,
    ) -> Result<(), Failure> {
        let (row, mut width) = (self.rows as u32, 0);
        cursor.advance(1, 0);
        while width <= LONGEST_SIDE {
            if self.jumps.len() < self.count + STRETCH {
                self.jumps.resize(2 * self.jumps.len(), (0, 0, 0));
            }
            let (room, mut kept, mut taken) = (&mut self.jumps[self.count..][..STRETCH], 0, 0);
            // Where the -1s are cannot be predicted, so each cell is written, and then kept or not.
            while taken < STRETCH
                && let token = cursor.rest[taken]
                && (token <= LARGEST_NUMBER) | (token == MINUS_ONE)
            {
                room[kept % STRETCH] = (row, (width + taken) as u32, token.into());
                (kept, taken) = (kept + usize::from(token != MINUS_ONE), taken + 1);
            }
            cursor.advance(taken, 0);
            (self.count, width) = (self.count + kept, width + taken);
            match cursor.rest[0] {
                _ if taken == STRETCH => {}
                LINE_END => next_line(cursor)?,
                WIDE => {
                    room[kept] = (row, width as u32, wide.next().unwrap_or(0));
                    (self.count, width) = (self.count + 1, width + 1);
                    cursor.advance(1, 0);
                }
                CLOSE => break,
                OPEN => return Err(Failure::invalid("the brackets nest more than two deep")),
                _ => {
                    return Err(Failure::invalid(format!(
                        "row {} holds something that is not a whole number",
                        self.rows + 1
                    )));
                }
            }
        }
        self.rows += 1;
        if self.rows == 1 {
            self.side = width;
        }
        match (self.rows, self.side) {
            (row, _) if width == 0 => Err(Failure::invalid(format!("row {row} is empty"))),
            (row, _) if row.max(width) > LONGEST_SIDE => Err(Failure::new(
                FailureCode::TooLarge,
                format!("the matrix is past the limit of {LONGEST_SIDE} a side"),
            )),
            (row, side) if width != side => Err(Failure::invalid(format!(
                "row {row} has {width} numbers, but row 1 has {side}"
            ))),
            _ => Ok(()),
        }
    }

    /// Takes the rows after the opening bracket at `cursor`, and the closing one.
    fn read_rows(&mut self, cursor: &mut Cursor) -> Result<(), Failure> {
        let mut wide = cursor.wide_numbers();
        loop {
            cursor.advance(1, 0);
            if cursor.rest[0] == LINE_END {
                next_line(cursor)?;
            }
            match cursor.rest[0] {
                OPEN => self.read_row(cursor, &mut wide)?,
                CLOSE => {
                    cursor.advance(1, 0);
                    break Ok(());
                }
                _ => break Err(Failure::invalid("there is text outside the rows of the matrix")),
            }
        }
    }

    fn into_board(self) -> Result<Board, Failure> {
        let Self { rows, side, jumps, count } = self;
        if rows != side {
            return Err(Failure::invalid(format!(
                "the matrix is not square: it has {rows} rows of {side}"
            )));
        }
        let mut builder = Builder::new((side * side) as i64)?;
        builder.jumps.reserve_exact(count);
        for &(row, column, to) in &jumps[..count] {
            let (row, column) = (row as usize, column as usize);
            // No two cells are one square, so there is no need to look for a second jump from it.
            let jump = builder.check_ends(square_at(side, row, column) as i64, to);
            let blame = |failure: Failure| at_cell(row * side + column, side, &failure.message);
            builder.jumps.push(jump.map_err(blame)?);
        }
        Ok(builder.finish())
    }
}

/// Moves from a line's end inside a matrix to the line that goes on with it.
fn next_line(cursor: &mut Cursor) -> Result<(), Failure> {
    cursor.advance(1, 1);
    let line = { *cursor }.next_line().filter(|line| !line.tokens.starts_with(&[OPEN; 2]));
    *cursor = line.ok_or_else(|| Failure::invalid("the matrix is never closed"))?.start;
    Ok(())
}

/// Reads the matrix of a line such as `board = [[-1,-1],[-1,3]]`. If a number follows it, as in
/// `Output: 1`, the cursor stays on that line.
pub(super) fn read(cursor: &mut Cursor) -> Result<Board, Stop> {
    let first = cursor.peek().ok_or(Stop::NoHeader)?;
    cursor.advance(opening(first).ok_or(Stop::NoHeader)?, 0);
    let mut matrix =
        Matrix { rows: 0, side: 0, jumps: vec![(0, 0, 0); FEW_JUMPS + STRETCH], count: 0 };
    if let Err(failure) = matrix.read_rows(cursor) {
        let is_unclosed = cursor.starts_line()
            && cursor
                .peek()
                .is_none_or(|line| line.count_numbers() == 0 || opening(line).is_some());
        return Err(if is_unclosed { first.start } else { *cursor }.malformed(failure));
    }
    let rest = cursor.peek().ok_or(Stop::NoHeader)?;
    match rest.count_numbers() {
        0 => *cursor = rest.after(),
        _ if rest.tokens.contains(&OPEN) || rest.tokens.contains(&CLOSE) => {
            return Err(cursor.malformed(Failure::invalid("the line goes on after the matrix")));
        }
        _ => {}
    }
    matrix.into_board().map_err(|failure| first.start.refused(failure))
}

pub(super) fn write(board: &Board, out: &mut Vec<u8>) -> Result<(), Failure> {
    let side = board.squares.isqrt() as usize;
    if side * side != board.squares as usize {
        return Err(Failure::invalid("this judge's board is a square"));
    }
    let mut leads_to = vec![-1; side * side + 1];
    board.jumps().for_each(|(from, to)| leads_to[from as usize] = i64::from(to));
    for row in 0..side {
        out.extend(if row == 0 { b"[[" } else { b",[" });
        write_numbers(
            out,
            (0..side).map(|column| leads_to[square_at(side, row, column)]),
            b',',
            b']',
        );
    }
    out.extend(b"]\n");
    Ok(())
}
