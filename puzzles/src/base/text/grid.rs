//! The careful reader of a header and the rows under it, shared by every puzzle.

use super::error::excerpt;
use super::fields::{Fields, number};
use super::lines::{Halt, Line, Lines, NeedMore, Resume};
use crate::base::failure::Failure;

/// A line that starts with `N` numbers. Reading its [`Self::grid`] checks what else is on it; a line
/// that has no grid is read with [`Line::numbers`].
pub(crate) struct Header<'a, const N: usize> {
    pub(crate) numbers: [i64; N],
    pub(crate) line: Line<'a>,
    /// What else is on the line: the whole grid, if anything.
    rest: Option<Line<'a>>,
    /// What the numbers mean, such as "the side N".
    meaning: &'static str,
}

impl<'a, const N: usize> Header<'a, N> {
    /// Reads the next line as a header. `before` is the line to blame if there is none.
    pub(crate) fn read(
        lines: &mut Lines<'a>,
        before: Line<'a>,
        meaning: &'static str,
    ) -> Result<Self, Halt> {
        let missing = lines.resume_at_header();
        let Some(line) = lines.next()? else {
            let failure = Failure::invalid(format!("the input ends where {meaning} should follow"));
            return Err(before.halt(failure, missing));
        };
        Self::of(line, meaning).ok_or_else(|| expected(line, meaning, missing))
    }

    /// Takes `line`, the first of an instance, as a header.
    pub(crate) fn first(
        line: Line<'a>,
        lines: &Lines,
        meaning: &'static str,
    ) -> Result<Self, Halt> {
        Self::of(line, meaning).ok_or_else(|| expected(line, meaning, lines.resume_unsure()))
    }

    fn of(line: Line<'a>, meaning: &'static str) -> Option<Self> {
        let (numbers, rest) = line.leading_numbers()?;
        let rest = rest.clone().next().map(|_| Line { text: rest.0, ..line });
        Some(Self { numbers, line, rest, meaning })
    }

    /// The fault for numbers that the puzzle refuses, in a header that promises `rows` lines.
    /// With more on the line it may be no header at all, and that is said instead.
    pub(crate) fn refuse(&self, failure: Failure, lines: &Lines, rows: i64) -> Halt {
        match self.rest {
            Some(_) => expected(self.line, self.meaning, lines.resume_unsure()),
            None => self.line.halt(failure, lines.resume_past(rows.max(0) as usize)),
        }
    }

    /// The grid that this header promises.
    pub(crate) fn grid(&self, rows: usize, columns: usize, style: &'static Style) -> Grid<'a> {
        Grid { header: self.line, inline: self.rest, meaning: self.meaning, rows, columns, style }
    }
}

fn expected(line: Line, meaning: &str, resume: Resume) -> Halt {
    line.halt(Failure::invalid(format!("expected a line with just {meaning}")), resume)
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
    /// or all on one line.
    pub(crate) fn read(
        &self,
        lines: &mut Lines<'a>,
        take: impl FnMut(usize, &[u8]) -> Result<(), Failure>,
    ) -> Result<(), Halt> {
        let unsure = lines.resume_past(self.rows);
        let Some((line, failure)) = self.read_all(lines, take)? else { return Ok(()) };
        // A note of the right width may have stood in for a missing row.
        Err(line.halt(failure, if (self.style.is_row)(line) { Resume::Here } else { unsure }))
    }

    /// Halts only for the wrong shape. It returns the first refused cell, after which the rest
    /// are only counted.
    pub(crate) fn read_all(
        &self,
        lines: &mut Lines<'a>,
        mut take: impl FnMut(usize, &[u8]) -> Result<(), Failure>,
    ) -> Result<Option<(Line<'a>, Failure)>, Halt> {
        let (start, total) = (*lines, self.rows * self.columns);
        if let Some(line) = self.inline
            && (total < 2 || self.style.width(line, self.columns) != total)
        {
            return Err(expected(self.header, self.meaning, start.resume_unsure()));
        }
        if self.inline.is_none() && lines.lacks(total) {
            return Err(Halt::NeedMore);
        }
        let (mut done, mut refused) = (0, None);
        while done < total {
            let next = if self.inline.is_some() { self.inline } else { lines.next()? };
            let width = next.map_or(0, |line| self.style.width(line, self.columns));
            // Counted by characters, a header such as `10 5` can have the width of a row.
            let is_row = |line: Line| line.numbers::<2>().is_none() || (self.style.is_row)(line);
            let fits = width == self.columns || (done == 0 && width == total);
            let Some(line) = next.filter(|&line| fits && is_row(line)) else {
                return Err(self.misfit(start, next, done)?);
            };
            if refused.is_none() {
                refused =
                    self.take_cells(line, done, &mut take).err().map(|failure| (line, failure));
            }
            done += width;
        }
        Ok(refused)
    }

    fn take_cells(
        &self,
        line: Line,
        first: usize,
        take: &mut impl FnMut(usize, &[u8]) -> Result<(), Failure>,
    ) -> Result<(), Failure> {
        let fields: Fields = line.fields();
        if (self.style.is_by_character)(line, self.columns) {
            (first..)
                .zip(fields.flat_map(|field| field.chunks(1)))
                .try_for_each(|(at, cell)| take(at, cell))
        } else {
            (first..).zip(fields).try_for_each(|(at, cell)| take(at, cell))
        }
    }

    /// Says why `line`, after `done` cells, is not the row that the header promises.
    fn misfit(&self, start: Lines, line: Option<Line>, done: usize) -> Result<Halt, NeedMore> {
        let Self { header, rows, columns, style: &Style { row, cells, .. }, .. } = *self;
        let halt =
            |line: Line, cause: String| line.halt(Failure::invalid(cause), start.resume_past(rows));
        if let Some(order) = self.style.order
            && rows != columns
            && self.is_swapped(start)?
        {
            let found = format!("there are {columns} rows of {rows}");
            return Ok(halt(
                header,
                format!("the header's two sides are swapped: {order}, but {found}"),
            ));
        }
        let found = done / columns;
        let Some(line) = line.filter(|&line| (self.style.is_row)(line)) else {
            let next = line.map_or("the input ends".into(), |line| {
                format!("line {} is no {row}", line.number)
            });
            let cause = format!(
                "{row}s are missing: the header says {rows}, but {found} follow, and then {next}"
            );
            return Ok(halt(header, cause));
        };
        let (width, position, at) = (self.style.width(line, columns), found + 1, header.number);
        if let Some(stray) = self.first_stray(line) {
            let cause = format!("{row} {position} holds `{stray}` among its {cells}");
            return Ok(halt(line, cause));
        }
        let cells = if width == 1 { cells.trim_end_matches('s') } else { cells };
        let promise = format!("the header on line {at} calls for {columns}");
        Ok(halt(line, format!("{row} {position} has {width} {cells}, but {promise}")))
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

/// The fault for a row that follows the last one that the header promised.
pub(crate) fn surplus_row(row: Line, after: &Lines, rows: usize) -> Halt {
    let cause = format!("too many rows: the header says {rows}, and this is one more");
    row.halt(Failure::invalid(cause), after.resume_at_header())
}
