//! The rows under a header, for every puzzle.

use super::cursor::{Cursor, Line, Stop};
use super::error::excerpt;
use super::tokenised::{PADDING, out_of_memory};
use crate::base::failure::{Failure, at_cell};
use crate::base::vector::tokens::{LINE_END, MINUS_ONE, ODD, WIDE, is_number};

/// How a puzzle writes its rows.
pub(crate) struct Style {
    /// What a row is called.
    pub(crate) row: &'static str,
    pub(crate) cells: Cells,
    /// Whether a line of the wrong width is still meant as a row.
    pub(crate) is_row: fn(Line) -> bool,
    /// The order of the header's sides, if they can be swapped.
    pub(crate) order: Option<&'static str>,
}

#[derive(PartialEq)]
pub(crate) enum Cells {
    Numbers,
    /// Single digits, which need no spaces between them.
    Digits,
    Symbols,
}

/// The rows that a header promises.
#[derive(Clone, Copy)]
pub(crate) struct Grid<'a> {
    pub(crate) header: Cursor<'a>,
    /// Just after the header's numbers.
    pub(crate) start: Cursor<'a>,
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) style: &'static Style,
}

impl<'a> Grid<'a> {
    /// Takes the rows, and lays their cells out as regular rows are, with [`PADDING`] after the last.
    /// They may have blank lines between them, be digits without spaces, or be all on one line.
    pub(crate) fn gather(self, cursor: &mut Cursor<'a>) -> Result<Vec<u8>, Stop> {
        let Self { rows, columns, .. } = self;
        let is_inline = !cursor.starts_line();
        if is_inline && rows * columns < 2 {
            return Err(Stop::NoHeader);
        }
        let mut tokens = Vec::with_capacity((rows * (columns + 1)).min(1 << 12) + PADDING);
        let (mut digits, mut done) = (Vec::new(), 0);
        while done < rows {
            let line = cursor.next_line();
            let cells = line.map_or(&[][..], |line| self.cells_of(line, &mut digits));
            let is_first_spaced_row =
                done == 0 && line.is_some_and(|line| line.tokens.len() == columns);
            // Under a header of one column, a long line is more likely one row that is too wide.
            if done == 0 && cells.len() == rows * columns && (is_inline || columns > 1) {
                done = rows;
            } else if is_inline || is_first_spaced_row && cursor.must_wait_for((rows - 1) * columns)
            {
                return Err(Stop::NoHeader);
            } else if cells.len() != columns {
                return Err(self.explain(line, done));
            } else {
                done += 1;
            }
            let room = tokens.try_reserve(cells.len() + cells.len() / columns + PADDING);
            room.map_err(|_| self.header.malformed(out_of_memory()))?;
            for row in cells.chunks(columns) {
                tokens.extend_from_slice(row);
                tokens.push(LINE_END);
            }
        }
        tokens.extend([ODD; PADDING]);
        Ok(tokens)
    }

    /// The cells on a line: none if it is a note.
    fn cells_of<'b>(self, line: Line<'b>, digits: &'b mut Vec<u8>) -> &'b [u8] {
        // A word such as `1.5` is one bad cell, however many tokens it has.
        if self.style.cells != Cells::Symbols
            && !line.is_numbers()
            && line.may_be_row()
            && line.words().count() == self.columns
            && let Some(stray) = line.words().position(|word| !is_whole_number(word))
        {
            *digits = vec![0; self.columns];
            digits[stray] = ODD;
            return digits;
        }
        let is_spaced = [self.columns, self.columns * self.rows].contains(&line.tokens.len());
        match self.style.cells {
            Cells::Symbols => line.tokens,
            _ if !line.looks_like_numbers() => &[],
            Cells::Digits if !is_spaced => {
                let words =
                    line.start.written().split(|&byte| !byte.is_ascii_digit() && byte != b'-');
                let words = words.filter(|word| !word.is_empty());
                // The header's numbers come first if they share the line.
                let mut words = words.rev().take(line.tokens.len()).collect::<Vec<_>>();
                words.reverse();
                if !line.is_numbers()
                    || words.iter().any(|word| word.len() % self.columns != 0 || word[0] == b'-')
                {
                    return line.tokens;
                }
                digits.clear();
                words.iter().for_each(|word| digits.extend(word.iter().map(|digit| digit - b'0')));
                digits
            }
            _ => line.tokens,
        }
    }

    /// Hands each cell of the gathered `tokens` to `take` in row-major order, with its index. A cell is
    /// a number's value, or a symbol's character in lower case. The rows end before `end`.
    pub(crate) fn check_cells(
        self,
        tokens: &[u8],
        end: Cursor,
        mut take: impl FnMut(usize, i64) -> Result<(), Failure>,
    ) -> Result<(), Stop> {
        let mut wide = self.start.wide_numbers();
        let cells = tokens.iter().copied().filter(|&token| token != LINE_END);
        for (index, token) in cells.take(self.rows * self.columns).enumerate() {
            let row = || {
                let lines = std::iter::successors({ self.start }.next_line(), |line| line.below());
                lines
                    .take(index / self.columns + 1)
                    .take_while(|line| line.start.line < end.line)
                    .last()
            };
            let blame = |failure| row().map_or(self.header, |row| row.start).refused(failure);
            let cell = match token {
                0 if self.style.cells == Cells::Symbols => b'0'.into(),
                _ if self.style.cells == Cells::Symbols => {
                    if is_number(token) || token == ODD {
                        0
                    } else {
                        (token & 0x7F).into()
                    }
                }
                MINUS_ONE => -1,
                WIDE => wide.next().unwrap_or(i64::MAX),
                _ if is_number(token) => token.into(),
                _ => {
                    let word = row().and_then(|row| self.first_stray(row)).unwrap_or_default();
                    let cause = format!("`{word}` is not a whole number");
                    return Err(blame(at_cell(index, self.columns, &cause)));
                }
            };
            take(index, cell).map_err(blame)?;
        }
        Ok(())
    }

    /// Says why `line`, after `done` rows, is not the row that the header promises.
    fn explain(self, line: Option<Line>, done: usize) -> Stop {
        let Self { header, rows, columns, style: &Style { row, is_row, order, .. }, .. } = self;
        let cells = if self.style.cells == Cells::Numbers { "number" } else { "cell" };
        let swapped = Self { rows: columns, columns: rows, ..self };
        let position = done + 1;
        let has_stray = |line: Line| {
            line.start.number(0).is_some() && (2..line.tokens.len()).contains(&line.count_numbers())
        };
        let (at, cause) = match (order.filter(|_| swapped.is_shape()), line) {
            (Some(order), _) => (
                header,
                format!(
                    "the header's two sides are swapped: {order}, but there are {columns} rows of {rows}"
                ),
            ),
            (_, Some(line)) if is_row(line) || has_stray(line) => (
                line.start,
                match self.first_stray(line) {
                    Some(stray) => format!("{row} {position} holds `{stray}` among its {cells}s"),
                    None => {
                        let width = self.cells_of(line, &mut Vec::new()).len();
                        let (plural, header) =
                            (if width == 1 { "" } else { "s" }, header.file_line());
                        format!(
                            "{row} {position} has {width} {cells}{plural}, but the header on line {header} calls for {columns}"
                        )
                    }
                },
            ),
            _ => {
                let next = match line {
                    Some(line) => format!("line {} is no {row}", line.start.file_line()),
                    None => "the board ends".into(),
                };
                (
                    header,
                    format!(
                        "{row}s are missing: the header says {rows}, but {done} follow, and then {next}"
                    ),
                )
            }
        };
        at.malformed(Failure::invalid(cause))
    }

    /// Whether there are this many lines of this width.
    fn is_shape(self) -> bool {
        let (mut cursor, mut digits) = (self.start, Vec::new());
        (0..self.rows).all(|_| {
            cursor
                .next_line()
                .is_some_and(|line| self.cells_of(line, &mut digits).len() == self.columns)
        })
    }

    /// A word among numbers, or a character of several bytes among symbols.
    fn first_stray(self, line: Line) -> Option<String> {
        if self.style.cells == Cells::Symbols {
            return excerpt(line.start.written())
                .chars()
                .find(|cell| !cell.is_ascii())
                .map(String::from);
        }
        line.words().find(|word| !is_whole_number(word)).map(excerpt)
    }
}

fn is_whole_number(word: &[u8]) -> bool {
    let digits = word.strip_prefix(b"-").unwrap_or(word);
    !digits.is_empty() && digits.iter().all(u8::is_ascii_digit)
}
