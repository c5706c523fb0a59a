//! Lee's algorithm (wavefront expansion): advances every cell of a small board by one move at a
//! time.
//!
//! Of two arrivals at a cell within the same number of moves, the one with more jumps left
//! dominates. So a byte a cell is the whole state: one more than the most jumps left, or 0 if
//! unreached. A move is then the same few maxima for every cell, which vectors do 32 at a time.
//!
//! ```text
//! K = 1     2 0 0      2 2 0      2 2 2
//!           0 0 0  ->  2 0 1  ->  2 2 1
//!           0 0 0      0 1 0      2 1 1
//! ```

use super::attempt::Attempt;
use super::padded::Padded;
use crate::base::budget::Stop;
use crate::base::buffer::Buffer;
use crate::base::vector::{LANES, Stencil, Vector};
use crate::monkey::{Board, Move};
use crate::spec::search::{Detail, Query};

/// The search gives up after this many moves. A shorter route cannot need more jumps than a byte
/// counts.
pub(super) const MOST_MOVES: usize = 254;

#[derive(Default)]
pub(super) struct Scratch {
    open: Buffer<u32>,
    /// One level for each number of moves. Zero from `written` on.
    levels: Vec<u8>,
    written: usize,
}

/// The blocks of [`LANES`] cells in one level.
pub(super) fn blocks(board: &Board) -> usize {
    let padded = Padded::of(board);
    (padded.goal - padded.start) / LANES + 1
}

/// After each move, `gives_up` is told how many blocks it computed and how many cells changed.
#[inline(always)]
pub(super) fn search<V: Vector>(
    vector: V,
    board: &Board,
    scratch: &mut Scratch,
    mut gives_up: impl FnMut(usize, usize) -> bool,
    query: &mut Query<Move>,
) -> Result<Attempt, Stop> {
    let padded = Padded::of(board);
    let Scratch { open, levels, written } = scratch;
    let goal = padded.goal - padded.start;
    let blocks = blocks(board);
    let open = query.budget.buffer(open, blocks + 3)?;
    write_free_bits(board, padded, open);

    // The blank cells between levels are the border of both.
    let border = padded.start.next_multiple_of(LANES);
    let level = blocks * LANES + border;
    let back = |step: Move| level.wrapping_add(padded.offset(step));
    let [a, b, c, d] = Move::STEPS.map(back);
    let stencil = Stencil::new([level, a, b, c, d], Move::JUMPS.map(back));

    levels[..std::mem::take(written)].fill(0);
    let mut counted = 0;
    let mut base = border;
    query.budget.grow(levels, &mut counted, border + 32 * level)?;
    levels[base] = board.useful_jumps().min(MOST_MOVES) as u8 + 1;
    *written = base + level;
    for moves in 0..MOST_MOVES {
        if levels[base + goal] != 0 {
            if query.detail == Detail::Route {
                trace_back(levels, padded, base + goal, level, moves, query.route)?;
            }
            return Ok(Attempt::Answered(Some(moves as u32)));
        }
        base += level;
        query.budget.grow(levels, &mut counted, base + level)?;
        *written = base + level;
        let in_reach = blocks.min((moves + 1) * (2 * padded.stride + 1) / LANES + 1);
        let changed = vector.advance(levels, base, &open[..in_reach], &stencil);
        if changed == 0 {
            return Ok(Attempt::Answered(None));
        }
        if gives_up(in_reach, changed as usize) {
            break;
        }
    }
    Ok(Attempt::GaveUp)
}

/// The fewest moves, if the board fits a vector as bits and the kernels have a search for that.
#[inline(always)]
pub(super) fn search_on_bits<V: Vector>(vector: V, board: &Board) -> Option<Option<u32>> {
    let padded = Padded::of(board);
    let goal = padded.goal - padded.start;
    if padded.stride >= 32 || goal >= 512 {
        return None;
    }
    vector.cross_small_board(
        #[inline(always)]
        || {
            let mut open = [0; 16 + 3];
            write_free_bits(board, padded, &mut open);
            open.as_chunks().0[0]
        },
        padded.stride,
        goal,
        board.useful_jumps(),
    )
}

/// Writes the free cells as one string of bits, with the border between the rows.
#[inline(always)]
fn write_free_bits(board: &Board, padded: Padded, open: &mut [u32]) {
    let mut pending = 0u64;
    let mut pending_len = 0;
    let mut done = 0;
    let mut append = |bits: u32, len: usize| {
        pending |= u64::from(bits) << pending_len;
        open[done] = pending as u32;
        let is_full = usize::from(pending_len + len >= 32);
        pending >>= 32 * is_full;
        pending_len = (pending_len + len) % 32;
        done += is_full;
    };
    if padded.stride <= 32 {
        board.free.words().iter().for_each(|&row| append(row as u32, padded.stride));
    } else {
        for row in board.free.words().chunks_exact(board.free.words_per_row()) {
            for at in (0..padded.stride).step_by(32) {
                let bits = row.get(at / 64).map_or(0, |word| (word >> (at % 64)) as u32);
                append(bits, (padded.stride - at).min(32));
            }
        }
    }
    append(0, 0);
}

/// Walks back through the levels from the goal, at `at` in the last.
fn trace_back(
    levels: &[u8],
    padded: Padded,
    mut at: usize,
    level: usize,
    moves: usize,
    route: &mut Vec<Move>,
) -> Result<(), Stop> {
    let mut jumps_after = 0;
    for _ in 0..moves {
        let before = |step: Move| (at - level).wrapping_sub(padded.offset(step));
        let is_enough =
            |&step: &Move| levels[before(step)] > jumps_after + u8::from(step.is_jump());
        let step = Move::STEPS.into_iter().chain(Move::JUMPS).find(is_enough).ok_or(Stop::Fault)?;
        at = before(step);
        jumps_after += u8::from(step.is_jump());
        route.push(step);
    }
    route.reverse();
    Ok(())
}
