//! Breadth-first search on bit sets, which moves a whole row of cells at a time.
//!
//! For each jump length there is a mask of the cells that hold it. The cells of the front that are
//! in the mask move right by a shift, and down by a change of row:
//!
//! ```text
//! front     0 1 1 0 0 0
//! holds 2   1 1 0 0 1 0
//! both      0 1 0 0 0 0   -> two rows down as it is
//! shifted   0 0 0 1 0 0   -> this row
//! ```
//!
//! A level costs more with more lengths, but longer jumps need fewer levels, so the total is about
//! the same. Short jumps are where a queue is slowest, since they reach most of the board.

use super::depth_first::Jump;
use crate::base::bitgrid::low_bits;
use crate::base::budget::Stop;
use crate::base::buffer::Buffer;
use crate::base::vector::Vector;
use crate::jelly::{Move, Square};
use crate::spec::search::{Detail, Found, Query};

/// With longer jumps than this, few cells are reached and a queue is quicker.
const LONGEST_JUMP: usize = 24;
/// On a smaller board, a queue is done before the bit sets are built.
const LEAST_SIDE: usize = 24;
/// Every level is a pass over many rows, so on larger boards a queue is quicker.
const LARGEST_SIDE: usize = 128;
/// The rows that are moved together, in vectors.
const BLOCK: usize = 8;
/// Blank rows come first, for the jumps down into the first rows of the board to come from.
const FIRST_ROW: usize = LONGEST_JUMP;

/// A set of cells: for each 64 columns, a word for each row from [`FIRST_ROW`] on.
type CellSet<const WORDS: usize> = [[u64; FIRST_ROW + LARGEST_SIDE]; WORDS];

#[derive(Default)]
pub(super) struct Scratch {
    /// For each length from 1, the cells that hold it.
    masks: Buffer<u64>,
    /// The front of each level, if a route is wanted.
    fronts: Vec<u64>,
}

/// The longest jump that can stay on the board, if the board suits this search.
#[inline(always)]
pub(super) fn longest_jump<T: Jump>(square: &Square<T>) -> Option<usize> {
    if !(LEAST_SIDE..=LARGEST_SIDE).contains(&square.side) {
        return None;
    }
    let (side, zero) = (T::from(square.side as u8), T::from(0));
    let longest_of = |jumps: &[T]| {
        let on_board = jumps.iter().map(|&jump| if jump < side { jump } else { zero });
        Some(on_board.fold(zero, T::max).length()).filter(|&longest| longest <= LONGEST_JUMP)
    };
    // The first row rules out most of the boards that do not suit.
    longest_of(&square.jumps[..square.side])?;
    longest_of(&square.jumps)
}

/// `WORDS` is the words that a row takes.
#[inline(always)]
pub(super) fn fewest_moves<V: Vector, const WORDS: usize>(
    vector: V,
    square: &Square<impl Jump>,
    longest: usize,
    scratch: &mut Scratch,
    query: Query<Move>,
) -> Found {
    let Query { detail, budget, route, .. } = query;
    let side = square.side;
    let masks = budget.buffer(&mut scratch.masks, longest * WORDS * (FIRST_ROW + LARGEST_SIDE))?;
    let masks: &mut [CellSet<WORDS>] = masks.as_chunks_mut().0.as_chunks_mut().0;
    write_masks(vector, square, masks);

    // Only cells of the board are ever unseen, so what the masks hold beyond it does not matter.
    let mut unseen: CellSet<WORDS> = [[0; _]; WORDS];
    for (word, rows) in unseen.iter_mut().enumerate() {
        rows[FIRST_ROW..][..side].fill(low_bits((side - 64 * word).min(64)));
    }
    let mut sets: [CellSet<WORDS>; 2] = [[[0; _]; WORDS]; 2];
    let [mut front, mut next] = sets.each_mut();
    front[0][FIRST_ROW] = 1;
    // The blocks of rows that the front is in. Those of earlier fronts are left in both sets,
    // which is harmless, because the cells that they lead to have been seen.
    let (mut first_block, mut last_block) = (0, 0);
    let mut moves = 0;
    let mut counted = 0;
    while unseen[WORDS - 1][FIRST_ROW + side - 1] >> ((side - 1) % 64) != 0 {
        if detail == Detail::Route {
            let level = counted;
            budget.grow(&mut scratch.fronts, &mut counted, level + WORDS * side)?;
            for (saved, rows) in scratch.fronts[level..].chunks_exact_mut(side).zip(&*front) {
                saved.copy_from_slice(&rows[FIRST_ROW..][..side]);
            }
        }
        let end = (last_block + longest.div_ceil(BLOCK)).min((side - 1) / BLOCK) + 1;
        let mut occupied = 0u32;
        for block in first_block..end.min(LARGEST_SIDE / BLOCK) {
            let has_cells = advance(FIRST_ROW + block * BLOCK, masks, front, &mut unseen, next);
            occupied |= u32::from(has_cells) << block;
        }
        if occupied == 0 {
            return Ok(None);
        }
        first_block = occupied.trailing_zeros() as usize;
        last_block = occupied.ilog2() as usize;
        std::mem::swap(&mut front, &mut next);
        moves += 1;
    }
    if detail == Detail::Route {
        trace_back(square, longest, &scratch.fronts[..counted], route)?;
    }
    Ok(Some(moves))
}

#[inline(always)]
fn write_masks<V: Vector, const WORDS: usize>(
    vector: V,
    square: &Square<impl Jump>,
    masks: &mut [CellSet<WORDS>],
) {
    for row in 0..square.side.min(LARGEST_SIDE) {
        for word in 0..WORDS {
            let rest = &square.jumps[row * (square.side + 1) + 64 * word..];
            let mut cells = [0; 64];
            for (cell, &jump) in cells.iter_mut().zip(rest) {
                *cell = jump.into().min(255) as u8;
            }
            for (mask, length) in masks.iter_mut().zip(1..=u8::MAX) {
                mask[word][FIRST_ROW + row] = vector.equal(&cells, length);
            }
        }
    }
}

/// Writes to `next` the unseen cells that the front reaches in the block of rows from `row` on,
/// and marks them as seen. Returns whether there are any.
#[inline(always)]
fn advance<const WORDS: usize>(
    row: usize,
    masks: &[CellSet<WORDS>],
    front: &CellSet<WORDS>,
    unseen: &mut CellSet<WORDS>,
    next: &mut CellSet<WORDS>,
) -> bool {
    let mut moved_right = [[0u64; BLOCK]; WORDS];
    let mut moved_down = [[0u64; BLOCK]; WORDS];
    // Horner's rule: the cells that hold `length` are shifted once in this round and each later one.
    for length in (1..masks.len().min(LONGEST_JUMP) + 1).rev() {
        let mut carries = [0; BLOCK];
        for word in 0..WORDS {
            let (front, mask) = (&front[word], &masks[length - 1][word]);
            let (front_here, mask_here) = (&front[row..][..BLOCK], &mask[row..][..BLOCK]);
            let above = row - length;
            let (front_above, mask_above) = (&front[above..][..BLOCK], &mask[above..][..BLOCK]);
            for lane in 0..BLOCK {
                let moving = moved_right[word][lane] | front_here[lane] & mask_here[lane];
                moved_right[word][lane] = moving << 1 | carries[lane];
                carries[lane] = moving >> 63;
                moved_down[word][lane] |= front_above[lane] & mask_above[lane];
            }
        }
    }
    let mut any = 0;
    for word in 0..WORDS {
        let unseen = &mut unseen[word][row..][..BLOCK];
        let next = &mut next[word][row..][..BLOCK];
        for lane in 0..BLOCK {
            next[lane] = (moved_right[word][lane] | moved_down[word][lane]) & unseen[lane];
            unseen[lane] &= !next[lane];
            any |= next[lane];
        }
    }
    any != 0
}

/// Walks back from the goal. Each saved front holds its own level and perhaps cells of earlier
/// ones, but those cannot lead to a cell that was first reached in the next level.
fn trace_back(
    square: &Square<impl Jump>,
    longest: usize,
    fronts: &[u64],
    route: &mut Vec<Move>,
) -> Result<(), Stop> {
    let side = square.side;
    let (mut row, mut column) = (side - 1, side - 1);
    for front in fronts.chunks_exact(side * side.div_ceil(64)).rev() {
        let leads_here = |row: usize, column: usize, length: usize| {
            square.jumps[row * (side + 1) + column].length() == length
                && front[column / 64 * side + row] >> (column % 64) & 1 == 1
        };
        let from_left = |&length: &usize| leads_here(row, column - length, length);
        let from_above = |&length: &usize| leads_here(row - length, column, length);
        if let Some(length) = (1..=longest.min(column)).rev().find(from_left) {
            column -= length;
            route.push(Move::Right);
        } else {
            row -= (1..=longest.min(row)).rev().find(from_above).ok_or(Stop::Fault)?;
            route.push(Move::Down);
        }
    }
    route.reverse();
    Ok(())
}
