//! A plain grid, for building and cutting boards.

use std::ops::Range;

/// Rows and columns, or whichever two numbers measure a puzzle's board.
pub(crate) type Size = (usize, usize);

#[derive(Clone)]
pub(crate) struct Cells<T> {
    pub(crate) rows: usize,
    pub(crate) columns: usize,
    pub(crate) values: Vec<T>,
}

impl<T: Copy + PartialEq> Cells<T> {
    #[inline]
    pub(crate) fn from_fn((rows, columns): Size, mut value: impl FnMut(usize, usize) -> T) -> Self {
        let mut values = Vec::with_capacity(rows * columns);
        for row in 0..rows {
            values.extend((0..columns).map(|column| value(row, column)));
        }
        Self { rows, columns, values }
    }

    pub(crate) fn map<U>(self, change: impl Fn(T) -> U) -> Cells<U> {
        let values = self.values.into_iter().map(change).collect();
        Cells { rows: self.rows, columns: self.columns, values }
    }

    /// A line for each row.
    pub(crate) fn to_text(&self, separator: &str) -> String
    where
        T: ToString,
    {
        let line = |row: &[T]| Vec::from_iter(row.iter().map(T::to_string)).join(separator) + "\n";
        self.values.chunks(self.columns).map(line).collect()
    }

    pub(crate) fn at(&self, row: usize, column: usize) -> T {
        self.values[row * self.columns + column]
    }

    pub(crate) fn set(&mut self, row: usize, column: usize, value: T) {
        self.values[row * self.columns + column] = value;
    }

    pub(crate) fn transposed(&self) -> Self {
        Self::from_fn((self.columns, self.rows), |row, column| self.at(column, row))
    }

    pub(crate) fn without(&self, rows: Range<usize>, columns: Range<usize>) -> Self {
        let past = |at: usize, cut: &Range<usize>| if at < cut.start { at } else { at + cut.len() };
        Self::from_fn((self.rows - rows.len(), self.columns - columns.len()), |row, column| {
            self.at(past(row, &rows), past(column, &columns))
        })
    }

    /// The grid with a copy of one row after it, of one column, or of both.
    pub(crate) fn with_copies(&self, row: Option<usize>, column: Option<usize>) -> Self {
        let source = |at, copied: Option<usize>| at - usize::from(copied.is_some_and(|it| at > it));
        let size = (self.rows + row.iter().len(), self.columns + column.iter().len());
        Self::from_fn(size, |down, right| self.at(source(down, row), source(right, column)))
    }

    /// The grid less some rows or some columns, none of them within `border` of an edge.
    pub(crate) fn croppings(&self, border: usize) -> Vec<Self> {
        let inner = |len: usize| {
            cuts(len - 2 * border).into_iter().map(move |cut| cut.start + border..cut.end + border)
        };
        let rows = inner(self.rows).map(|cut| self.without(cut, 0..0));
        let mut all: Vec<_> =
            rows.chain(inner(self.columns).map(|cut| self.without(0..0, cut))).collect();
        all.retain(|cells| !cells.values.is_empty());
        all.sort_by_key(|cells| cells.values.len());
        all
    }

    /// The grid with `plainer` applied to one stretch of cells, wherever that changes something.
    pub(crate) fn plainer(&self, plainer: impl Fn(usize, T) -> T) -> Vec<Self> {
        let changes = |&at: &usize| plainer(at, self.values[at]) != self.values[at];
        let changing: Vec<_> = (0..self.values.len()).filter(changes).collect();
        let change = |cut: Range<usize>| {
            let mut cells = self.clone();
            changing[cut].iter().for_each(|&at| cells.values[at] = plainer(at, self.values[at]));
            cells
        };
        cuts(changing.len()).into_iter().map(change).collect()
    }
}

/// Stretches of `0..len` to try removing: all, halves, quarters and so on, down to single ones if
/// there are few, and otherwise just the first and the last.
pub(crate) fn cuts(len: usize) -> Vec<Range<usize>> {
    const FINEST: usize = 40;
    let lengths = std::iter::successors((len > 0).then_some(len), |&length| {
        (length > 1).then(|| length.div_ceil(2))
    });
    let stretches =
        |length: usize| (0..len).step_by(length).map(move |start| start..len.min(start + length));
    let ends = (len > FINEST).then(|| [0..1, len - 1..len]).into_iter().flatten();
    lengths.take_while(|length| len <= FINEST * length).flat_map(stretches).chain(ends).collect()
}
