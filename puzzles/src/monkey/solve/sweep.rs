//! Searches by waste: how far a route falls short of always heading for the goal.
//!
//! A step right or down wastes 0 and a step back 1; a jump wastes 0 to 3. A route with `j` jumps
//! and waste `w` has `D - 2j + 2w` moves, where `D` is the distance by steps on an empty board. So
//! if `w` is the least waste of any route, one that has that waste and uses all K jumps is shortest.
//!
//! For each waste in turn, a byte a cell holds one more than the most jumps left on arrival. Moves
//! that waste nothing lead to later antidiagonals, so one pass over those fills a level, a vector
//! at a time. The way back from the goal then jumps whenever it can afford to.

use super::{Attempt, JUMPS_IN_A_BYTE, Tried};
use crate::base::budget::Stop;
use crate::base::vector::{LANES, Stencil, Vector};
use crate::monkey::{Board, Move};
use crate::spec::search::Query;

/// The most memory for levels. It is fixed, so that the route does not depend on the budget.
const MOST_BYTES: usize = 384 << 20;

/// On giving up, more memory than this is freed for the next search.
const KEPT_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Scratch {
    open: Vec<u32>,
    levels: Vec<u8>,
}

/// Where a cell is in a level: antidiagonal by antidiagonal, and by row within each.
#[derive(Clone, Copy)]
struct Layout {
    pitch: usize,
    /// The blank cells before the first antidiagonal, and after the last.
    border: usize,
    level: usize,
}

impl Layout {
    fn of(board: &Board) -> Self {
        // Room for the whole vectors around an antidiagonal, and for two blank cells.
        let pitch =
            (board.free.rows() + 2).min(board.free.columns() + 2 + LANES).next_multiple_of(LANES);
        let border = 3 * pitch + LANES;
        Self {
            pitch,
            border,
            level: border + board.distance() * pitch + board.free.rows().next_multiple_of(LANES),
        }
    }

    /// How far before a cell is the one from which `step` leads to it.
    #[inline(always)]
    fn back(self, step: Move) -> usize {
        let (down, right) = step.offset();
        (waste(step) * self.level).wrapping_add_signed((down + right) * self.pitch as isize + down)
    }

    /// The sources of a cell in the level for `most_waste`. One that does not exist yet repeats another.
    #[inline(always)]
    fn stencil(self, most_waste: usize) -> Stencil {
        let back = |step: Move, first: Move| {
            self.back(if waste(step) <= most_waste { step } else { first })
        };
        let [a, b, c, d] = Move::STEPS.map(|step| back(step, Move::STEPS[0]));
        Stencil::new(
            [self.level * most_waste.min(1), a, b, c, d],
            Move::JUMPS.map(|step| back(step, Move::JUMPS[0])),
        )
    }
}

#[inline(always)]
fn waste(step: Move) -> usize {
    let (down, right) = step.offset();
    (down.abs() + right.abs() - down - right) as usize / 2
}

/// Whether a route that wastes nothing has room for all K jumps.
#[inline(always)]
pub(super) fn suits(board: &Board) -> bool {
    3 * board.useful_jumps() <= board.distance()
}

#[inline(always)]
pub(super) fn search<V: Vector>(
    vector: V,
    board: &Board,
    scratch: &mut Scratch,
    query: &mut Query<Move>,
) -> Tried {
    let (rows, columns, distance) = (board.free.rows(), board.free.columns(), board.distance());
    let (jumps, layout) = (board.useful_jumps(), Layout::of(board));
    if !suits(board) {
        return Ok(Attempt::GaveUp);
    }
    let per_diagonal = rows.div_ceil(LANES);
    let open = query.budget.buffer(&mut scratch.open, (distance + 128) * per_diagonal)?;
    slant(board, open);

    // As many levels as cost about what the other searches would.
    let affordable = board.free.count_ones() * (jumps + 1).min(4) * 3
        / ((distance + 1) * (rows.min(columns) / LANES + 4));
    let most_levels = affordable.clamp(1, MOST_BYTES / layout.level);
    let levels = &mut scratch.levels;
    let most_bytes = most_levels * layout.level + layout.border;
    if levels.capacity() < most_bytes {
        // Growing would copy the levels, while room that is never touched costs nothing.
        *levels = Vec::new();
        _ = levels.try_reserve_exact(most_bytes.next_power_of_two());
    }
    levels.clear();
    query.budget.take::<u8>(layout.border)?;
    let (mut reach, mut last_gain) = (0, 0);
    for waste in 0..most_levels {
        query.budget.take::<u8>(layout.level)?;
        let base = waste * layout.level + layout.border;
        levels.resize(base + layout.level, 0);
        levels[base] = jumps.min(JUMPS_IN_A_BYTE) as u8 + 1;
        let stencil = layout.stencil(waste);
        for diagonal in 1..=distance {
            let (first, last) =
                ((diagonal + 1).saturating_sub(columns) / LANES, diagonal.min(rows - 1) / LANES);
            let open = &open[diagonal * per_diagonal..][first..=last];
            let changed = vector.advance(
                levels,
                base + diagonal * layout.pitch + first * LANES,
                open,
                &stencil,
            );
            query.budget.spend(open.len())?;
            if diagonal > reach {
                if changed > 0 {
                    (reach, last_gain) = (diagonal, waste);
                } else if diagonal > reach + 3 {
                    break;
                }
            }
        }
        if reach == distance {
            // A count that ran out in an earlier level may have hidden a route with less waste.
            let is_least = jumps <= JUMPS_IN_A_BYTE || !levels[..base].contains(&1);
            let goal = base + distance * layout.pitch + rows - 1;
            trace(levels, layout, goal, jumps, query.route)?;
            if is_least && query.route.len() + 2 * jumps == distance + 2 * waste {
                return Ok(Attempt::Settled(Some(query.route.len() as u32)));
            }
            break;
        }
        let is_too_slow = waste.saturating_sub(4) * distance > most_levels * reach;
        if is_too_slow || waste - last_gain > 4 + most_levels / 8 {
            break;
        }
    }
    query.route.clear();
    if levels.len() > KEPT_BYTES {
        query.budget.give_back::<u8>(std::mem::take(levels).len());
    }
    Ok(Attempt::GaveUp)
}

/// Fills `open` with a row of bits for each antidiagonal: bit `r` is the cell in row `r`.
#[inline(always)]
fn slant(board: &Board, open: &mut [u32]) {
    let (rows, columns, per_row) =
        (board.free.rows(), board.free.columns(), board.free.words_per_row());
    let per_diagonal = rows.div_ceil(LANES);
    for (block, free) in board.free.words().chunks(LANES * per_row).enumerate() {
        let mut carried = [0; LANES];
        for word in 0..(columns + LANES).div_ceil(64) {
            // Shifting each row by its index turns the antidiagonals into columns.
            let mut tile = [0u64; LANES];
            if word < per_row {
                tile.iter_mut()
                    .zip(free.chunks_exact(per_row))
                    .for_each(|(bits, row)| *bits = row[word]);
            }
            for (row, (bits, carried)) in tile.iter_mut().zip(&mut carried).enumerate() {
                (*bits, *carried) = (*bits << row | *carried, *bits >> 1 >> (63 - row));
            }
            transpose_halves(&mut tile);
            let open = &mut open[(block * LANES + word * 64) * per_diagonal + block..];
            for (column, bits) in tile.into_iter().enumerate() {
                open[column * per_diagonal] = bits as u32;
                open[(column + 32) * per_diagonal] = (bits >> 32) as u32;
            }
        }
    }
}

/// Flips the two 32x32 bit matrices in `tile` about their diagonals.
#[inline(always)]
fn transpose_halves(tile: &mut [u64; 32]) {
    #[inline(always)]
    fn swap_corners<const SIZE: usize>(tile: &mut [u64; 32]) {
        let corners = u64::MAX / ((1 << SIZE) + 1);
        for block in tile.chunks_exact_mut(2 * SIZE) {
            for upper in 0..SIZE {
                let differing = (block[upper] >> SIZE ^ block[upper + SIZE]) & corners;
                block[upper] ^= differing << SIZE;
                block[upper + SIZE] ^= differing;
            }
        }
    }
    swap_corners::<16>(tile);
    swap_corners::<8>(tile);
    swap_corners::<4>(tile);
    swap_corners::<2>(tile);
    swap_corners::<1>(tile);
}

/// Walks back from the goal, at `at`, with as many of the `jumps` as it can.
fn trace(
    levels: &[u8],
    layout: Layout,
    mut at: usize,
    jumps: usize,
    route: &mut Vec<Move>,
) -> Result<(), Stop> {
    let start_value = jumps.min(JUMPS_IN_A_BYTE) + 1;
    let [jump_backs, step_backs] = [&Move::JUMPS[..], &Move::STEPS]
        .map(|moves| moves.iter().map(|&step| (step, layout.back(step))));
    let (mut spare, mut level) = (jumps, at / layout.level);
    while at != level * layout.level + layout.border {
        let is_enough = |&(step, back): &(Move, usize)| {
            let value = if waste(step) <= level { usize::from(levels[at - back]) } else { 0 };
            value > 0 && start_value - value + usize::from(step.is_jump()) <= spare
        };
        let jump = if spare > 0 { jump_backs.clone().find(is_enough) } else { None };
        let (step, back) =
            jump.or_else(|| step_backs.clone().find(is_enough)).ok_or(Stop::Fault)?;
        (at, spare, level) = (at - back, spare - usize::from(step.is_jump()), level - waste(step));
        route.push(step);
    }
    route.reverse();
    Ok(())
}
