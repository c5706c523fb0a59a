//! Proves that a board has no route, without counting moves.
//!
//! Flood everything that steps can reach, spread by one jump, flood again, and so on K times. The
//! unit of work is a word of 64 cells, since one addition fills a whole run of free cells.

use super::{Attempt, Tried};
use crate::base::budget::{Budget, Stop};
use crate::monkey::Board;

/// The visits allowed for each word of the board, and those added for each jump. Corridors need
/// far more, and are left to the searches that follow them anyway.
const VISITS: usize = 3;
const VISITS_PER_JUMP: usize = 2;

#[derive(Default)]
pub(super) struct Scratch {
    words: Vec<Word>,
    queue: Vec<u32>,
    flooded: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Word {
    /// Free cells that have not been reached.
    dry: u64,
    /// Cells that have been reached, and not yet flooded from. Nonzero if the word is queued.
    seeds: u64,
    /// Cells that have been flooded, and not yet jumped from.
    fresh: u64,
}

struct Flood<'a> {
    words: &'a mut [Word],
    /// A ring, whose length is a power of two.
    queue: &'a mut [u32],
    tail: usize,
}

impl Flood<'_> {
    #[inline(always)]
    fn offer(&mut self, at: usize, cells: u64) {
        let word = &mut self.words[at];
        let reached = cells & word.dry;
        self.queue[self.tail & (self.queue.len() - 1)] = at as u32;
        self.tail += usize::from((reached != 0) & (word.seeds == 0));
        word.seeds |= reached;
    }

    /// Offers cells `shift` columns to either side of `cells`, in the word at `at` and beyond.
    #[inline(always)]
    fn offer_beside(&mut self, at: usize, cells: u64, shift: u32) {
        self.offer(at, cells << shift | cells >> shift);
        let (left, right) = (cells << (64 - shift), cells >> (64 - shift));
        if left | right != 0 {
            self.offer(at - 1, left);
            self.offer(at + 1, right);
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

/// Settles only a board whose goal cannot be reached, and only if that is quick to see.
#[inline(always)]
pub(super) fn search(board: &Board, scratch: &mut Scratch, budget: &mut Budget) -> Tried {
    flood(board, VISITS + VISITS_PER_JUMP * board.useful_jumps().min(32), scratch, budget)
}

/// Whether the goal can be reached, however long that takes to see.
pub(super) fn has_route(
    board: &Board,
    scratch: &mut Scratch,
    budget: &mut Budget,
) -> Result<bool, Stop> {
    Ok(flood(board, usize::MAX, scratch, budget)? != Attempt::Settled(None))
}

#[inline(always)]
fn flood(
    board: &Board,
    visits_per_word: usize,
    scratch: &mut Scratch,
    budget: &mut Budget,
) -> Tried {
    let (rows, per_row) = (board.free.rows(), board.free.words_per_row());
    let stride = per_row + 1;
    let start = 2 * stride + 1;
    let words =
        budget.filled_buffer(&mut scratch.words, rows * stride + 2 * start, Word::default())?;
    for (row, free) in
        words[start..].chunks_exact_mut(stride).zip(board.free.words().chunks_exact(per_row))
    {
        row.iter_mut().zip(free).for_each(|(word, &free)| word.dry = free);
    }
    let (goal, goal_bit) = (start + rows * stride - 2, 1 << ((board.free.columns() - 1) % 64));
    let queue = budget.buffer(&mut scratch.queue, (rows * per_row + 1).next_power_of_two())?;
    let flooded = budget.buffer(&mut scratch.flooded, rows * per_row + 1)?;
    let most_visits = (rows * per_row).saturating_mul(visits_per_word);

    let (mut flood, mut head) = (Flood { words, queue, tail: 0 }, 0);
    flood.offer(start, 1);
    for jumps_left in (0..=board.useful_jumps()).rev() {
        let mut count = 0;
        while head != flood.tail {
            let at = flood.queue[head & (flood.queue.len() - 1)] as usize;
            head += 1;
            let word = &mut flood.words[at];
            let filled = fill_runs(std::mem::take(&mut word.seeds), word.dry);
            flooded[count] = at as u32;
            count += usize::from(word.fresh == 0);
            word.dry &= !filled;
            word.fresh |= filled;
            if (at == goal && filled & goal_bit != 0) || head > most_visits {
                return Ok(Attempt::GaveUp);
            }
            budget.spend(1)?;
            flood.offer(at + 1, filled >> 63);
            flood.offer(at - 1, filled << 63);
            flood.offer(at + stride, filled);
            flood.offer(at - stride, filled);
        }
        if count == 0 || jumps_left == 0 {
            break;
        }
        for &at in &flooded[..count] {
            let (at, fresh) = (at as usize, std::mem::take(&mut flood.words[at as usize].fresh));
            flood.offer_beside(at + stride, fresh, 2);
            flood.offer_beside(at - stride, fresh, 2);
            flood.offer_beside(at + 2 * stride, fresh, 1);
            flood.offer_beside(at - 2 * stride, fresh, 1);
        }
    }
    Ok(Attempt::Settled(None))
}
