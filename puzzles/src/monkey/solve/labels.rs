//! The breadth-first search over cells and jumps left, which can settle any board.
//!
//! A later arrival at a cell matters only if it has more jumps left, so each cell keeps its best.

use super::flat::Flat;
use super::{Attempt, Tried};
use crate::budget::Stop;
use crate::monkey::{Board, Move};
use crate::puzzle::{Detail, Query, Search};

/// The labels that are handled between two checks of the limits.
const STRETCH: usize = 512;

/// A search that keeps more labels than the largest board has cells could exhaust the budget.
const MOST_THIN_LABELS: usize = 17 << 20;

#[derive(Default)]
pub(super) struct Scratch {
    /// For each cell, the best `credit` of its labels, or 0. Walls look unbeatable.
    best: Vec<u32>,
    queue: Vec<Label>,
    /// How much of the above the current board has accounted for.
    paid: usize,
}

#[derive(Clone, Copy, Default)]
struct Label {
    cell: u32,
    /// One more than the jumps left.
    credit: u32,
    parent: u32,
}

/// Decides which labels are worth keeping, and for how long to go on.
pub(super) trait Guide {
    fn admits(&mut self, cell: usize, moves: u32, jumps_left: u32) -> bool;
    fn gives_up(&mut self, labels: usize, cells: usize) -> bool;
}

/// Admits everything, while that takes few labels a cell.
struct WhileThin {
    labels_per_cell: usize,
}

impl Guide for WhileThin {
    #[inline(always)]
    fn admits(&mut self, _: usize, _: u32, _: u32) -> bool {
        true
    }

    #[inline(always)]
    fn gives_up(&mut self, labels: usize, cells: usize) -> bool {
        labels > MOST_THIN_LABELS.min(self.labels_per_cell * cells)
    }
}

/// The first search of a board by labels, which pays for their memory.
#[inline(always)]
pub(super) fn search_while_thin(
    board: &Board,
    scratch: &mut Scratch,
    query: &mut Query<Move>,
) -> Tried {
    query.budget.room(&mut scratch.best, Flat::of(board).len)?;
    scratch.paid = 0;
    // A cell has at most K + 1 labels, and up to six cost less than pricing would. With more to
    // come, a large board shows early where it is heading.
    let labels_per_cell = match board.useful_jumps() {
        ..6 => 6,
        _ if board.weight() > 100 * 100 => 2,
        _ => 4,
    };
    search(board, scratch, &mut WhileThin { labels_per_cell }, query)
}

/// Finds the shortest route among those that `guide` admits. The route is written only then.
#[inline(always)]
pub(super) fn search(
    board: &Board,
    scratch: &mut Scratch,
    guide: &mut impl Guide,
    query: &mut Query<Move>,
) -> Tried {
    let flat = Flat::of(board);
    let Scratch { best, queue: store, paid } = scratch;
    let best = &mut best[..flat.len];
    flat.lay_out(board, best, 0, u32::MAX);

    query.budget.grow(store, paid, 1)?;
    best[flat.start] = board.useful_jumps() as u32 + 1;
    store[0] = Label { cell: flat.start as u32, credit: best[flat.start], parent: 0 };
    let (mut head, mut tail, mut level_end, mut moves) = (0, 1, 0, 0);
    let (mut labels, mut cells) = (0, 1);
    loop {
        if query.detail != Detail::Route && head > tail / 2 {
            store.copy_within(head..tail, 0);
            (head, tail, level_end) = (0, tail - head, level_end - head);
        }
        query.budget.grow(store, paid, tail + 12 * STRETCH)?;
        query.budget.spend(STRETCH)?;
        let queue = &mut store[..];
        let pause_at = head + STRETCH;
        while head < pause_at {
            if head == level_end {
                if best[flat.goal] != 0 {
                    if query.detail == Detail::Route {
                        trace(&queue[..tail], flat, query.route)?;
                    }
                    return Ok(Attempt::Settled(Some(moves)));
                } else if head == tail {
                    return Ok(Attempt::Settled(None));
                }
                (level_end, moves) = (tail, moves + 1);
            }
            let Label { cell, credit, .. } = queue[head];
            // The rows around the cell, each checked against the bounds once.
            let corner = cell as usize - flat.start;
            // An attribute needs the closure to be an argument.
            let mut visit_row = std::convert::identity(
                #[inline(always)]
                |row: usize, columns: &[usize], credit: u32| {
                    let start = corner + row * flat.stride;
                    let near = &mut best[start..start + 5];
                    for &column in columns {
                        if near[column] < credit && guide.admits(start + column, moves, credit - 1)
                        {
                            cells += usize::from(std::mem::replace(&mut near[column], credit) == 0);
                            queue[tail] = Label {
                                cell: (start + column) as u32,
                                credit,
                                parent: head as u32,
                            };
                            tail += 1;
                        }
                    }
                },
            );
            visit_row(2, &[3, 1], credit);
            visit_row(3, &[2], credit);
            visit_row(1, &[2], credit);
            if credit > 1 {
                visit_row(3, &[4, 0], credit - 1);
                visit_row(4, &[3, 1], credit - 1);
                visit_row(1, &[4, 0], credit - 1);
                visit_row(0, &[3, 1], credit - 1);
            }
            head += 1;
        }
        labels += STRETCH;
        if guide.gives_up(labels, cells) {
            return Ok(Attempt::GaveUp);
        }
    }
}

fn trace(queue: &[Label], flat: Flat, route: &mut Vec<Move>) -> Result<(), Stop> {
    route.clear();
    let mut at =
        queue.iter().rposition(|label| label.cell as usize == flat.goal).ok_or(Stop::Fault)?;
    while at != 0 {
        let (label, parent) = (queue[at], queue[queue[at].parent as usize]);
        let moves = if label.credit == parent.credit { &Move::STEPS[..] } else { &Move::JUMPS };
        let leads_here = |&&step: &&Move| {
            (parent.cell as usize).wrapping_add(flat.offset(step)) == label.cell as usize
        };
        route.push(*moves.iter().find(leads_here).ok_or(Stop::Fault)?);
        at = label.parent as usize;
    }
    route.reverse();
    Ok(())
}
