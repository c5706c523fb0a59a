//! Flood fill: finds the fewest jumps that reach each cell, without counting moves.
//!
//! Fill everything that steps can reach, spread by one jump, fill again, and so on K times. Each
//! round is a layer. The unit of work is a word of 64 cells, since one addition fills a whole run.
//!
//! ```text
//! 0 0 # 1 1 # # #
//! 0 0 # 1 # # 2 2      the layer of each free cell
//! # 0 # 1 1 # 2 2
//! ```
//!
//! This proves that a board has no route, and [`reduction`] builds on it.

pub(super) mod reduction;

use crate::base::budget::{Budget, Stop};
use crate::base::buffer::Buffer;
use crate::monkey::Board;
use crate::spec::cells::Cells;

/// The words that are visited between two checks of the limits.
const CHUNK: usize = 1024;

#[derive(Default)]
pub(super) struct Scratch {
    words: Vec<Word>,
    queue: Buffer<u32>,
    layer: Buffer<u32>,
}

/// Whether a route with at most K jumps exists.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Reach {
    /// The fill met the goal after this many visits to each word, on average.
    Goal(usize),
    NoRoute,
    /// The fill used up its visits.
    Unknown,
}

/// How many words a fill may visit before it gives up.
#[derive(Clone, Copy)]
pub(super) struct Visits {
    /// For each word of the board.
    pub(super) per_word: usize,
    /// One more for each so many cells that it has filled.
    pub(super) cells_per_visit: usize,
}

impl Visits {
    pub(super) const UNLIMITED: Self = Self::per_word(1 << 30);

    pub(super) const fn per_word(per_word: usize) -> Self {
        Self { per_word, cells_per_visit: 64 }
    }
}

/// Fills from the start until it meets the goal.
#[inline(always)]
pub(super) fn reach(
    board: &Board,
    visits: Visits,
    scratch: &mut Scratch,
    budget: &mut Budget,
) -> Result<Reach, Stop> {
    let mut fill = Fill::new(board, visits, scratch, budget)?;
    let (goal, goal_bit) = fill.goal(board);
    for jumps_left in (0..=board.useful_jumps()).rev() {
        let is_whole = fill.walk(|at, cells| at == goal && cells & goal_bit != 0, budget)?;
        if fill.words[goal].unreached & goal_bit == 0 {
            return Ok(Reach::Goal(fill.head.div_ceil(board.free.words().len())));
        } else if !is_whole {
            return Ok(Reach::Unknown);
        } else if fill.layer_len == 0 || jumps_left == 0 {
            break;
        }
        fill.jump();
    }
    Ok(Reach::NoRoute)
}

/// For each cell, whether it is a wall or can be reached with K jumps.
pub(in crate::monkey) fn reached_cells(
    board: &Board,
    budget: &mut Budget,
) -> Result<Vec<bool>, Stop> {
    let scratch = &mut Scratch::default();
    let mut fill = Fill::new(board, Visits::UNLIMITED, scratch, budget)?;
    for _ in 0..=board.useful_jumps() {
        if fill.walk(|_, _| false, budget)? && fill.layer_len == 0 {
            break;
        }
        fill.jump();
    }
    let is_reached = Cells::from_fn((board.free.rows(), board.free.columns()), |row, column| {
        fill.words[fill.start + row * fill.stride + column / 64].unreached >> (column % 64) & 1 == 0
    });
    Ok(is_reached.values)
}

#[derive(Clone, Copy, Default)]
struct Word {
    /// Free cells that have not been filled.
    unreached: u64,
    /// Cells that have been reached, and not yet filled from. Nonzero if the word is queued.
    seeds: u64,
    /// The cells of the current layer.
    newest: u64,
}

/// The words of the board, with a blank word between rows and two blank rows at either end.
struct Fill<'a> {
    words: &'a mut [Word],
    stride: usize,
    start: usize,
    /// A ring, whose length is a power of two.
    queue: &'a mut [u32],
    head: usize,
    tail: usize,
    /// The work left, in cells: each visit costs `visit_cost`, less the cells that it fills.
    allowance: i64,
    visit_cost: i64,
    /// The words that hold cells of the current layer.
    layer: &'a mut [u32],
    layer_len: usize,
}

impl<'a> Fill<'a> {
    /// A fill that has the start in its queue.
    #[inline(always)]
    fn new(
        board: &Board,
        visits: Visits,
        scratch: &'a mut Scratch,
        budget: &mut Budget,
    ) -> Result<Self, Stop> {
        let free = board.free.words();
        let per_row = board.free.words_per_row();
        let stride = per_row + 1;
        let start = 2 * stride + 1;
        let len = board.free.rows() * stride + 2 * start;
        let words = budget.filled_buffer(&mut scratch.words, len, Word::default())?;
        for (row, free) in words[start..].chunks_exact_mut(stride).zip(free.chunks_exact(per_row)) {
            row.iter_mut().zip(free).for_each(|(word, &free)| word.unreached = free);
        }
        let mut fill = Self {
            words,
            stride,
            start,
            queue: budget.buffer(&mut scratch.queue, (free.len() + 1).next_power_of_two())?,
            head: 0,
            tail: 0,
            allowance: (free.len() * visits.cells_per_visit) as i64 * visits.per_word as i64,
            visit_cost: visits.cells_per_visit as i64,
            layer: budget.buffer(&mut scratch.layer, free.len() + 1)?,
            layer_len: 0,
        };
        fill.offer(start, 1);
        Ok(fill)
    }

    /// The goal's word, and its bit there.
    fn goal(&self, board: &Board) -> (usize, u64) {
        (self.start + board.free.rows() * self.stride - 2, 1 << ((board.free.columns() - 1) % 64))
    }

    /// Queues those of `cells` that are free and not yet filled.
    #[inline(always)]
    fn offer(&mut self, at: usize, cells: u64) {
        let word = &mut self.words[at];
        let reached = cells & word.unreached;
        self.queue[self.tail & (self.queue.len() - 1)] = at as u32;
        self.tail += usize::from((reached != 0) & (word.seeds == 0));
        word.seeds |= reached;
    }

    /// Offers the cells `shift` columns to either side of `cells`.
    #[inline(always)]
    fn offer_beside(&mut self, at: usize, cells: u64, shift: u32) {
        self.offer(at, cells << shift | cells >> shift);
        let (left, right) = (cells << (64 - shift), cells >> (64 - shift));
        if left | right != 0 {
            self.offer(at - 1, left);
            self.offer(at + 1, right);
        }
    }

    /// Fills all that steps reach from the queued cells. Returns false if it ran out of visits, or
    /// if `stops_at` was true of a word and the cells just filled in it.
    #[inline(always)]
    fn walk(
        &mut self,
        stops_at: impl Fn(usize, u64) -> bool,
        budget: &mut Budget,
    ) -> Result<bool, Stop> {
        while self.head != self.tail {
            let at = self.queue[self.head & (self.queue.len() - 1)] as usize;
            self.head += 1;
            let word = &mut self.words[at];
            let filled = fill_runs(std::mem::take(&mut word.seeds), word.unreached);
            self.layer[self.layer_len] = at as u32;
            self.layer_len += usize::from(word.newest == 0);
            word.unreached &= !filled;
            word.newest |= filled;
            self.allowance += i64::from(filled.count_ones()) - self.visit_cost;
            if stops_at(at, filled) || self.allowance < 0 {
                return Ok(false);
            }
            if self.head.is_multiple_of(CHUNK) {
                budget.spend(CHUNK)?;
            }
            self.offer(at + 1, filled >> 63);
            self.offer(at - 1, filled << 63);
            self.offer(at + self.stride, filled);
            self.offer(at - self.stride, filled);
        }
        Ok(true)
    }

    /// Ends the current layer, and queues the cells that are one jump from it.
    #[inline(always)]
    fn jump(&mut self) {
        for index in 0..std::mem::take(&mut self.layer_len) {
            let at = self.layer[index] as usize;
            let cells = std::mem::take(&mut self.words[at].newest);
            self.offer_beside(at + self.stride, cells, 2);
            self.offer_beside(at - self.stride, cells, 2);
            self.offer_beside(at + 2 * self.stride, cells, 1);
            self.offer_beside(at - 2 * self.stride, cells, 1);
        }
    }
}

/// The runs of set bits in `open` that hold a bit of `seeds`.
#[inline(always)]
fn fill_runs(seeds: u64, open: u64) -> u64 {
    // A carry runs from each seed to the top of its run. Downwards takes doubling shifts.
    let mut filled = (open.wrapping_add(seeds) ^ open) & open | seeds;
    let mut through = open;
    for shift in [1, 2, 4, 8, 16, 32] {
        filled |= filled >> shift & through;
        through &= through >> shift;
    }
    filled
}
