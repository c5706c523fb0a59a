//! Chooses the method for a board. Every threshold of that choice is in this file.
//!
//! How long a method takes depends on the walls in ways that are hard to predict. So the methods
//! take turns, cheapest first, and each gives up once it has cost about what the next would:
//!
//! 1. **Label search, while its front is thin.** In corridors nothing beats a queue. A small, open
//!    board skips this turn, because its front is wide at once.
//! 2. **A vector method**, which handles many cells at a time. A small board takes the wavefront.
//!    A large one takes the flood fill, which may prove that there is no route, and then the sweep.
//! 3. **Label search again**, from where it paused to the end, if the board is small or has only a
//!    few jumps. A cell then gets few labels, since it gets at most K + 1.
//! 4. **Lagrangian relaxation** for any other board, since its cost hardly depends on K. If its
//!    bounds stay far apart, the cells that no route can use are removed, and it runs to the end.
//!
//! Where no route is wanted, some kernels answer a small, open board on bit sets before any of these.
//!
//! The turns count work, never time, so a board always takes the same turns and gets the same
//! route.

use super::attempt::Attempt;
use super::flood::reduction::{Reduction, reduce};
use super::flood::{self, Reach, Visits};
use super::labels::{Allowance, LabelSearch, keep_all};
use super::lagrange::Relaxation;
use super::penalty::PenaltySearch;
use super::{sweep, wavefront};
use crate::base::budget::Stop;
use crate::base::vector::{LANES, Vector};
use crate::monkey::{Board, Move};
use crate::spec::rules::Rules;
use crate::spec::search::{Detail, Found, Query};

// The constants below were measured on the benchmark's workloads and families. They change no
// answer, but may change which of the shortest routes is found.

/// A board of up to this many cells is small.
const SMALL_AREA: usize = 1600;
/// A board is open if it has a free 2x2 block for each so many free cells. A maze has none.
const OPEN_CELLS_PER_BLOCK: usize = 12;

/// Turn 1. Before the wavefront, a front is thin up to this many labels, ...
const WAVEFRONT_THIN_FRONT: usize = 9;
/// ... and one more for each so many cells, up to those of a small board.
const WAVEFRONT_CELLS_PER_LABEL: usize = 32;
/// Before the sweep, a front is thin up to this many labels, ...
const SWEEP_THIN_FRONT: usize = 24;
/// ... and, with jumps, one more for each so many cells of the shorter side.
const SWEEP_SIDE_PER_LABEL: usize = 16;
/// On a large board with at least this many jumps, ...
const MANY_JUMPS: usize = 8;
/// ... the turn also ends after this many labels, ...
const LARGE_LABELS: usize = 4096;
/// ... and one more for each so many cells.
const LARGE_CELLS_PER_LABEL: usize = 8;

/// Turn 2. The wavefront gives up when it has cost more than a queue would have. It costs this many
/// cycles for each block of cells, ...
const WAVEFRONT_BLOCK_CYCLES: usize = 7;
/// ... and this many for each move, ...
const WAVEFRONT_MOVE_CYCLES: usize = 35;
/// ... where a queue costs this many for each cell that changes.
const LABEL_CYCLES: usize = 18;
/// The wavefront may first lose this many cycles, since every front starts thin.
const WAVEFRONT_HEAD_START: usize = 300;

/// The flood fill soon runs out of these in corridors.
const FLOOD_VISITS: Visits = Visits { per_word: 2, cells_per_visit: 4 };

/// The sweep may compute this many blocks for each jump, ...
const SWEEP_BLOCKS: usize = 2000;
/// ... and one more for each free cell and each jump, or this many on an open board, ...
const OPEN_SWEEP_BLOCKS_PER_CELL: usize = 2;
/// ... counting one more jump than K, and no more than this many.
const SWEEP_MOST_JUMPS: usize = 4;
/// After this many levels, it gives up if at its pace so far it would not reach the goal.
const SWEEP_TRIAL_LEVELS: usize = 3;

/// Turn 3 takes a large board with at least one jump, but fewer than this.
const LAGRANGE_JUMPS: usize = 4;

/// Turn 4. If the flood fill met the goal within this many visits to each word, removing the
/// useless cells is cheap, and is done first.
const QUICK_FLOOD_VISITS: usize = 4;

#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) labels: LabelSearch,
    pub(super) wavefront: wavefront::Scratch,
    pub(super) flood: flood::Scratch,
    pub(super) sweep: sweep::Scratch,
    relaxation: Relaxation,
}

#[inline(always)]
pub(super) fn search<V: Vector>(
    vector: V,
    board: &Board,
    scratch: &mut Scratch,
    mut query: Query<Move>,
) -> Found {
    if !board.free.get(board.free.rows() - 1, board.free.columns() - 1) {
        return Ok(None);
    }
    if shorter_side(board) == 1 {
        return Ok(search_line(board, query));
    }
    let is_small_and_open = board.cell_count() <= SMALL_AREA && is_open(board);
    // The search on bits finds no route, so routes stay the same on kernels that lack it.
    if query.detail != Detail::Route
        && is_small_and_open
        && let Some(moves) = wavefront::search_on_bits(vector, board)
    {
        return Ok(moves);
    }
    scratch.labels.begin(board, query.budget)?;
    if !(is_small_and_open && may_start_wide(board))
        && let Attempt::Answered(moves) =
            scratch.labels.resume(board, &mut while_thin(board), &mut keep_all, &mut query)?
    {
        return Ok(moves);
    }
    vector.enter(
        #[inline(always)]
        || search_wide_front(vector, board, scratch, &mut query),
    )
}

/// No jump fits on a board of one row or one column.
fn search_line(board: &Board, query: Query<Move>) -> Option<u32> {
    if board.free.count_ones() < board.cell_count() {
        return None;
    }
    if query.detail == Detail::Route {
        let step = if board.free.rows() == 1 { Move::Right } else { Move::Down };
        query.route.resize(board.distance(), step);
    }
    Some(board.distance() as u32)
}

/// Turns 2 to 4.
#[inline(always)]
fn search_wide_front<V: Vector>(
    vector: V,
    board: &Board,
    scratch: &mut Scratch,
    query: &mut Query<Move>,
) -> Found {
    let (mut reach, mut attempt) = (Reach::Unknown, Attempt::GaveUp);
    if suits_wavefront(board) {
        let gives_up = wavefront_allowance(board);
        attempt = wavefront::search(vector, board, &mut scratch.wavefront, gives_up, query)?;
    } else {
        reach = flood::reach(board, FLOOD_VISITS, &mut scratch.flood, query.budget)?;
        if reach == Reach::NoRoute {
            return Ok(None);
        } else if sweep::can_use_all_jumps(board) {
            attempt = try_sweep(vector, board, scratch, query)?;
        }
    }

    if attempt == Attempt::GaveUp && !suits_relaxation(board) {
        attempt =
            scratch.labels.resume(board, &mut { Allowance::UNLIMITED }, &mut keep_all, query)?;
    }
    match attempt {
        Attempt::Answered(moves) => Ok(moves),
        Attempt::GaveUp => search_by_relaxation(board, reach, scratch, query),
    }
}

/// Tells the wavefront to give up when it has cost more than a queue would have.
fn wavefront_allowance(board: &Board) -> impl FnMut(usize, usize) -> bool {
    let two_moves = 2 * WAVEFRONT_BLOCK_CYCLES * wavefront::blocks(board);
    let mut cycles_saved = (WAVEFRONT_HEAD_START + two_moves) as isize;
    move |blocks: usize, changed_cells: usize| {
        let cycles = WAVEFRONT_BLOCK_CYCLES * blocks + WAVEFRONT_MOVE_CYCLES;
        cycles_saved += (LABEL_CYCLES * changed_cells) as isize - cycles as isize;
        cycles_saved < 0
    }
}

#[inline(always)]
fn try_sweep<V: Vector>(
    vector: V,
    board: &Board,
    scratch: &mut Scratch,
    query: &mut Query<Move>,
) -> Result<Attempt, Stop> {
    let distance = board.distance();
    let jumps = (board.useful_jumps() + 1).min(SWEEP_MOST_JUMPS);
    let per_cell = if is_open(board) { OPEN_SWEEP_BLOCKS_PER_CELL } else { 1 };
    let most_blocks = (SWEEP_BLOCKS + per_cell * board.free.count_ones()) * jumps;
    // Starting an antidiagonal costs about as much as four blocks.
    let blocks_per_level = (distance + 1) * (shorter_side(board) / LANES + 4);
    let most_levels = (most_blocks / blocks_per_level).clamp(1, sweep::level_limit(board));
    let gives_up = |detour: usize, reach: usize, last_gain: usize| {
        let is_too_slow =
            detour.saturating_sub(SWEEP_TRIAL_LEVELS) * distance > most_levels * reach;
        let is_stuck = detour - last_gain > SWEEP_TRIAL_LEVELS + most_levels / 8;
        is_too_slow || is_stuck
    };
    sweep::search(vector, board, &mut scratch.sweep, most_levels, gives_up, query)
}

/// Turn 4. `reach` is what the flood fill found.
#[inline(never)]
pub(super) fn search_by_relaxation(
    board: &Board,
    reach: Reach,
    scratch: &mut Scratch,
    query: &mut Query<Move>,
) -> Found {
    let Scratch { labels, flood, relaxation, .. } = scratch;
    relaxation.begin(board, query.budget)?;
    let quick_visits = match reach {
        // The two fills go on past the goal.
        Reach::Goal(visits @ ..=QUICK_FLOOD_VISITS) => Some(Visits::per_word(4 * visits)),
        _ => None,
    };
    let mut reduced = None;
    // With a label for each cell spent and the bounds still apart, a slow reduction pays too.
    let rounds = [(quick_visits, board.cell_count()), (Some(Visits::UNLIMITED), usize::MAX)];
    for (visits, most_labels) in rounds {
        if let Some(visits) = visits
            && reduced.is_none()
            && board.useful_jumps() > 0
        {
            match query.budget.temporarily(|budget| reduce(board, visits, flood, budget))? {
                Reduction::NoRoute => return Ok(None),
                Reduction::Unchanged => {}
                Reduction::Smaller(smaller) => {
                    // The bounds still hold, since no route is lost.
                    relaxation.penalties = PenaltySearch::new(&smaller);
                    reduced = Some(smaller);
                }
            }
        }
        let board = reduced.as_ref().unwrap_or(board);
        if let Attempt::Answered(moves) = relaxation.resume(board, labels, most_labels, query)? {
            return Ok(moves);
        }
    }
    Err(Stop::Fault)
}

/// A large board takes the wavefront only if the sweep cannot answer and a straight route is short.
fn suits_wavefront(board: &Board) -> bool {
    board.cell_count() <= SMALL_AREA
        || (!sweep::can_use_all_jumps(board) && board.distance() < wavefront::MOST_MOVES)
}

fn wavefront_thin_front(board: &Board) -> usize {
    let cells = board.cell_count().min(SMALL_AREA);
    WAVEFRONT_THIN_FRONT + cells / WAVEFRONT_CELLS_PER_LABEL
}

/// With no jumps, the relaxation is one breadth-first search without branches. With a few, a cell
/// gets too few labels for it to gain.
fn suits_relaxation(board: &Board) -> bool {
    board.cell_count() > SMALL_AREA && !(1..LAGRANGE_JUMPS).contains(&board.useful_jumps())
}

fn shorter_side(board: &Board) -> usize {
    board.free.rows().min(board.free.columns())
}

/// Whether the front on a small, open board will be wide before a queue has paid for setting it up.
#[inline(always)]
fn may_start_wide(board: &Board) -> bool {
    let jumps = board.useful_jumps();
    // On an empty board, the front has about K + 1 labels for each cell of the shorter side.
    let front = shorter_side(board) * (jumps + 1);
    jumps > 0 && front > wavefront_thin_front(board) / 2
}

#[inline(always)]
fn is_open(board: &Board) -> bool {
    // The last row is left out of the count.
    let words = board.free.words();
    let (mut cells, mut blocks) = (0, 0);
    for (upper, lower) in words.iter().zip(&words[board.free.words_per_row()..]) {
        let both = upper & lower;
        cells += upper.count_ones() as usize;
        blocks += (both & both >> 1).count_ones() as usize;
    }
    OPEN_CELLS_PER_BLOCK * blocks > cells
}

/// Turn 1 goes on while the front is too thin for vectors to gain on a queue.
fn while_thin(board: &Board) -> Allowance {
    let jumps = board.useful_jumps();
    let widest_front = match (suits_wavefront(board), jumps) {
        // A label that cannot jump costs half as much.
        (true, 0) => 2 * wavefront_thin_front(board),
        (true, _) => wavefront_thin_front(board),
        (false, 0) => SWEEP_THIN_FRONT,
        (false, _) => SWEEP_THIN_FRONT + shorter_side(board) / SWEEP_SIDE_PER_LABEL,
    };
    let is_limited = board.cell_count() > SMALL_AREA && jumps >= MANY_JUMPS;
    let limit = LARGE_LABELS + board.cell_count() / LARGE_CELLS_PER_LABEL;
    Allowance { widest_front, labels: if is_limited { limit } else { usize::MAX } }
}
