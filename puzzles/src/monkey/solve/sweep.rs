//! Hadlock's minimum-detour algorithm: searches by how far a route moves away from the goal.
//!
//! A move's detour is the distance that it goes up or left: 0 or 1 for a step, and 0 to 3 for a
//! jump. A route with `j` jumps and detour `d` has `D - 2j + 2d` moves, where `D` is the Manhattan
//! distance. So a route that has the least detour of any, and uses all K jumps, is shortest.
//!
//! For each detour in turn, a level holds a byte a cell: one more than the most jumps left on
//! arrival, or 0 if unreached. Moves with no detour lead to later antidiagonals, so one sweep over
//! those fills a level, a vector at a time. The way back from the goal jumps whenever it can.
//!
//! ```text
//! 0 1 2 3      the order of the sweep; a cell reads earlier antidiagonals of its
//! 1 2 3 4      own level, and later ones of the three levels before
//! 2 3 4 5
//! ```

use super::attempt::Attempt;
use crate::base::budget::{Stop, replace_with_zeros};
use crate::base::buffer::Buffer;
use crate::base::vector::{LANES, Stencil, Vector};
use crate::monkey::{Board, Move};
use crate::spec::search::Query;

/// The most jumps left that a byte can count, beside 0 for an unreached cell.
const JUMPS_IN_A_BYTE: usize = 254;

/// The most memory for levels. It is fixed, so that the route does not depend on the budget.
const MOST_BYTES: usize = 384 << 20;

/// On giving up, more memory than this is freed for the next search.
const KEPT_BYTES: usize = 64 << 20;

#[derive(Default)]
pub(super) struct Scratch {
    open: Buffer<u32>,
    levels: Buffer<u8>,
}

/// Where a cell is in a level: antidiagonal by antidiagonal, and by row within each.
#[derive(Clone, Copy)]
struct Layout {
    /// The distance from one antidiagonal to the next.
    pitch: usize,
    /// The blank cells before the first antidiagonal, and after the last.
    border: usize,
    /// The distance from one level to the next.
    level: usize,
}

impl Layout {
    fn of(board: &Board) -> Self {
        // Room for the whole vectors around an antidiagonal, and for two blank cells.
        let pitch =
            (board.free.rows() + 2).min(board.free.columns() + 2 + LANES).next_multiple_of(LANES);
        let border = 3 * pitch + LANES;
        let last_diagonal = board.free.rows().next_multiple_of(LANES);
        Self { pitch, border, level: border + board.distance() * pitch + last_diagonal }
    }

    /// How far before a cell is the one from which `step` leads to it.
    fn back(self, step: Move) -> usize {
        let (down, right) = step.offset();
        (detour_of(step) * self.level)
            .wrapping_add_signed((down + right) * self.pitch as isize + down)
    }

    /// The sources of a cell in the level for `most_detour`. One that does not exist yet repeats another.
    fn stencil(self, most_detour: usize) -> Stencil {
        let back = |step: Move, first: Move| {
            self.back(if detour_of(step) <= most_detour { step } else { first })
        };
        let [a, b, c, d] = Move::STEPS.map(|step| back(step, Move::STEPS[0]));
        let jumps = Move::JUMPS.map(|step| back(step, Move::JUMPS[0]));
        Stencil::new([self.level * most_detour.min(1), a, b, c, d], jumps)
    }
}

fn detour_of(step: Move) -> usize {
    let (down, right) = step.offset();
    (down.abs() + right.abs() - down - right) as usize / 2
}

/// Whether a route with no detour is long enough to use all K jumps.
pub(super) fn can_use_all_jumps(board: &Board) -> bool {
    3 * board.useful_jumps() <= board.distance()
}

/// The most levels that fit the search's memory.
pub(super) fn level_limit(board: &Board) -> usize {
    MOST_BYTES / Layout::of(board).level
}

/// Fills at most `most_levels` levels, which must be within [`level_limit`], and asks `gives_up`
/// after each, with the level, the farthest antidiagonal reached, and the level in which that last
/// grew. It never answers "unsolvable".
#[inline(always)]
pub(super) fn search<V: Vector>(
    vector: V,
    board: &Board,
    scratch: &mut Scratch,
    most_levels: usize,
    gives_up: impl Fn(usize, usize, usize) -> bool,
    query: &mut Query<Move>,
) -> Result<Attempt, Stop> {
    let (rows, columns) = (board.free.rows(), board.free.columns());
    let distance = board.distance();
    let jumps = board.useful_jumps();
    let layout = Layout::of(board);
    let per_diagonal = rows.div_ceil(LANES);
    let open = query.budget.buffer(&mut scratch.open, (distance + 128) * per_diagonal)?;
    write_diagonals(board, open);

    let most_bytes = most_levels * layout.level + layout.border;
    if scratch.levels.len() < most_bytes {
        // Growing would copy the levels, while memory that is never touched costs nothing. If the
        // system refuses this much, the levels are allocated one by one.
        _ = replace_with_zeros(&mut scratch.levels, most_bytes.next_power_of_two());
    }
    let mut length = 0;
    query.budget.take::<u8>(layout.border)?;
    let mut reach = 0;
    let mut last_gain = 0;
    for detour in 0..most_levels {
        query.budget.take::<u8>(layout.level)?;
        let base = detour * layout.level + layout.border;
        let cleared = std::mem::replace(&mut length, base + layout.level);
        scratch.levels.grow(length).ok_or(Stop::SystemMemory)?;
        let levels = &mut scratch.levels[..length];
        levels[cleared..].fill(0);
        levels[base] = jumps.min(JUMPS_IN_A_BYTE) as u8 + 1;
        let stencil = layout.stencil(detour);
        for diagonal in 1..=distance {
            let first = (diagonal + 1).saturating_sub(columns) / LANES;
            let last = diagonal.min(rows - 1) / LANES;
            let open = &open[diagonal * per_diagonal..][first..=last];
            let at = base + diagonal * layout.pitch + first * LANES;
            let changed = vector.advance(levels, at, open, &stencil);
            query.budget.spend(open.len())?;
            if diagonal > reach {
                if changed > 0 {
                    reach = diagonal;
                    last_gain = detour;
                } else if diagonal > reach + 3 {
                    // No move crosses three empty antidiagonals.
                    break;
                }
            }
        }
        if reach == distance {
            // A count that ran out in an earlier level may have hidden a route with less detour.
            let is_least = jumps <= JUMPS_IN_A_BYTE || !levels[..base].contains(&1);
            let goal = base + distance * layout.pitch + rows - 1;
            trace_back(levels, layout, goal, jumps, query.route)?;
            if is_least && query.route.len() + 2 * jumps == distance + 2 * detour {
                return Ok(Attempt::Answered(Some(query.route.len() as u32)));
            }
            break;
        }
        if gives_up(detour, reach, last_gain) {
            break;
        }
    }
    query.route.clear();
    if length > KEPT_BYTES {
        scratch.levels = Buffer::default();
        query.budget.give_back::<u8>(length);
    }
    Ok(Attempt::GaveUp)
}

/// Fills `open` with a row of bits for each antidiagonal: bit `r` is the cell in row `r`.
#[inline(always)]
fn write_diagonals(board: &Board, open: &mut [u32]) {
    let (rows, columns) = (board.free.rows(), board.free.columns());
    let per_row = board.free.words_per_row();
    let per_diagonal = rows.div_ceil(LANES);
    for (block, free) in board.free.words().chunks(LANES * per_row).enumerate() {
        let mut carried = [0; LANES];
        for word in 0..(columns + LANES).div_ceil(64) {
            // Shifting each row by its index turns the antidiagonals into columns.
            let mut tile = [0u64; LANES];
            if word < per_row {
                let rows = free.chunks_exact(per_row);
                tile.iter_mut().zip(rows).for_each(|(bits, row)| *bits = row[word]);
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
fn trace_back(
    levels: &[u8],
    layout: Layout,
    mut at: usize,
    jumps: usize,
    route: &mut Vec<Move>,
) -> Result<(), Stop> {
    let start_value = jumps.min(JUMPS_IN_A_BYTE) + 1;
    let [jump_backs, step_backs] = [&Move::JUMPS[..], &Move::STEPS]
        .map(|moves| moves.iter().map(|&step| (step, layout.back(step))));
    let mut spare = jumps;
    let mut level = at / layout.level;
    while at != level * layout.level + layout.border {
        let is_enough = |&(step, back): &(Move, usize)| {
            let value = if detour_of(step) <= level { usize::from(levels[at - back]) } else { 0 };
            value > 0 && start_value - value + usize::from(step.is_jump()) <= spare
        };
        let jump = if spare > 0 { jump_backs.clone().find(is_enough) } else { None };
        let (step, back) =
            jump.or_else(|| step_backs.clone().find(is_enough)).ok_or(Stop::Fault)?;
        at -= back;
        spare -= usize::from(step.is_jump());
        level -= detour_of(step);
        route.push(step);
    }
    route.reverse();
    Ok(())
}
