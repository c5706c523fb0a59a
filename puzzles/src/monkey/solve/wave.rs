//! Advances a whole small board one move at a time.
//!
//! Of two arrivals at a cell within the same number of moves, the one with more jumps left is
//! never worse. So a byte a cell is the whole state: one more than the most jumps left, or 0 if
//! unreached. A move is then the same few maxima for every cell, which vectors do 32 at a time.

use super::flat::Flat;
use super::{Attempt, JUMPS_IN_A_BYTE, Tried};
use crate::base::budget::Stop;
use crate::base::vector::{LANES, Stencil, Vector};
use crate::monkey::{Board, Move};
use crate::spec::search::{Detail, Query};

/// Rough costs in cycles, for telling when the front is so thin that a queue would be faster.
const BLOCK_COST: isize = 7;
const LEVEL_COST: isize = 35;
const QUEUED_CELL_COST: isize = 18;
const FIRST_CREDIT: isize = 300;

#[derive(Default)]
pub(super) struct Scratch {
    open: Vec<u32>,
    /// One level for each number of moves. Zero from `written` on.
    levels: Vec<u8>,
    written: usize,
}

/// Whether the wave lasts as long as a straight route of steps.
#[inline(always)]
pub(super) fn reaches_across(board: &Board) -> bool {
    board.distance() < JUMPS_IN_A_BYTE
}

#[inline(always)]
pub(super) fn search<V: Vector>(
    vector: V,
    board: &Board,
    scratch: &mut Scratch,
    query: &mut Query<Move>,
) -> Tried {
    let flat = Flat::of(board);
    let Scratch { open, levels, written } = scratch;
    let goal = flat.goal - flat.start;
    let blocks = goal / LANES + 1;
    let open =
        &query.budget.buffer(open, blocks + 3).map(|open| flatten(board, flat, open))?[..blocks];

    // The blank cells between levels are the border of both.
    let border = flat.start.next_multiple_of(LANES);
    let level = blocks * LANES + border;
    let back = |step: Move| level.wrapping_add(flat.offset(step));
    let [a, b, c, d] = Move::STEPS.map(back);
    let stencil = Stencil::new([level, a, b, c, d], Move::JUMPS.map(back));

    levels[..std::mem::take(written)].fill(0);
    let (mut paid, mut base, mut credit) =
        (0, border, FIRST_CREDIT + 2 * BLOCK_COST * blocks as isize);
    query.budget.grow(levels, &mut paid, border + 32 * level)?;
    levels[base] = board.useful_jumps().min(JUMPS_IN_A_BYTE) as u8 + 1;
    *written = base + level;
    // A route of so few moves cannot need more jumps than were counted.
    for moves in 0..JUMPS_IN_A_BYTE {
        if levels[base + goal] != 0 {
            if query.detail == Detail::Route {
                trace(levels, flat, base + goal, level, moves, query.route)?;
            }
            return Ok(Attempt::Settled(Some(moves as u32)));
        }
        base += level;
        query.budget.grow(levels, &mut paid, base + level)?;
        *written = base + level;
        let in_reach = blocks.min((moves + 1) * (2 * flat.stride + 1) / LANES + 1);
        let changed = vector.advance(levels, base, &open[..in_reach], &stencil);
        if changed == 0 {
            return Ok(Attempt::Settled(None));
        }
        credit += QUEUED_CELL_COST * changed as isize - BLOCK_COST * in_reach as isize - LEVEL_COST;
        if credit < 0 {
            break;
        }
    }
    Ok(Attempt::GaveUp)
}

/// The free cells as one string of bits, with the border between the rows.
#[inline(always)]
fn flatten<'a>(board: &Board, flat: Flat, open: &'a mut [u32]) -> &'a [u32] {
    let (mut pending, mut count, mut done) = (0u64, 0, 0);
    let mut append = |bits: u32, length: usize| {
        pending |= u64::from(bits) << count;
        open[done] = pending as u32;
        let is_full = usize::from(count + length >= 32);
        (pending, count, done) = (pending >> (32 * is_full), (count + length) % 32, done + is_full);
    };
    if flat.stride <= 32 {
        board.free.words().iter().for_each(|&row| append(row as u32, flat.stride));
    } else {
        for row in board.free.words().chunks_exact(board.free.words_per_row()) {
            for at in (0..flat.stride).step_by(32) {
                append(
                    row.get(at / 64).map_or(0, |word| (word >> (at % 64)) as u32),
                    (flat.stride - at).min(32),
                );
            }
        }
    }
    append(0, 0);
    open
}

/// Walks back through the levels from the goal, at `at` in the last.
fn trace(
    levels: &[u8],
    flat: Flat,
    mut at: usize,
    level: usize,
    moves: usize,
    route: &mut Vec<Move>,
) -> Result<(), Stop> {
    let mut jumps_after = 0;
    for _ in 0..moves {
        let before = |step: Move| (at - level).wrapping_sub(flat.offset(step));
        let is_enough =
            |&step: &Move| levels[before(step)] > jumps_after + u8::from(step.is_jump());
        let step = Move::STEPS.into_iter().chain(Move::JUMPS).find(is_enough).ok_or(Stop::Fault)?;
        (at, jumps_after) = (before(step), jumps_after + u8::from(step.is_jump()));
        route.push(step);
    }
    route.reverse();
    Ok(())
}
