//! Breadth-first search with a queue, for the fewest moves on any board.

use super::depth_first::{Jump, is_goal_cut_off};
use crate::base::buffer::Buffer;
use crate::jelly::Move;
use crate::spec::search::{Detail, Found, Query};

/// Once this many cells for each row have been reached, it pays to look back from the goal.
const CELLS_PER_ROW_BEFORE_LOOKING_BACK: usize = 3;

#[derive(Default)]
pub(super) struct Scratch {
    /// The length of the jump that first reached each cell, negated for a jump down.
    arrivals: Vec<i16>,
    /// Row and column.
    queue: Buffer<[u16; 2]>,
}

/// `jumps` has rows of `side + 1` cells.
#[inline(always)]
pub(super) fn fewest_moves<T: Jump>(
    jumps: &[T],
    side: usize,
    scratch: &mut Scratch,
    query: Query<Move>,
) -> Found {
    let Query { detail, budget, route, .. } = query;
    let stride = side + 1;
    let goal = side * stride - 2;
    let arrivals = budget.filled_buffer(&mut scratch.arrivals, side * stride, 0)?;
    let queue = budget.buffer(&mut scratch.queue, side * side + 1)?;
    queue[0] = [0, 0];
    arrivals[0] = 1;
    let mut head = 0;
    let mut tail = 1;
    let mut moves = 0;
    let look_back_at = CELLS_PER_ROW_BEFORE_LOOKING_BACK * side;
    while arrivals[goal] == 0 {
        let level = head..tail;
        if level.is_empty() || (level.contains(&look_back_at) && is_goal_cut_off(jumps, side)) {
            return Ok(None);
        }
        budget.spend(level.len())?;
        head = tail;
        for from in level {
            let [row, column] = queue[from].map(usize::from);
            let jump = jumps[row * stride + column].length();
            for (row, column, arrival) in
                [(row, column + jump, jump as i16), (row + jump, column, -(jump as i16))]
            {
                // A jump off the board counts as a visit to the start, which saves a branch.
                let at = if row.max(column) < side { row * stride + column } else { 0 };
                let is_new = arrivals[at] == 0;
                arrivals[at] |= i16::from(is_new) * arrival;
                queue[tail] = [row as u16, column as u16];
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
