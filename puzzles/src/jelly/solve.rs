//! Every move goes right or down, so a cell's fate depends only on cells later in reading order.
//!
//! The judges ask only whether the goal can be reached. A tiny board settles that in one pass
//! without a branch, and a larger one by a depth-first search that rarely sees most of it. The
//! fewest moves take a breadth-first search.

use super::{Board, Cells, Move, TINY_SIDE};
use crate::budget::{Budget, Stop};
use crate::puzzle::{Detail, Found, Query, Search};
use crate::vector::Vector;

#[derive(Default)]
pub(crate) struct Scratch {
    seen: Vec<u8>,
    arrivals: Vec<i16>,
    cells: Vec<Cell>,
}

#[derive(Clone, Copy, Default)]
struct Cell {
    row: u16,
    column: u16,
}

impl Search for Board {
    type Scratch = Scratch;

    #[inline]
    fn weight(&self) -> usize {
        self.len() * self.len()
    }

    #[inline(always)]
    fn search<V: Vector>(&self, _: V, scratch: &mut Scratch, query: Query<Move>) -> Found {
        match (&self.cells, self.len()) {
            (Cells::Tiny(cells), TINY_SIDE) if query.detail == Detail::Answer => Ok(is_tiny_solvable(cells).then_some(0)),
            (Cells::Tiny(cells), side) => search(cells, side, scratch, query),
            (Cells::Narrow(cells), side) => search(cells, side, scratch, query),
            (Cells::Wide(cells), side) => search(cells, side, scratch, query),
        }
    }
}

/// Works back from the goal of a 3x3 board. For each cell, bit `n` of `wins` tells whether a jump
/// of `n` from it would reach a winning cell.
#[inline(always)]
fn is_tiny_solvable(cells: &[u8; 16]) -> bool {
    let cells = cells.map(|jump| jump.min(TINY_SIDE as u8));
    let mut below = [0u32; TINY_SIDE];
    let mut wins = 0;
    for row in (0..TINY_SIDE).rev() {
        let mut right = 0;
        for column in (0..TINY_SIDE).rev() {
            let is_goal = row == TINY_SIDE - 1 && column == TINY_SIDE - 1;
            let jump = cells[row * (TINY_SIDE + 1) + column];
            wins = if is_goal { 1 } else { (right | below[column]) >> jump & 1 };
            right = (right | wins) << 1;
            below[column] = (below[column] | wins) << 1;
        }
    }
    wins == 1
}

#[inline(never)]
fn search<T: Copy + Into<u32>>(jumps: &[T], side: usize, scratch: &mut Scratch, query: Query<Move>) -> Found {
    if query.detail == Detail::Answer {
        Ok(is_solvable(jumps, side, scratch, query.budget)?.then_some(0))
    } else {
        fewest_moves(jumps, side, scratch, query)
    }
}

fn is_solvable<T: Copy + Into<u32>>(
    jumps: &[T],
    side: usize,
    scratch: &mut Scratch,
    budget: &mut Budget,
) -> Result<bool, Stop> {
    let (stride, last) = (side + 1, side - 1);
    let hits_goal = |distance: usize| {
        let (left, above) = (last * stride + last - distance, (last - distance) * stride + last);
        jumps[left].into() as usize == distance || jumps[above].into() as usize == distance
    };
    if !(1..side).any(hits_goal) {
        return Ok(side == 1);
    }
    let seen = budget.filled(&mut scratch.seen, side * stride, 0)?;
    // A path has fewer than 2 * side cells, and each leaves at most one choice waiting.
    let stack = budget.room(&mut scratch.cells, 2 * side + 1)?;
    (stack[0], seen[0]) = (Cell::default(), 1);
    let mut depth = 1;
    while depth > 0 {
        depth -= 1;
        let (row, column) = (usize::from(stack[depth].row), usize::from(stack[depth].column));
        if row == last && column == last {
            return Ok(true);
        }
        budget.spend(1)?;
        let jump = (jumps[row * stride + column].into() as usize).min(side);
        for (row, column) in [(row + jump, column), (row, column + jump)] {
            let is_inside = row.max(column) < side;
            let at = if is_inside { row * stride + column } else { 0 };
            stack[depth] = Cell { row: row as u16, column: column as u16 };
            depth += usize::from(std::mem::replace(&mut seen[at], 1) == 0);
        }
    }
    Ok(false)
}

fn fewest_moves<T: Copy + Into<u32>>(jumps: &[T], side: usize, scratch: &mut Scratch, query: Query<Move>) -> Found {
    let Query { detail, budget, route, .. } = query;
    let (stride, goal) = (side + 1, side * (side + 1) - 2);
    // The length of the jump that first reached each cell, negated for a jump down.
    let arrivals = budget.filled(&mut scratch.arrivals, side * stride, 0)?;
    let queue = budget.room(&mut scratch.cells, side * side + 1)?;
    (queue[0], arrivals[0]) = (Cell::default(), 1);
    let (mut head, mut tail, mut moves) = (0, 1, 0);
    while arrivals[goal] == 0 {
        if head == tail {
            return Ok(None);
        }
        budget.spend(tail - head)?;
        for from in std::mem::replace(&mut head, tail)..tail {
            let (row, column) = (usize::from(queue[from].row), usize::from(queue[from].column));
            let jump = (jumps[row * stride + column].into() as usize).min(side);
            for (row, column, arrival) in [(row, column + jump, jump as i16), (row + jump, column, -(jump as i16))] {
                let at = if row.max(column) < side { row * stride + column } else { 0 };
                let is_new = arrivals[at] == 0;
                arrivals[at] |= i16::from(is_new) * arrival;
                queue[tail] = Cell { row: row as u16, column: column as u16 };
                tail += usize::from(is_new);
            }
        }
        moves += 1;
    }
    if detail == Detail::Route {
        let mut at = goal;
        while at != 0 {
            let (step, unit) = if arrivals[at] > 0 { (Move::Right, 1) } else { (Move::Down, stride) };
            route.push(step);
            at -= unit * usize::from(arrivals[at].unsigned_abs());
        }
        route.reverse();
    }
    Ok(Some(moves))
}
