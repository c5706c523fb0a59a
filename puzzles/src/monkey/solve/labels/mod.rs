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
//! This method can answer any board, but a cell may get K + 1 labels. A [`Filter`] can drop more
//! of them, and an [`Allowance`] pauses the search so that a quicker method is tried first.

mod checkpoints;
mod trace;

use super::attempt::Attempt;
use super::padded::{Grid, Padded};
use crate::base::budget::{Budget, Stop};
use crate::base::buffer::Buffer;
use crate::monkey::{Board, Move};
use crate::spec::search::{Detail, Query};
use checkpoints::Checkpoint;

/// The labels that are expanded between two checks of the limits.
const CHUNK: usize = 512;
/// The rows that are written before the first move. A search that ends early needs no more.
const FIRST_ROWS: usize = 24;
/// The labels that are kept for tracing a route, in the queue and again in checkpoints. With the
/// other arrays of the largest board, they fit the default budget.
const KEPT_LABELS: usize = 12 << 20;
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

/// Whether to keep a label that is not dominated, given its cell, its moves and its jumps left. If
/// it is kept, a label at the same cell with fewer moves or more jumps left must be kept too.
pub(super) trait Filter: FnMut(usize, u32, u32) -> bool {}

impl<F: FnMut(usize, u32, u32) -> bool> Filter for F {}

/// The search gives up once it passes either of these.
pub(super) struct Allowance {
    /// The most labels that may have the same number of moves.
    pub(super) widest_front: usize,
    /// The labels that it may still expand.
    pub(super) labels: usize,
}

impl Allowance {
    pub(super) const UNLIMITED: Self = Self { widest_front: usize::MAX, labels: usize::MAX };
}

pub(super) fn keep_all(_cell: usize, _moves: u32, _jumps_left: u32) -> bool {
    true
}

/// The state of the search. Its memory is reused from board to board.
#[derive(Default)]
pub(super) struct LabelSearch {
    /// For each cell, the fewest jumps of a label there. A wall has 0, so it dominates all labels.
    fewest_jumps: Buffer<u32>,
    queue: Vec<Label>,
    /// The length of the queue that the current board has taken from its budget.
    counted: usize,
    progress: Progress,
    /// In the order of their moves.
    checkpoints: Vec<Checkpoint>,
    /// The most labels to keep for tracing a route: in the queue, and again in checkpoints.
    pub(super) kept_labels: usize,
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

/// Eight cells before the search, from the bits of the free ones.
fn unreached_cells(bits: u8) -> [u32; 8] {
    std::array::from_fn(|bit| if u32::from(bits) & 1 << bit == 0 { WALL } else { UNREACHED })
}

impl LabelSearch {
    /// Takes the memory for a new board, and puts the search at its start.
    pub(super) fn begin(&mut self, board: &Board, budget: &mut Budget) -> Result<(), Stop> {
        budget.buffer(&mut self.fewest_jumps, Padded::of(board).len)?;
        (self.counted, self.kept_labels) = (0, KEPT_LABELS);
        budget.grow(&mut self.queue, &mut self.counted, 1)?;
        self.checkpoints.clear();
        self.restart(budget);
        Ok(())
    }

    /// Puts the search back at the start, of the same board or another of the same size.
    #[inline]
    pub(super) fn restart(&mut self, budget: &mut Budget) {
        while self.pop_checkpoint(budget).is_some() {}
        self.queue[0] = 0;
        self.progress = Progress { tail: 1, ..Progress::default() };
    }

    /// Goes on to the shortest route whose labels `keeps` keeps. It writes `query.route` only if it
    /// finds one.
    #[inline(always)]
    pub(super) fn resume(
        &mut self,
        board: &Board,
        allowance: &mut Allowance,
        keeps: &mut impl Filter,
        query: &mut Query<Move>,
    ) -> Result<Attempt, Stop> {
        let attempt = self.run(board, Padded::of(board), allowance, keeps, query)?;
        if let (Detail::Route, Attempt::Answered(Some(moves))) = (query.detail, attempt) {
            query.route.clear();
            query.route.try_reserve(moves as usize)?;
            self.write_route(board, keeps, query)?;
        }
        Ok(attempt)
    }

    /// Searches until it reaches `padded.goal`.
    #[inline(always)]
    pub(super) fn run(
        &mut self,
        board: &Board,
        padded: Padded,
        allowance: &mut Allowance,
        keeps: &mut impl Filter,
        query: &mut Query<Move>,
    ) -> Result<Attempt, Stop> {
        let (jumps, wants_route) = (board.useful_jumps() as u32, query.detail == Detail::Route);
        while allowance.labels > 0 {
            let mut last_level = self.write_rows_ahead(board, padded);
            let Progress { head, tail, level_end, moves, .. } = self.progress;
            if !wants_route && head > tail / 2 {
                self.queue.copy_within(head..tail, 0);
                let (tail, level_end) = (tail - head, level_end - head);
                self.progress = Progress { head: 0, tail, level_end, ..self.progress };
            } else if wants_route && head > self.kept_labels {
                let has_arrived = self.fewest_jumps[padded.goal] != UNREACHED;
                if head == level_end && !has_arrived {
                    self.save_checkpoint(padded, query.budget)?;
                } else {
                    last_level = moves;
                }
            }
            let Self { fewest_jumps, queue, counted, progress, .. } = self;
            query.budget.grow(queue, counted, progress.tail + 12 * CHUNK)?;
            let (first, cells) = (progress.head, &mut fewest_jumps[..padded.len]);
            let bounds = (last_level, allowance.widest_front);
            if let Some(attempt) = expand(padded, jumps, bounds, cells, queue, progress, keeps) {
                return Ok(attempt);
            }
            query.budget.spend(progress.head - first)?;
            allowance.labels = allowance.labels.saturating_sub(progress.head - first);
        }
        Ok(Attempt::GaveUp)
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
            padded.write_rows(board, written..self.progress.rows, cells, unreached_cells);
            cells[padded.goal] = UNREACHED;
            cells[padded.start] = 0;
        }
        moves_within(self.progress.rows)
    }
}

/// Expands up to [`CHUNK`] labels, and makes none with more moves than `last_level`. It is a
/// function of its own so that its variables stay in registers.
#[inline(never)]
fn expand(
    padded: Padded,
    jumps: u32,
    (last_level, widest_front): (u32, usize),
    fewest_jumps: &mut [u32],
    queue: &mut [Label],
    progress: &mut Progress,
    keeps: &mut impl Filter,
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
            } else if tail - head > widest_front {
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
                    if keeps(cell_of(next, padded), moves, jumps - used) {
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
