//! The board as one array, with a border of two blocked cells in place of bounds checks.

use crate::monkey::{Board, Move};
use std::ops::Range;

#[derive(Clone, Copy)]
pub(super) struct Flat {
    /// Neighbouring rows share their border.
    pub(super) stride: usize,
    pub(super) start: usize,
    pub(super) goal: usize,
    pub(super) len: usize,
}

impl Flat {
    #[inline(always)]
    pub(super) fn of(board: &Board) -> Self {
        let stride = board.free.columns() + 2;
        let start = 2 * stride + 2;
        let goal = start + (board.free.rows() - 1) * stride + board.free.columns() - 1;
        // A narrow row is laid out as 16 cells at once.
        Self { stride, start, goal, len: goal + start + 16 }
    }

    /// What a move adds to an index, with wrapping.
    #[inline(always)]
    pub(super) fn offset(self, step: Move) -> usize {
        let (down, right) = step.offset();
        (down * self.stride as isize + right) as usize
    }

    /// Sets the cells of `rows`, and the border around them, to `free` or `wall`. A few cells after
    /// them are spoilt, so lay rows out from the top.
    #[inline(always)]
    pub(super) fn lay_out<T: Copy>(
        self,
        board: &Board,
        rows: Range<usize>,
        cells: &mut [T],
        [free, wall]: [T; 2],
    ) {
        let eight = |bits: u64| {
            std::array::from_fn::<_, 8, _>(
                |bit| if bits as u32 & 1 << bit == 0 { wall } else { free },
            )
        };
        let (per_row, mut at) = (board.free.words_per_row(), self.start + rows.start * self.stride);
        if rows.start == 0 {
            cells[..at].fill(wall);
        }
        let words = &board.free.words()[rows.start * per_row..rows.end * per_row];
        if self.stride <= 16 {
            for &word in words {
                let row = cells[at..][..16].as_chunks_mut().0;
                (row[0], row[1]) = (eight(word), eight(word >> 8));
                at += self.stride;
            }
        } else {
            for words in words.chunks_exact(per_row) {
                let (row, border) =
                    cells[at..].split_at_mut(board.free.columns().next_multiple_of(8));
                for (index, cells) in row.as_chunks_mut().0.iter_mut().enumerate() {
                    *cells = eight(words[index / 8] >> (index % 8 * 8));
                }
                border[..2].fill(wall);
                at += self.stride;
            }
        }
        if rows.end == board.free.rows() {
            cells[at..].fill(wall);
        }
    }
}
