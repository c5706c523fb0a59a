//! For how long the plain search by labels is the best way. The thresholds are measured ones.
//! They change no answer, but may change which of the shortest routes is found.

use super::SMALL_CELLS;
use super::labels::Guide;
use crate::monkey::Board;
use crate::spec::search::Search;

/// A search that keeps more labels than the largest board has cells could exhaust the budget.
const MOST_LABELS: usize = 17 << 20;

/// Goes on while the front is too thin for vectors to gain on a queue.
pub(super) struct WhileThin {
    widest_front: usize,
    labels_left: usize,
}

impl WhileThin {
    /// `None` for a small, open board, whose front is wide before a queue could pay for its start.
    #[inline(always)]
    pub(super) fn of(board: &Board) -> Option<Self> {
        let (cells, jumps) = (board.weight(), board.useful_jumps());
        let breadth = board.free.rows().min(board.free.columns());
        // What a move of the whole front costs with vectors, in labels. One that cannot jump is cheaper.
        let widest_front = match cells {
            ..=SMALL_CELLS => (9 + cells / 32) << usize::from(jumps == 0),
            _ => 12 + breadth / 8,
        };
        let is_open = cells <= SMALL_CELLS
            && jumps > 0
            && breadth * (jumps + 1) > 4 + cells / 64
            && has_rooms(board);
        (!is_open).then_some(Self { widest_front, labels_left: 2 * cells })
    }

    /// For when no vector way is left to try.
    pub(super) const TO_THE_END: Self = Self { widest_front: usize::MAX, labels_left: MOST_LABELS };
}

/// Whether a fair share of the free cells form 2x2 blocks, as they do not in corridors.
#[inline(always)]
fn has_rooms(board: &Board) -> bool {
    let (words, mut free, mut blocks) = (board.free.words(), 0, 0);
    for (upper, lower) in words.iter().zip(&words[board.free.words_per_row()..]) {
        free += upper.count_ones();
        blocks += (upper & lower & (upper & lower) >> 1).count_ones();
    }
    10 * blocks > free
}

impl Guide for WhileThin {
    #[inline(always)]
    fn widest_front(&self) -> usize {
        self.widest_front
    }

    #[inline(always)]
    fn gives_up(&mut self, labels: usize) -> bool {
        self.labels_left = self.labels_left.saturating_sub(labels);
        self.labels_left == 0
    }
}

/// Goes on while a cell takes so few labels that pricing the jumps would cost more.
pub(super) struct WhileFew {
    labels_per_cell: usize,
    labels: usize,
    cells: usize,
}

impl WhileFew {
    /// `None` if that is certain to hold, since a cell has at most K + 1 labels, or if the board is
    /// too small for prices to pay.
    #[inline(always)]
    pub(super) fn of(board: &Board) -> Option<Self> {
        // A large board shows early where it is heading.
        let labels_per_cell = if board.weight() > 100 * 100 { 2 } else { 4 };
        (board.useful_jumps() >= 6 && board.weight() > SMALL_CELLS).then_some(Self {
            labels_per_cell,
            labels: 0,
            cells: 0,
        })
    }
}

impl Guide for WhileFew {
    #[inline(always)]
    fn admits(&mut self, _: usize, _: u32, _: u32, is_first: bool) -> bool {
        self.cells += usize::from(is_first);
        true
    }

    #[inline(always)]
    fn gives_up(&mut self, labels: usize) -> bool {
        self.labels += labels;
        self.labels > MOST_LABELS.min(self.labels_per_cell * self.cells)
    }
}
