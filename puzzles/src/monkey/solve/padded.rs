//! The board as one array, with a border of two blocked cells in place of bounds checks.
//!
//! ```text
//! # # # # #      Each row of the array is two cells longer than a row of the board.
//! # # # # #      Those two are the left border of this row and the right border of
//! # # S . .      the row before, so a move is the same offset from every cell.
//! # # . . G
//! # # # # #
//! ```

use crate::monkey::{Board, Move};
use std::cell::Cell;
use std::ops::Range;

/// The positions in the padded array.
#[derive(Clone, Copy)]
pub(super) struct Padded {
    /// The distance from a cell to the one below it.
    pub(super) stride: usize,
    pub(super) start: usize,
    pub(super) goal: usize,
    pub(super) len: usize,
}

impl Padded {
    pub(super) fn of(board: &Board) -> Self {
        let stride = board.free.columns() + 2;
        let start = 2 * stride + 2;
        let goal = start + (board.free.rows() - 1) * stride + board.free.columns() - 1;
        // `write_rows` writes eight cells at once.
        Self { stride, start, goal, len: goal + start + 8 }
    }

    /// What a move adds to an index, with wrapping.
    pub(super) fn offset(self, step: Move) -> usize {
        let (down, right) = step.offset();
        (down * self.stride as isize + right) as usize
    }

    /// The row and column of a cell, in the padded array.
    pub(super) fn place(self, cell: usize) -> (u32, u32) {
        (cell as u32 / self.stride as u32, cell as u32 % self.stride as u32)
    }

    /// Writes the cells of `rows` and the border around them, eight at a time from their bits. A few later
    /// cells are overwritten, so start at the top.
    #[inline(always)]
    pub(super) fn write_rows<T: Copy>(
        self,
        board: &Board,
        rows: Range<usize>,
        cells: &mut [T],
        expand: impl Fn(u8) -> [T; 8],
    ) {
        let wall = expand(0)[0];
        let per_row = board.free.words_per_row();
        let mut at = self.start + rows.start * self.stride;
        if rows.start == 0 {
            cells[..at].fill(wall);
        }
        let words = &board.free.words()[rows.start * per_row..rows.end * per_row];
        for words in words.chunks_exact(per_row) {
            if self.stride <= 16 {
                // A loop whose length differs from one small board to the next would be mispredicted.
                let row = &mut cells[at..][..self.stride.next_multiple_of(8)];
                let last = row.len() - 8;
                row[last..].copy_from_slice(&expand((words[0] >> last) as u8));
                row[..8].copy_from_slice(&expand(words[0] as u8));
            } else {
                let (row, border) =
                    cells[at..].split_at_mut(board.free.columns().next_multiple_of(8));
                for (index, cells) in row.as_chunks_mut().0.iter_mut().enumerate() {
                    *cells = expand((words[index / 8] >> (index % 8 * 8)) as u8);
                }
                border[..2].fill(wall);
            }
            at += self.stride;
        }
        if rows.end == board.free.rows() {
            cells[at..].fill(wall);
        }
    }
}

/// A padded array as five overlapping views, one for each row that a move can reach. They are
/// equally long, so one bounds check serves all twelve moves.
pub(super) struct Grid<'a, T> {
    rows: [&'a [Cell<T>]; 5],
    len: usize,
}

impl<'a, T> Grid<'a, T> {
    /// Inlined, or the caller would not know that the rows are equally long.
    #[inline(always)]
    pub(super) fn new(padded: Padded, cells: &'a mut [T]) -> Self {
        let cells = Cell::from_mut(cells).as_slice_of_cells();
        let len = (padded.len - 2 * padded.start) as u32 as usize;
        let row = |row: usize| &cells[row * padded.stride..][..len + 4];
        Self { rows: [row(0), row(1), row(2), row(3), row(4)], len }
    }

    /// One more than the largest offset of a cell.
    pub(super) fn len(&self) -> usize {
        self.len
    }

    /// The cell that is `offset` after the start.
    pub(super) fn at(&self, offset: usize) -> &'a Cell<T> {
        &self.rows[2][2 + offset]
    }

    /// Where `step` leads from the cell that is `offset` after the start.
    pub(super) fn after(&self, offset: usize, step: Move) -> &'a Cell<T> {
        let (down, right) = step.offset();
        &self.rows[(2 + down) as usize][(2 + right) as usize..][..self.len][offset]
    }
}
