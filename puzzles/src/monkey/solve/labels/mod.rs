//! Label-setting search with dominance: a breadth-first search over cells and jumps used.
//!
//! A label is one arrival at a cell. It is dominated, and dropped, if an earlier label there used
//! no more jumps. So each cell needs to remember only the fewest jumps of its labels.
//!
//! ```text
//! arrivals at one cell     moves   4      6      6         8
//!                          jumps   2      1      2         0
//!                                  kept   kept   dominated kept
//! ```
//!
//! This method can answer any board, but a cell may get K + 1 labels. A [`Pruner`] can drop more
//! of them, or pause the search so that a quicker method is tried first.

mod checkpoints;
mod trace;

use super::attempt::Attempt;
use super::padded::{Grid, Padded};
use crate::base::budget::{Budget, Stop};
use crate::monkey::{Board, Move};
use crate::spec::search::{Detail, Query};
use checkpoints::Checkpoints;

/// The labels that are expanded between two checks of the limits.
const CHUNK: usize = 512;
/// The rows that are written before the first move. A search that ends early needs no more.
const FIRST_ROWS: usize = 24;
const UNREACHED: u32 = u32::MAX;
const WALL: u32 = 0;

/// The jumps used in the high half, and the cell's offset from the start in the low half.
type Label = u64;
const ONE_JUMP: Label = 1 << 32;

fn jumps_of(label: Label) -> u32 {
    (label >> 32) as u32
}

fn cell_of(label: Label, padded: Padded) -> usize {
    padded.start + label as u32 as usize
}

/// Decides which labels are worth keeping, and for how long to go on.
pub(super) trait Pruner {
    /// Whether to keep a label that is not dominated. If it is kept, a label at the same cell
    /// with fewer moves or more jumps left must be kept too.
    fn keeps(&mut self, _cell: usize, _moves: u32, _jumps_left: u32) -> bool {
        true
    }

    /// The search gives up when more labels than this have the same number of moves.
    fn widest_front(&self) -> usize {
        usize::MAX
    }

    /// Whether to give up, now that `labels` more labels have been expanded.
    fn gives_up(&mut self, _labels: usize) -> bool {
        false
    }
}

/// The state of the search. Its memory is reused from board to board.
#[derive(Default)]
pub(super) struct LabelSearch {
    /// For each cell, the fewest jumps of a label there. A wall has 0, so it dominates all labels.
    fewest_jumps: Vec<u32>,
    queue: Vec<Label>,
    /// The length of the queue that the current board has taken from its budget.
    counted: usize,
    progress: Progress,
    checkpoints: Checkpoints,
    /// The most labels to keep for tracing a route: in the queue, and again in checkpoints.
    kept_labels: usize,
}

#[derive(Clone, Copy, Default)]
struct Progress {
    head: usize,
    tail: usize,
    /// Where the labels with `moves` moves begin in the queue.
    level_end: usize,
    moves: u32,
    /// The rows of `fewest_jumps` that have been written.
    rows: usize,
}

impl Progress {
    const START: Self = Self { head: 0, tail: 1, level_end: 0, moves: 0, rows: 0 };
}

impl LabelSearch {
    /// Takes the memory for a new board, and puts the search at its start.
    pub(super) fn begin(
        &mut self,
        board: &Board,
        kept_labels: usize,
        budget: &mut Budget,
    ) -> Result<(), Stop> {
        budget.buffer(&mut self.fewest_jumps, Padded::of(board).len)?;
        self.counted = 0;
        budget.grow(&mut self.queue, &mut self.counted, 1)?;
        self.checkpoints.stack.clear();
        self.kept_labels = kept_labels;
        self.queue[0] = 0;
        self.progress = Progress::START;
        Ok(())
    }

    /// Puts the search back at the start, of the same board or another of the same size.
    pub(super) fn restart(&mut self, budget: &mut Budget) {
        while self.checkpoints.pop(budget).is_some() {}
        self.queue[0] = 0;
        self.progress = Progress::START;
    }

    /// Goes on to the shortest route whose labels `pruner` keeps. It writes `query.route` only if
    /// it finds one.
    #[inline(always)]
    pub(super) fn resume(
        &mut self,
        board: &Board,
        pruner: &mut impl Pruner,
        query: &mut Query<Move>,
    ) -> Result<Attempt, Stop> {
        let wants_route = query.detail == Detail::Route;
        let attempt = self.run(board, Padded::of(board), wants_route, pruner, query.budget)?;
        if wants_route && let Attempt::Answered(Some(moves)) = attempt {
            query.route.clear();
            query.route.try_reserve(moves as usize)?;
            self.write_route(board, pruner, query)?;
        }
        Ok(attempt)
    }

    /// Searches until it reaches `padded.goal`.
    #[inline(always)]
    fn run(
        &mut self,
        board: &Board,
        padded: Padded,
        wants_route: bool,
        pruner: &mut impl Pruner,
        budget: &mut Budget,
    ) -> Result<Attempt, Stop> {
        let jumps = board.useful_jumps() as u32;
        loop {
            let mut last_level = self.write_rows_ahead(board, padded);
            let Progress { head, tail, level_end, moves, .. } = self.progress;
            if !wants_route && head > tail / 2 {
                self.drop_expanded_labels();
            } else if wants_route && head > self.kept_labels {
                let has_arrived = self.fewest_jumps[padded.goal] != UNREACHED;
                if head == level_end && !has_arrived {
                    self.save_checkpoint(padded, budget)?;
                } else {
                    last_level = moves;
                }
            }
            budget.grow(&mut self.queue, &mut self.counted, self.progress.tail + 12 * CHUNK)?;
            let first = self.progress.head;
            let cells = &mut self.fewest_jumps[..padded.len];
            let (queue, progress) = (&mut self.queue, &mut self.progress);
            if let Some(attempt) = expand(padded, jumps, last_level, cells, queue, progress, pruner)
            {
                return Ok(attempt);
            }
            let expanded = self.progress.head - first;
            budget.spend(expanded)?;
            if pruner.gives_up(expanded) {
                return Ok(Attempt::GaveUp);
            }
        }
    }

    /// Writes the rows that the next moves can reach. Returns the most moves that stay within them.
    #[inline(always)]
    fn write_rows_ahead(&mut self, board: &Board, padded: Padded) -> u32 {
        let written = self.progress.rows;
        let height = board.free.rows();
        // A move goes at most two rows down.
        let moves_within =
            |rows: usize| if rows < height { rows.saturating_sub(1) as u32 / 2 } else { u32::MAX };
        if self.progress.moves >= moves_within(written) {
            self.progress.rows = height.min(FIRST_ROWS + 2 * written);
            let cells = &mut self.fewest_jumps[..padded.len];
            padded.write_rows(board, written..self.progress.rows, cells, [WALL, UNREACHED]);
            cells[padded.goal] = UNREACHED;
            cells[padded.start] = 0;
        }
        moves_within(self.progress.rows)
    }

    fn drop_expanded_labels(&mut self) {
        let progress = &mut self.progress;
        self.queue.copy_within(progress.head..progress.tail, 0);
        let dropped = std::mem::take(&mut progress.head);
        progress.tail -= dropped;
        progress.level_end -= dropped;
    }

    /// Between two levels, saves the front and drops the labels before it.
    #[cold]
    fn save_checkpoint(&mut self, padded: Padded, budget: &mut Budget) -> Result<(), Stop> {
        let mut kept = 0;
        for index in self.progress.head..self.progress.tail {
            // Of a cell's labels in one level, the last dominates the others.
            let label = self.queue[index];
            self.queue[kept] = label;
            kept += usize::from(jumps_of(label) == self.fewest_jumps[cell_of(label, padded)]);
        }
        self.progress = Progress { head: 0, tail: kept, level_end: 0, ..self.progress };
        self.checkpoints.push(self.progress.moves, &self.queue[..kept], self.kept_labels, budget)
    }
}

/// Expands up to [`CHUNK`] labels, and makes none with more moves than `last_level`. It is a
/// function of its own so that its variables stay in registers.
#[inline(never)]
fn expand(
    padded: Padded,
    jumps: u32,
    last_level: u32,
    fewest_jumps: &mut [u32],
    queue: &mut [Label],
    progress: &mut Progress,
    pruner: &mut impl Pruner,
) -> Option<Attempt> {
    let Progress { mut head, mut tail, mut level_end, mut moves, rows } = *progress;
    let pause_at = head + CHUNK;
    let grid = Grid::new(padded, fewest_jumps);
    let goal = grid.at(padded.goal - padded.start);
    let outcome = loop {
        if head == level_end {
            if goal.get() != UNREACHED {
                break Some(Attempt::Answered(Some(moves)));
            } else if head == tail {
                break Some(Attempt::Answered(None));
            } else if tail - head > pruner.widest_front() {
                break Some(Attempt::GaveUp);
            } else if moves == last_level {
                break None;
            }
            level_end = tail;
            moves += 1;
        }
        if head == pause_at {
            break None;
        }
        let label = queue[head];
        // An attribute needs the closure to be an argument.
        let mut visit = std::convert::identity(
            #[inline(always)]
            |step: Move, from: Label| {
                let used = jumps_of(from);
                let fewest = grid.after(label as u32 as usize, step);
                if used < fewest.get() {
                    let next = from.wrapping_add(padded.offset(step) as isize as Label);
                    if pruner.keeps(cell_of(next, padded), moves, jumps - used) {
                        fewest.set(used);
                        queue[tail] = next;
                        tail += 1;
                    }
                }
            },
        );
        // Written out, because a loop over the moves is not unrolled.
        let [a, b, c, d] = Move::STEPS;
        _ = [visit(a, label), visit(b, label), visit(c, label), visit(d, label)];
        if jumps_of(label) < jumps {
            let [a, b, c, d, e, f, g, h] = Move::JUMPS;
            let label = label + ONE_JUMP;
            _ = [visit(a, label), visit(b, label), visit(c, label), visit(d, label)];
            _ = [visit(e, label), visit(f, label), visit(g, label), visit(h, label)];
        }
        head += 1;
    };
    *progress = Progress { head, tail, level_end, moves, rows };
    outcome
}
