//! Depth-first search for any route. It tries the move towards the diagonal first, where both
//! moves stay on the board for longest, and so seldom sees much of a solvable board.

use crate::base::budget::{Budget, Stop};

/// After this many dead ends it pays to look back from the goal.
const DEAD_ENDS_BEFORE_LOOKING_BACK: usize = 12;
/// The look back gives up once more cells than this lead to the goal.
const MOST_WINNERS: usize = 8;

#[derive(Default)]
pub(super) struct Scratch {
    seen: Vec<u8>,
    /// Row and column.
    stack: Vec<[u16; 2]>,
}

/// `jumps` has rows of `side + 1` cells.
#[inline(always)]
pub(super) fn is_solvable<T: Copy + Into<u32>>(
    jumps: &[T],
    side: usize,
    scratch: &mut Scratch,
    budget: &mut Budget,
) -> Result<bool, Stop> {
    let stride = side + 1;
    let seen = budget.filled_buffer(&mut scratch.seen, side * stride, 0)?;
    // A path has fewer than 2 * side cells, and each leaves at most one choice waiting.
    let stack = budget.buffer(&mut scratch.stack, 2 * side + 1)?;
    seen[0] = 1;
    let (mut row, mut column) = (0, 0);
    let mut depth = 0;
    let mut dead_ends = 0;
    while (row, column) != (side - 1, side - 1) {
        let jump = (jumps[row * stride + column].into() as usize).min(side);
        let (down, right) = if row < column { (jump, 0) } else { (0, jump) };
        let mut enter = |row: usize, column: usize| {
            row.max(column) < side && std::mem::replace(&mut seen[row * stride + column], 1) == 0
        };
        if enter(row + right, column + down) {
            stack[depth] = [(row + right) as u16, (column + down) as u16];
            depth += 1;
        }
        if enter(row + down, column + right) {
            (row, column) = (row + down, column + right);
        } else if depth == 0
            || (dead_ends == DEAD_ENDS_BEFORE_LOOKING_BACK && is_goal_cut_off(jumps, side))
        {
            return Ok(false);
        } else {
            dead_ends += 1;
            budget.spend(4)?;
            depth -= 1;
            [row, column] = stack[depth].map(usize::from);
        }
    }
    Ok(true)
}

/// Whether only a few cells lead to the goal, and the start is not among them. That is how most
/// large boards fail, and a search from the start would see all of the board to learn it.
pub(super) fn is_goal_cut_off<T: Copy + Into<u32>>(jumps: &[T], side: usize) -> bool {
    let stride = side + 1;
    let mut winners = [(side - 1, side - 1); MOST_WINNERS + 2];
    let mut next = 0;
    let mut count = 1;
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
            if count > MOST_WINNERS {
                return false;
            }
        }
        next += 1;
    }
    true
}
