//! The breadth-first search over cells and jumps used, which can settle any board.
//!
//! A later arrival at a cell matters only if it has used fewer jumps, so each cell keeps its best.
//! The search can be put aside for a quicker way, and taken up again where it was.

use super::flat::Flat;
use super::{Attempt, Tried};
use crate::base::budget::{Budget, Stop};
use crate::monkey::{Board, Move};
use crate::spec::search::{Detail, Query};

/// The labels that are handled between two checks of the limits.
const STRETCH: usize = 512;
const FIRST_ROWS: usize = 24;
const UNREACHED: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Scratch {
    /// For each cell, the fewest jumps that a label there has spent. A wall's is 0, so nothing improves on it.
    best: Vec<u32>,
    queue: Vec<Label>,
    /// How much of the queue the current board has accounted for.
    paid: usize,
    progress: Progress,
}

/// An arrival: the jumps spent so far in the high half, and the cell less [`Flat::start`] below.
type Label = u64;
const ONE_JUMP: Label = 1 << 32;

#[derive(Clone, Copy, Default)]
struct Progress {
    head: usize,
    tail: usize,
    level_end: usize,
    moves: u32,
    /// The rows that are laid out. A search that ends early needs few.
    rows: usize,
}

/// Decides which labels are worth keeping, and for how long to go on.
pub(super) trait Guide {
    /// `is_first` tells whether the cell has had no label yet.
    #[inline(always)]
    fn admits(&mut self, _cell: usize, _moves: u32, _jumps_left: u32, _is_first: bool) -> bool {
        true
    }

    /// The most labels at one number of moves.
    #[inline(always)]
    fn widest_front(&self) -> usize {
        usize::MAX
    }

    /// Told of each stretch of labels that was handled.
    fn gives_up(&mut self, labels: usize) -> bool;
}

/// Puts the first search of a board at its start, and pays for the memory of all.
#[inline(always)]
pub(super) fn begin(board: &Board, scratch: &mut Scratch, budget: &mut Budget) -> Result<(), Stop> {
    budget.buffer(&mut scratch.best, Flat::of(board).len)?;
    scratch.paid = 0;
    budget.grow(&mut scratch.queue, &mut scratch.paid, 1)?;
    begin_again(scratch);
    Ok(())
}

#[inline(always)]
pub(super) fn begin_again(scratch: &mut Scratch) {
    (scratch.queue[0], scratch.progress) = (0, Progress { tail: 1, ..Progress::default() });
}

/// Goes on to the shortest route among those that `guide` admits. The route is written only then.
#[inline(always)]
pub(super) fn search(
    board: &Board,
    scratch: &mut Scratch,
    guide: &mut impl Guide,
    query: &mut Query<Move>,
) -> Tried {
    let flat = Flat::of(board);
    let Scratch { best, queue, paid, progress } = scratch;
    let (best, jumps) = (&mut best[..flat.len], board.useful_jumps() as u32);
    loop {
        if query.detail != Detail::Route && progress.head > progress.tail / 2 {
            queue.copy_within(progress.head..progress.tail, 0);
            let dropped = std::mem::take(&mut progress.head);
            progress.tail -= dropped;
            progress.level_end -= dropped;
        }
        query.budget.grow(queue, paid, progress.tail + 12 * STRETCH)?;
        let (most_moves, first) = (lay_out_ahead(board, flat, best, progress), progress.head);
        match run_stretch(flat, jumps, most_moves, best, queue, progress, guide) {
            Some(Attempt::Settled(Some(moves))) if query.detail == Detail::Route => {
                trace(&queue[..progress.tail], flat, query.route);
                return Ok(Attempt::Settled(Some(moves)));
            }
            Some(attempt) => return Ok(attempt),
            None => query.budget.spend(progress.head - first)?,
        }
        if guide.gives_up(progress.head - first) {
            return Ok(Attempt::GaveUp);
        }
    }
}

/// Lays out the rows that the next moves can reach, and returns how many moves in all that is for.
#[inline(always)]
fn lay_out_ahead(board: &Board, flat: Flat, best: &mut [u32], progress: &mut Progress) -> u32 {
    let (laid, height) = (progress.rows, board.free.rows());
    // A move goes at most two rows down.
    let moves_within =
        |rows: usize| if rows < height { rows.saturating_sub(1) as u32 / 2 } else { u32::MAX };
    if progress.moves >= moves_within(laid) {
        progress.rows = height.min(FIRST_ROWS + 2 * laid);
        flat.lay_out(board, laid..progress.rows, best, [UNREACHED, 0]);
        (best[flat.goal], best[flat.start]) = (UNREACHED, 0);
    }
    moves_within(progress.rows)
}

/// Handles up to [`STRETCH`] labels. It stands alone so that its variables stay in registers.
#[inline(never)]
fn run_stretch(
    flat: Flat,
    jumps: u32,
    most_moves: u32,
    best: &mut [u32],
    queue: &mut [Label],
    progress: &mut Progress,
    guide: &mut impl Guide,
) -> Option<Attempt> {
    let Progress { mut head, mut tail, mut level_end, mut moves, rows } = *progress;
    // That the stride fits 16 bits lets the compiler drop bounds checks.
    let (pause_at, stride) = (head + STRETCH, usize::from(flat.stride as u16));
    let outcome = loop {
        if head == level_end {
            if best[flat.goal] != UNREACHED {
                break Some(Attempt::Settled(Some(moves)));
            } else if head == tail {
                break Some(Attempt::Settled(None));
            } else if tail - head > guide.widest_front() {
                break Some(Attempt::GaveUp);
            } else if moves == most_moves {
                break None;
            }
            (level_end, moves) = (tail, moves + 1);
        }
        if head == pause_at {
            break None;
        }
        let label = queue[head];
        // The five rows around the cell, so that one check of the bounds serves all its moves.
        let near = &mut best[label as u32 as usize..][..4 * stride + 5];
        // An attribute needs the closure to be an argument.
        let mut visit = std::convert::identity(
            #[inline(always)]
            |step: Move, from: Label| {
                let ((down, right), spent) = (step.offset(), (from >> 32) as u32);
                let known = &mut near[(2 + down) as usize * stride + (2 + right) as usize];
                if spent < *known {
                    let next = from.wrapping_add_signed((down * stride as isize + right) as i64);
                    let cell = flat.start + next as u32 as usize;
                    if guide.admits(cell, moves, jumps - spent, *known == UNREACHED) {
                        (*known, queue[tail]) = (spent, next);
                        tail += 1;
                    }
                }
            },
        );
        let [a, b, c, d] = Move::STEPS;
        _ = [visit(a, label), visit(b, label), visit(c, label), visit(d, label)];
        if ((label >> 32) as u32) < jumps {
            let ([a, b, c, d, e, f, g, h], label) = (Move::JUMPS, label + ONE_JUMP);
            _ = [visit(a, label), visit(b, label), visit(c, label), visit(d, label)];
            _ = [visit(e, label), visit(f, label), visit(g, label), visit(h, label)];
        }
        head += 1;
    };
    *progress = Progress { head, tail, level_end, moves, rows };
    outcome
}

/// Walks back from the goal. Every move changes the colour of the cell, so the last label that
/// leads to another is not from the same level, and so is from the one before.
fn trace(queue: &[Label], flat: Flat, route: &mut Vec<Move>) {
    let (steps, jumps) = (Move::STEPS, Move::JUMPS);
    let change = |step: Move| {
        (flat.offset(step) as Label).wrapping_add(ONE_JUMP * Label::from(step.is_jump()))
    };
    let (step_changes, jump_changes) = (steps.map(change), jumps.map(change));
    let goal = (flat.goal - flat.start) as u32;
    let mut labels = queue.iter().copied().rev().skip_while(|&label| label as u32 != goal);
    route.clear();
    let Some(mut later) = labels.next() else { return };
    for label in labels {
        let difference = later.wrapping_sub(label);
        // Most labels are too far away for any move.
        if (difference as i32).unsigned_abs() as usize > flat.start {
            continue;
        }
        let mut moves = steps.iter().zip(&step_changes).chain(jumps.iter().zip(&jump_changes));
        if let Some((&step, _)) = moves.find(|&(_, &change)| change == difference) {
            route.push(step);
            later = label;
        }
    }
    route.reverse();
}
