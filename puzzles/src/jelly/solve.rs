//! Every move goes right or down, so a cell's fate depends only on cells later in reading order.
//!
//! The judges ask only whether the goal can be reached. A tiny board settles that in one pass
//! without a branch, and a larger one by a depth-first search that rarely sees most of it. The
//! fewest moves take a breadth-first search.

use super::{Board, Cells, Move};
use crate::base::budget::{Budget, Stop};
use crate::base::vector::Vector;
use crate::spec::search::{Detail, Found, Query, Search, UNSOLVABLE};

/// After this many dead ends it pays to look from the goal.
const SUSPICIOUS_DEAD_ENDS: usize = 12;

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
    fn answer_at_once(boards: &[Self], steps: &mut [i32]) -> usize {
        // Gathering first leaves a loop without branches, which the compiler turns into vectors.
        let mut done = 0;
        for (boards, steps) in boards.chunks(32).zip(steps.chunks_mut(32)) {
            let mut tiny = [0; 32];
            let count = boards
                .iter()
                .zip(&mut tiny)
                .map_while(|(board, slot)| board.as_tiny().map(|jumps| *slot = jumps))
                .count();
            for (steps, &jumps) in steps[..count].iter_mut().zip(&tiny) {
                *steps = if is_tiny_solvable(jumps) { 0 } else { UNSOLVABLE };
            }
            done += count;
            if count < boards.len() {
                break;
            }
        }
        done
    }

    #[inline(always)]
    fn search<V: Vector>(&self, _: V, scratch: &mut Scratch, query: Query<Move>) -> Found {
        match &self.0 {
            Cells::Narrow(square) => search(&square.jumps, square.side, scratch, query),
            Cells::Wide(square) => search(&square.jumps, square.side, scratch, query),
            Cells::Two(jumps) => {
                let [a, b, c, ..] = jumps.to_le_bytes();
                search(&[a, b, 0, c, 0, 0], 2, scratch, query)
            }
            Cells::Three(jumps) => {
                let [a, b, c, d, e, f, g, h] = jumps.to_le_bytes();
                search(&[a, b, c, 0, d, e, f, 0, g, h, 0, 0], 3, scratch, query)
            }
        }
    }
}

impl Board {
    /// The jumps of a 3x3 board that is solvable exactly if this one is.
    #[inline(always)]
    fn as_tiny(&self) -> Option<u64> {
        match self.0 {
            Cells::Three(jumps) => Some(jumps),
            // Two steps lead to the centre, where the 2x2 board starts.
            Cells::Two(jumps) => {
                let [a, b, c, ..] = jumps.to_le_bytes();
                Some(u64::from_le_bytes([1, 1, 0, 0, a, b, 0, c]))
            }
            _ => None,
        }
    }
}

/// Works back from the goal of a 3x3 board, with a byte for each cell.
#[inline(always)]
fn is_tiny_solvable(jumps: u64) -> bool {
    const LOW: u64 = u64::MAX / 0xFF * 0x7F;
    // The top bit of each byte tells whether that cell holds `length`.
    let holding = |length: u64| {
        let differing = jumps ^ (u64::MAX / 0xFF * length);
        !(((differing & LOW) + LOW) | differing)
    };
    let mut wins = [[0; 5]; 5];
    wins[2][2] = u64::MAX;
    for at in (0..8).rev() {
        let (row, column) = (at / 3, at % 3);
        for length in 1..3 {
            wins[row][column] |= holding(length as u64) >> (8 * at)
                & (wins[row + length][column] | wins[row][column + length]);
        }
    }
    wins[0][0] & 0x80 != 0
}

#[inline(never)]
fn search<T: Copy + Into<u32>>(
    jumps: &[T],
    side: usize,
    scratch: &mut Scratch,
    query: Query<Move>,
) -> Found {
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
    let seen = budget.filled_buffer(&mut scratch.seen, side * stride, 0)?;
    // A path has fewer than 2 * side cells, and each leaves at most one choice waiting.
    let stack = budget.filled_buffer(&mut scratch.cells, 2 * side + 1, Cell::default())?;
    seen[0] = 1;
    let (mut row, mut column, mut depth, mut dead_ends) = (0, 0, 0, 0);
    while (row, column) != (last, last) {
        let jump = (jumps[row * stride + column].into() as usize).min(side);
        // Staying near the diagonal keeps both moves open for longest.
        let (down, right) = if row < column { (jump, 0) } else { (0, jump) };
        let mut enter = |row: usize, column: usize| {
            row.max(column) < side && std::mem::replace(&mut seen[row * stride + column], 1) == 0
        };
        if enter(row + right, column + down) {
            stack[depth] = Cell { row: (row + right) as u16, column: (column + down) as u16 };
            depth += 1;
        }
        if enter(row + down, column + right) {
            (row, column) = (row + down, column + right);
        } else if depth > 0 && !(dead_ends == SUSPICIOUS_DEAD_ENDS && is_goal_cut_off(jumps, side))
        {
            dead_ends += 1;
            budget.spend(4)?;
            depth -= 1;
            (row, column) = (stack[depth].row.into(), stack[depth].column.into());
        } else {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Whether only a handful of cells lead to the goal, and the start is not among them. That is
/// how most large boards fail, and a search from the start would see all of them to learn it.
fn is_goal_cut_off<T: Copy + Into<u32>>(jumps: &[T], side: usize) -> bool {
    const HANDFUL: usize = 8;
    let stride = side + 1;
    let mut winners = [(side - 1, side - 1); HANDFUL + 2];
    let (mut next, mut count) = (0, 1);
    while next < count {
        let (row, column) = winners[next];
        if (row, column) == (0, 0) {
            return false;
        }
        for jump in 1..=row.max(column) {
            for (row, column) in
                [(row.wrapping_sub(jump), column), (row, column.wrapping_sub(jump))]
            {
                if row.max(column) < side && jumps[row * stride + column].into() as usize == jump {
                    winners[count] = (row, column);
                    count += 1;
                }
            }
            if count > HANDFUL {
                return false;
            }
        }
        next += 1;
    }
    true
}

fn fewest_moves<T: Copy + Into<u32>>(
    jumps: &[T],
    side: usize,
    scratch: &mut Scratch,
    query: Query<Move>,
) -> Found {
    let Query { detail, budget, route, .. } = query;
    let (stride, goal) = (side + 1, side * (side + 1) - 2);
    // The length of the jump that first reached each cell, negated for a jump down.
    let arrivals = budget.filled_buffer(&mut scratch.arrivals, side * stride, 0)?;
    let queue = budget.filled_buffer(&mut scratch.cells, side * side + 1, Cell::default())?;
    (queue[0], arrivals[0]) = (Cell::default(), 1);
    let (mut head, mut tail, mut moves) = (0, 1, 0);
    while arrivals[goal] == 0 {
        if head == tail {
            return Ok(None);
        }
        budget.spend(tail - head)?;
        let level = std::mem::replace(&mut head, tail)..tail;
        for from in level {
            let (row, column) = (usize::from(queue[from].row), usize::from(queue[from].column));
            let jump = (jumps[row * stride + column].into() as usize).min(side);
            for (row, column, arrival) in
                [(row, column + jump, jump as i16), (row + jump, column, -(jump as i16))]
            {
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
            let (step, unit) =
                if arrivals[at] > 0 { (Move::Right, 1) } else { (Move::Down, stride) };
            route.push(step);
            at -= unit * usize::from(arrivals[at].unsigned_abs());
        }
        route.reverse();
    }
    Ok(Some(moves))
}
