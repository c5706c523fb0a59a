//! Chooses the method for a board. Every threshold of that choice is in [`Thresholds`].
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
//! The turns count work, never time, so a board always takes the same turns and gets the same route.

use super::attempt::Attempt;
use super::flood::reduction::{Reduction, reduce};
use super::flood::{self, Reach, Visits};
use super::labels::{LabelSearch, Pruner};
use super::lagrange::{self, LabelAllowance, Relaxation};
use super::{sweep, wavefront};
use crate::base::budget::Stop;
use crate::base::vector::{LANES, Vector};
use crate::monkey::{Board, Move};
use crate::spec::search::{Detail, Found, Query};

macro_rules! thresholds {
    ($($(#[$doc:meta])* $name:ident = $value:expr;)*) => {
        /// The numbers that steer the choice. They change no answer, but may change which of the
        /// shortest routes is found. To measure them again, run this on a file of boards; it
        /// prints the time with each one halved and doubled:
        ///
        /// ```sh
        /// PUZZLE_BOARDS=/full/path cargo test --release -p puzzled-puzzles \
        ///     measure_thresholds -- --ignored --nocapture
        /// ```
        #[derive(Clone, Copy, Debug)]
        pub(super) struct Thresholds {
            $($(#[$doc])* pub(super) $name: usize,)*
        }

        impl Thresholds {
            pub(super) const MEASURED: Self = Self { $($name: $value,)* };

            /// Each threshold, with its name.
            #[cfg(test)]
            pub(super) fn each_mut(&mut self) -> Vec<(&'static str, &mut usize)> {
                vec![$((stringify!($name), &mut self.$name),)*]
            }
        }
    };
}

thresholds! {
    /// A board of up to this many cells is small.
    small_area = 1600;
    /// A board is open if it has a free 2x2 block for each so many free cells. A maze has none.
    open_cells_per_block = 12;

    /// Turn 1. Before the wavefront, a front is thin up to this many labels, ...
    wavefront_thin_front = 9;
    /// ... and one more for each so many cells, up to those of a small board.
    wavefront_cells_per_label = 32;
    /// Before the sweep, a front is thin up to this many labels, ...
    sweep_thin_front = 24;
    /// ... and, with jumps, one more for each so many cells of the shorter side.
    sweep_side_per_label = 16;
    /// On a large board with at least this many jumps, ...
    thin_lagrange_jumps = 8;
    /// ... the turn also ends after this many labels, ...
    large_labels = 4096;
    /// ... and one more for each so many cells.
    large_cells_per_label = 8;

    /// Turn 2. The wavefront gives up when it has cost more than a queue would have. It costs this
    /// many cycles for each block of cells, ...
    wavefront_block_cycles = 7;
    /// ... and this many for each move, ...
    wavefront_move_cycles = 35;
    /// ... where a queue costs this many for each cell that changes.
    label_cycles = 18;
    /// The wavefront may first lose this many cycles, since every front starts thin.
    wavefront_head_start = 300;

    /// The flood fill may visit each word this many times, ...
    flood_visits = 2;
    /// ... and once more for each so many cells that it fills. In corridors it soon runs out.
    flood_cells_per_visit = 4;

    /// The sweep may compute this many blocks for each jump, ...
    sweep_blocks = 2000;
    /// ... and this many more for each 100 free cells and each jump, ...
    sweep_blocks_percent = 100;
    /// ... or this many on an open board with jumps, where the relaxation needs more penalties, ...
    open_sweep_blocks_percent = 250;
    /// ... counting one more jump than K, and no more than this many.
    sweep_most_jumps = 4;
    /// After this many levels, it gives up if at its pace so far it would not reach the goal.
    sweep_trial_levels = 3;

    /// Turn 3 takes a large board with at least one jump, but fewer than this. If the label search's
    /// front stayed thin, the limit is `thin_lagrange_jumps` instead: in long corridors the
    /// processor predicts the queue's branches, so a label costs half as much.
    wide_lagrange_jumps = 4;

    /// Turn 4. If the flood fill met the goal within this many visits to each word, removing the
    /// useless cells is cheap, and is done first.
    quick_flood_visits = 4;
    /// After a penalty that is nearly right, a label search may expand this many labels for each
    /// 100 cells that the relaxed search visited.
    early_labels_percent = 33;
    /// After the last penalty, it may expand this many for each 100 cells of the board before
    /// useless cells are removed.
    last_labels_percent = 100;

    /// The labels that are kept for tracing a route, in the queue and again in checkpoints. With
    /// the other arrays of the largest board, they fit the default budget.
    kept_labels = 12 << 20;
}

#[derive(Default)]
pub(crate) struct Scratch {
    pub(super) labels: LabelSearch,
    pub(super) wavefront: wavefront::Scratch,
    pub(super) flood: flood::Scratch,
    pub(super) sweep: sweep::Scratch,
    pub(super) lagrange: lagrange::Scratch,
}

#[inline(always)]
pub(super) fn search<V: Vector>(
    vector: V,
    board: &Board,
    thresholds: &Thresholds,
    scratch: &mut Scratch,
    mut query: Query<Move>,
) -> Found {
    let (rows, columns) = (board.free.rows(), board.free.columns());
    if !board.free.get(rows - 1, columns - 1) {
        return Ok(None);
    }
    if rows.min(columns) == 1 {
        return Ok(search_line(board, query));
    }
    scratch.labels.begin(board, thresholds.kept_labels, query.budget)?;
    let mut thin_labels = 0;
    if !is_small_and_open(board, thresholds) {
        let mut pruner = WhileThin::new(board, thresholds);
        if let Attempt::Answered(moves) = scratch.labels.resume(board, &mut pruner, &mut query)? {
            return Ok(moves);
        }
        thin_labels = pruner.labels;
    }
    vector.enter(
        #[inline(always)]
        || search_wide_front(vector, board, thin_labels, thresholds, scratch, &mut query),
    )
}

/// No jump fits on a board of one row or one column.
fn search_line(board: &Board, query: Query<Move>) -> Option<u32> {
    if board.free.count_ones() < board.area() {
        return None;
    }
    if query.detail == Detail::Route {
        let step = if board.free.rows() == 1 { Move::Right } else { Move::Down };
        query.route.resize(board.distance(), step);
    }
    Some(board.distance() as u32)
}

/// Turns 2 to 4, after turn 1 has expanded `thin_labels`.
#[inline(always)]
fn search_wide_front<V: Vector>(
    vector: V,
    board: &Board,
    thin_labels: usize,
    thresholds: &Thresholds,
    scratch: &mut Scratch,
    query: &mut Query<Move>,
) -> Found {
    let mut reach = Reach::Unknown;
    let mut attempt = Attempt::GaveUp;
    if suits_wavefront(board, thresholds) {
        attempt = try_wavefront(vector, board, thresholds, scratch, query)?;
    } else {
        let visits = Visits {
            per_word: thresholds.flood_visits,
            cells_per_visit: thresholds.flood_cells_per_visit,
        };
        reach = flood::reach(board, visits, &mut scratch.flood, query.budget)?;
        if reach == Reach::NoRoute {
            return Ok(None);
        } else if sweep::can_use_all_jumps(board) {
            attempt = try_sweep(vector, board, thresholds, scratch, query)?;
        }
    }

    if attempt == Attempt::GaveUp && !suits_relaxation(board, thin_labels, thresholds) {
        attempt = scratch.labels.resume(board, &mut { WhileThin::TO_THE_END }, query)?;
    }
    match attempt {
        Attempt::Answered(moves) => Ok(moves),
        Attempt::GaveUp => search_by_relaxation(board, reach, thresholds, scratch, query),
    }
}

#[inline(always)]
fn try_wavefront<V: Vector>(
    vector: V,
    board: &Board,
    thresholds: &Thresholds,
    scratch: &mut Scratch,
    query: &mut Query<Move>,
) -> Result<Attempt, Stop> {
    let two_moves = 2 * thresholds.wavefront_block_cycles * wavefront::blocks(board);
    let mut cycles_saved = (thresholds.wavefront_head_start + two_moves) as isize;
    let gives_up = |blocks: usize, changed_cells: usize| {
        let cycles = thresholds.wavefront_block_cycles * blocks + thresholds.wavefront_move_cycles;
        cycles_saved += (thresholds.label_cycles * changed_cells) as isize - cycles as isize;
        cycles_saved < 0
    };
    wavefront::search(vector, board, &mut scratch.wavefront, gives_up, query)
}

#[inline(always)]
fn try_sweep<V: Vector>(
    vector: V,
    board: &Board,
    thresholds: &Thresholds,
    scratch: &mut Scratch,
    query: &mut Query<Move>,
) -> Result<Attempt, Stop> {
    let distance = board.distance();
    let jumps = (board.useful_jumps() + 1).min(thresholds.sweep_most_jumps);
    let census = Census::of(board);
    let percent = if jumps > 1 && census.is_open(thresholds) {
        thresholds.open_sweep_blocks_percent
    } else {
        thresholds.sweep_blocks_percent
    };
    let most_blocks = (thresholds.sweep_blocks + census.free_cells / 100 * percent) * jumps;
    // Starting an antidiagonal costs about as much as four blocks.
    let blocks_per_level = (distance + 1) * (shorter_side(board) / LANES + 4);
    let most_levels = (most_blocks / blocks_per_level).clamp(1, sweep::level_limit(board));
    let trial = thresholds.sweep_trial_levels;
    let gives_up = |sweep::Progress { detour, reach, last_gain }| {
        let is_too_slow = detour.saturating_sub(trial) * distance > most_levels * reach;
        let is_stuck = detour - last_gain > trial + most_levels / 8;
        is_too_slow || is_stuck
    };
    sweep::search(vector, board, &mut scratch.sweep, most_levels, gives_up, query)
}

/// Turn 4. `reach` is what the flood fill found.
#[inline(never)]
pub(super) fn search_by_relaxation(
    board: &Board,
    reach: Reach,
    thresholds: &Thresholds,
    scratch: &mut Scratch,
    query: &mut Query<Move>,
) -> Found {
    let Scratch { labels, flood, lagrange, .. } = scratch;
    let mut relaxation = Relaxation::new(board, lagrange, query.budget)?;
    let early_percent = thresholds.early_labels_percent;
    let quick_visits = match reach {
        Reach::Goal { visits } if visits <= thresholds.quick_flood_visits => {
            // The two fills go on past the goal.
            Some(Visits::per_word(4 * visits))
        }
        _ => None,
    };
    let first_labels = board.area() * thresholds.last_labels_percent / 100;
    let mut reduced = None;
    for (visits, last) in [(quick_visits, first_labels), (Some(Visits::UNLIMITED), usize::MAX)] {
        if let Some(visits) = visits
            && reduced.is_none()
            && board.useful_jumps() > 0
        {
            match reduce(board, visits, flood, query.budget)? {
                Reduction::NoRoute => return Ok(None),
                Reduction::Unchanged => {}
                Reduction::Smaller(smaller) => {
                    relaxation.restart_penalties(&smaller);
                    reduced = Some(smaller);
                }
            }
        }
        let board = reduced.as_ref().unwrap_or(board);
        let allowance = LabelAllowance { early_percent, last };
        if let Attempt::Answered(moves) = relaxation.resume(board, labels, allowance, query)? {
            return Ok(moves);
        }
    }
    Err(Stop::Fault)
}

/// A large board takes the wavefront only if the sweep cannot answer and a straight route is short.
#[inline(always)]
fn suits_wavefront(board: &Board, thresholds: &Thresholds) -> bool {
    board.area() <= thresholds.small_area
        || (!sweep::can_use_all_jumps(board) && board.distance() < wavefront::MOST_MOVES)
}

#[inline(always)]
fn wavefront_thin_front(board: &Board, thresholds: &Thresholds) -> usize {
    let cells = board.area().min(thresholds.small_area);
    thresholds.wavefront_thin_front + cells / thresholds.wavefront_cells_per_label
}

/// With no jumps, the relaxation is one breadth-first search without branches. With a few, a cell
/// gets too few labels for it to gain.
#[inline(always)]
fn suits_relaxation(board: &Board, thin_labels: usize, thresholds: &Thresholds) -> bool {
    let least_jumps = if thin_labels >= many_labels(board, thresholds) {
        thresholds.thin_lagrange_jumps
    } else {
        thresholds.wide_lagrange_jumps
    };
    board.area() > thresholds.small_area && !(1..least_jumps).contains(&board.useful_jumps())
}

/// The labels of a long turn 1 on a large board.
#[inline(always)]
fn many_labels(board: &Board, thresholds: &Thresholds) -> usize {
    thresholds.large_labels + board.area() / thresholds.large_cells_per_label
}

#[inline(always)]
fn shorter_side(board: &Board) -> usize {
    board.free.rows().min(board.free.columns())
}

/// Whether the front will be wide before a queue has paid for setting it up.
#[inline(always)]
fn is_small_and_open(board: &Board, thresholds: &Thresholds) -> bool {
    let area = board.area();
    let jumps = board.useful_jumps();
    // On an empty board, the front has about K + 1 labels for each cell of the shorter side.
    let front = shorter_side(board) * (jumps + 1);
    area <= thresholds.small_area
        && jumps > 0
        && front > wavefront_thin_front(board, thresholds) / 2
        && Census::of(board).is_open(thresholds)
}

/// The free cells and the free 2x2 blocks of a board, roughly: its last row is left out.
struct Census {
    free_cells: usize,
    free_blocks: usize,
}

impl Census {
    #[inline(always)]
    fn of(board: &Board) -> Self {
        let words = board.free.words();
        let mut census = Self { free_cells: 0, free_blocks: 0 };
        for (upper, lower) in words.iter().zip(&words[board.free.words_per_row()..]) {
            let both = upper & lower;
            census.free_cells += upper.count_ones() as usize;
            census.free_blocks += (both & both >> 1).count_ones() as usize;
        }
        census
    }

    #[inline(always)]
    fn is_open(&self, thresholds: &Thresholds) -> bool {
        thresholds.open_cells_per_block * self.free_blocks > self.free_cells
    }
}

/// Turn 1: goes on while the front is too thin for vectors to gain on a queue.
struct WhileThin {
    widest_front: usize,
    most_labels: usize,
    labels: usize,
}

impl WhileThin {
    /// Turn 3. It shares this type's compiled search, which is likely to be in the cache.
    const TO_THE_END: Self = Self { widest_front: usize::MAX, most_labels: usize::MAX, labels: 0 };

    #[inline(always)]
    fn new(board: &Board, thresholds: &Thresholds) -> Self {
        let jumps = board.useful_jumps();
        let widest_front = if suits_wavefront(board, thresholds) {
            // A label that cannot jump costs half as much.
            wavefront_thin_front(board, thresholds) * if jumps == 0 { 2 } else { 1 }
        } else if jumps == 0 {
            thresholds.sweep_thin_front
        } else {
            thresholds.sweep_thin_front + shorter_side(board) / thresholds.sweep_side_per_label
        };
        let is_limited =
            board.area() > thresholds.small_area && jumps >= thresholds.thin_lagrange_jumps;
        Self {
            widest_front,
            most_labels: if is_limited { many_labels(board, thresholds) } else { usize::MAX },
            labels: 0,
        }
    }
}

impl Pruner for WhileThin {
    #[inline(always)]
    fn widest_front(&self) -> usize {
        self.widest_front
    }

    #[inline(always)]
    fn gives_up(&mut self, labels: usize) -> bool {
        self.labels += labels;
        self.labels >= self.most_labels
    }
}
