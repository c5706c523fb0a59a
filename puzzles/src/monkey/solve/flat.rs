//! The board as one array, with a border of two blocked cells in place of bounds checks.

use crate::monkey::{Board, Move};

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
        Self { stride, start, goal, len: goal + start + 1 }
    }

    /// What a move adds to an index, with wrapping.
    #[inline(always)]
    pub(super) fn offset(self, step: Move) -> usize {
        let (down, right) = step.offset();
        (down * self.stride as isize + right) as usize
    }

    /// Sets each of `cells` to `free` or `blocked`.
    #[inline(always)]
    pub(super) fn lay_out<T: Copy>(self, board: &Board, cells: &mut [T], free: T, blocked: T) {
        let fours: [[T; 4]; 16] = std::array::from_fn(|bits| {
            std::array::from_fn(|bit| if bits >> bit & 1 == 1 { free } else { blocked })
        });
        cells[..self.start].fill(blocked);
        for (row, words) in board.free.words().chunks_exact(board.free.words_per_row()).enumerate()
        {
            // Whole fours run into the border and the next row, which is written later.
            let row =
                &mut cells[self.start + row * self.stride..][..self.stride.next_multiple_of(4)];
            for (at, four) in row.as_chunks_mut::<4>().0.iter_mut().enumerate() {
                let word = words.get(at / 16).copied().unwrap_or(0);
                *four = fours[(word >> (at % 16 * 4)) as usize & 15];
            }
        }
        cells[self.goal + 1..].fill(blocked);
    }
}
