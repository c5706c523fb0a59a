//! The breadth-first search over cells and jumps left, which can settle any board.
//!
//! A later arrival at a cell matters only if it has more jumps left, so each cell keeps its best.

use super::flat::Flat;
use super::{Attempt, Tried};
use crate::budget::Stop;
use crate::monkey::{Board, Move};
use crate::puzzle::{Detail, Query};

/// The labels that are handled between two checks of the limits.
const STRETCH: usize = 512;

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
struct WhileThin;

impl Guide for WhileThin {
    #[inline(always)]
    fn admits(&mut self, _: usize, _: u32, _: u32) -> bool {
        true
    }

    #[inline(always)]
    fn gives_up(&mut self, labels: usize, cells: usize) -> bool {
        labels > 3 * cells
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
    search(board, scratch, &mut WhileThin, query)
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
    let (steps, jumps) =
        (Move::STEPS.map(|step| flat.offset(step)), Move::JUMPS.map(|step| flat.offset(step)));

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
        for _ in 0..STRETCH {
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
            let mut visit = |offset: usize, credit: u32| {
                let next = (cell as usize).wrapping_add(offset);
                if best[next] < credit && guide.admits(next, moves, credit - 1) {
                    cells += usize::from(std::mem::replace(&mut best[next], credit) == 0);
                    queue[tail] = Label { cell: next as u32, credit, parent: head as u32 };
                    tail += 1;
                }
            };
            steps.into_iter().for_each(|offset| visit(offset, credit));
            if credit > 1 {
                jumps.into_iter().for_each(|offset| visit(offset, credit - 1));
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
