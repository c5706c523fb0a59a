//! The careful parser of a header and the rows under it, shared by every puzzle.

use super::error::excerpt;
use super::fields::number;
use super::lines::{Line, Lines, NeedMore, ParseStop};
use crate::base::failure::Failure;

/// A line that starts with `N` numbers. Reading its [`Self::grid`] checks what else is on it.
pub(crate) struct Header<'a, const N: usize> {
    pub(crate) numbers: [i64; N],
    line: Line<'a>,
    /// What else is on the line: the whole grid, if anything.
    inline: Option<Line<'a>>,
    /// What the numbers mean, such as "the side N".
    meaning: &'static str,
}

impl<'a, const N: usize> Header<'a, N> {
    pub(crate) fn of(line: Line<'a>, meaning: &'static str) -> Result<Self, ParseStop> {
        let (numbers, rest) = line.leading_numbers().ok_or_else(|| no_header(line, meaning))?;
        let inline = rest.clone().next().map(|_| Line { text: rest.0, ..line });
        Ok(Self { numbers, line, inline, meaning })
    }

    /// Reads the next line as a header. `before` is the line to blame if there is none.
    pub(crate) fn read(
        lines: &mut Lines<'a>,
        before: Line<'a>,
        meaning: &'static str,
    ) -> Result<Self, ParseStop> {
        match lines.next()? {
            Some(line) => Self::of(line, meaning),
            None => Err(before.malformed(format!("the input ends where {meaning} should follow"))),
        }
    }

    /// The error for numbers that the puzzle does not allow. With more on the line it may be no
    /// header at all, and that is said instead.
    pub(crate) fn error(&self, failure: Failure) -> ParseStop {
        match self.inline {
            Some(_) => no_header(self.line, self.meaning),
            None => ParseStop::Malformed(Box::new(self.line.error(failure))),
        }
    }

    /// The grid that this header promises.
    pub(crate) fn grid(&self, rows: usize, columns: usize, style: &'static Style) -> Grid<'a> {
        Grid { header: self.line, inline: self.inline, meaning: self.meaning, rows, columns, style }
    }
}

fn no_header(line: Line, meaning: &str) -> ParseStop {
    line.malformed(format!("expected a line with just {meaning}"))
}

/// How a puzzle writes its rows.
pub(crate) struct Style {
    /// What a row is called.
    pub(crate) row: &'static str,
    /// What its cells are called.
    pub(crate) cells: &'static str,
    /// Whether each character of this line is a cell, given the width; otherwise each word is.
    pub(crate) is_by_character: fn(Line, usize) -> bool,
    /// Whether a line of the wrong width is still meant as a row.
    pub(crate) is_row: fn(Line) -> bool,
    /// The order of the header's sides, if they can be swapped.
    pub(crate) order: Option<&'static str>,
}

impl Style {
    /// Rows of numbers.
    pub(crate) const NUMBERS: Self = Self {
        row: "row",
        cells: "numbers",
        is_by_character: |_, _| false,
        is_row: |line| {
            line.fields().nth(1).is_some() && line.fields().next().and_then(number).is_some()
        },
        order: None,
    };

    pub(crate) fn width(&self, line: Line, columns: usize) -> usize {
        if (self.is_by_character)(line, columns) {
            line.fields().map(<[u8]>::len).sum()
        } else {
            line.fields().count()
        }
    }
}

pub(crate) struct Grid<'a> {
    header: Line<'a>,
    inline: Option<Line<'a>>,
    meaning: &'static str,
    rows: usize,
    columns: usize,
    style: &'static Style,
}

impl<'a> Grid<'a> {
    /// Hands each cell to `take` in row-major order, with its index. The rows come a line each,
    /// or all on one line. After a refused cell the rest are only counted, to find the end.
    pub(crate) fn read(
        &self,
        lines: &mut Lines<'a>,
        mut take: impl FnMut(usize, &[u8]) -> Result<(), Failure>,
    ) -> Result<(), ParseStop> {
        let start = *lines;
        let total = self.rows * self.columns;
        match self.inline {
            Some(line) if total < 2 || self.style.width(line, self.columns) != total => {
                return Err(no_header(self.header, self.meaning));
            }
            None if lines.lacks(total) => return Err(ParseStop::NeedMore),
            _ => {}
        }
        let mut done = 0;
        let mut outcome = Ok(());
        while done < total {
            let next = if self.inline.is_some() { self.inline } else { lines.next()? };
            let width = next.map_or(0, |line| self.style.width(line, self.columns));
            // Counted by characters, a header such as `10 5` can have the width of a row.
            let is_row = |line: Line| line.numbers::<2>().is_none() || (self.style.is_row)(line);
            let fits = width == self.columns || (done == 0 && width == total);
            let Some(line) = next.filter(|&line| fits && is_row(line)) else {
                return Err(self.explain_bad_row(start, next, done)?);
            };
            outcome = outcome.and_then(|()| self.take_cells(line, done, &mut take));
            done += width;
        }
        outcome
    }

    fn take_cells(
        &self,
        line: Line,
        first_index: usize,
        take: &mut impl FnMut(usize, &[u8]) -> Result<(), Failure>,
    ) -> Result<(), ParseStop> {
        let indices = first_index..;
        let outcome = if (self.style.is_by_character)(line, self.columns) {
            let cells = line.fields().flat_map(|field| field.chunks(1));
            indices.zip(cells).try_for_each(|(index, cell)| take(index, cell))
        } else {
            indices.zip(line.fields()).try_for_each(|(index, cell)| take(index, cell))
        };
        outcome.map_err(|failure| line.refused(failure))
    }

    /// Says why `line`, after `done` cells, is not the row that the header promises.
    fn explain_bad_row(
        &self,
        start: Lines,
        line: Option<Line>,
        done: usize,
    ) -> Result<ParseStop, NeedMore> {
        let Self { header, rows, columns, style: &Style { row, cells, .. }, .. } = *self;
        if let Some(order) = self.style.order
            && rows != columns
            && self.is_swapped(start)?
        {
            return Ok(header.malformed(format!(
                "the header's two sides are swapped: {order}, but there are {columns} rows of {rows}"
            )));
        }
        let found = done / columns;
        let Some(line) = line.filter(|&line| (self.style.is_row)(line)) else {
            let next = match line {
                Some(line) => format!("line {} is no {row}", line.number),
                None => "the input ends".into(),
            };
            return Ok(header.malformed(format!(
                "{row}s are missing: the header says {rows}, but {found} follow, and then {next}"
            )));
        };
        let position = found + 1;
        if let Some(stray) = self.first_stray(line) {
            return Ok(
                line.malformed(format!("{row} {position} holds `{stray}` among its {cells}"))
            );
        }
        let width = self.style.width(line, columns);
        let cells = if width == 1 { cells.trim_end_matches('s') } else { cells };
        Ok(line.malformed(format!(
            "{row} {position} has {width} {cells}, but the header on line {} calls for {columns}",
            header.number
        )))
    }

    /// A word among numbers, or a character of several bytes, upsets the count of a row's cells.
    fn first_stray(&self, line: Line) -> Option<String> {
        if (self.style.is_by_character)(line, self.columns) {
            let mut from_stray = line.fields().filter_map(|field| {
                Some(&field[field.iter().position(|byte| !byte.is_ascii())?..])
            });
            Some(excerpt(from_stray.next()?).chars().take(1).collect())
        } else {
            line.fields().find(|field| number(field).is_none()).map(excerpt)
        }
    }

    fn is_swapped(&self, mut lines: Lines) -> Result<bool, NeedMore> {
        for _ in 0..self.columns {
            if lines.look()?.is_none_or(|line| {
                !(self.style.is_row)(line) || self.style.width(line, self.rows) != self.rows
            }) {
                return Ok(false);
            }
        }
        Ok(true)
    }
}

/// The cause of the error for a row that follows the last one that the header promised.
pub(crate) fn too_many_rows(rows: usize) -> String {
    format!("too many rows: the header says {rows}, and this is one more")
}
