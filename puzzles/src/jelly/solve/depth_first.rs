//! Depth-first search for any route. It tries the move towards the diagonal first, where both
//! moves stay on the board for longest, and so seldom sees much of a solvable board.
//!
//! It works on a copy of the board, in which a cell that has been seen becomes a dead end. So one
//! load tells whether to enter a cell and how far it jumps.

use crate::base::budget::{Budget, Stop};
use crate::base::buffer::Buffer;
use crate::jelly::LONGEST_SIDE;
use std::hint::select_unpredictable;

/// After this many dead ends it pays to look back from the goal.
const DEAD_ENDS_BEFORE_LOOKING_BACK: usize = 12;
/// The look back gives up once more cells than this lead to the goal.
const MOST_WINNERS: usize = 8;

#[derive(Default)]
pub(super) struct Scratch {
    unseen: Buffer<u32>,
    stack: Buffer<Place>,
}

/// A cell as three fields, so that a jump is one multiplication and one addition. From the lowest: its
/// index; its column, plus so much that one past the board carries into [`PAST_LAST_COLUMN`]; and its
/// row minus its column.
type Place = i64;
const COLUMN: Place = 1 << 26;
const PAST_LAST_COLUMN: Place = 2 * LONGEST_SIDE as Place * COLUMN;
const DIAGONAL: Place = 2 * PAST_LAST_COLUMN;

/// The index of a place, which is past the last cell if the place is off the board.
fn index(place: Place) -> usize {
    usize::try_from(place & ((COLUMN - 1) | PAST_LAST_COLUMN)).unwrap_or(usize::MAX)
}

/// A jump's length: a byte, or 32 bits on a board with longer ones.
pub(super) trait Jump: bytemuck::Pod + Ord + From<u8> + Into<u32> {
    /// The length, or one that is still too long for any board and cannot overflow an index.
    fn length(self) -> usize {
        self.into().min(LONGEST_SIDE as u32) as usize
    }
}

impl Jump for u8 {}
impl Jump for u32 {}

/// `jumps` has rows of `side + 1` cells.
#[inline(always)]
pub(super) fn is_solvable<T: Jump>(
    jumps: &[T],
    side: usize,
    scratch: &mut Scratch,
    budget: &mut Budget,
) -> Result<bool, Stop> {
    let unseen = budget.buffer(&mut scratch.unseen, size_of_val(jumps).div_ceil(4))?;
    let unseen: &mut [T] = &mut bytemuck::cast_slice_mut(unseen)[..jumps.len()];
    unseen.copy_from_slice(jumps);
    let (goal, spare) = (jumps.len() - 2, jumps.len() - 1);
    unseen[goal] = 1.into();
    // A path has fewer than 2 * side cells, and each leaves at most one choice waiting.
    let stack = budget.buffer(&mut scratch.stack, 2 * side + 1)?;
    let (right, down) = (1 + COLUMN - DIAGONAL, side as Place + 1 + DIAGONAL);
    let mut place = PAST_LAST_COLUMN - side as Place * COLUMN;
    let mut jump = jumps[0].length() as Place;
    let mut depth = 0;
    let mut dead_ends = 0;
    loop {
        let (first, second) = select_unpredictable(place < 0, (down, right), (right, down));
        let enter = |cell: &mut T| std::mem::replace(cell, 0.into()).length();
        stack[depth] = place + jump * second;
        // A jump off the board lands on a spare cell, which is a dead end.
        depth += usize::from(enter(&mut unseen[index(place + jump * second).min(spare)]) != 0);
        place += jump * first;
        jump = unseen.get_mut(index(place)).map_or(0, enter) as Place;
        if jump != 0 {
            continue;
        } else if unseen[goal] == 0.into() {
            return Ok(true);
        } else if depth == 0
            || (dead_ends == DEAD_ENDS_BEFORE_LOOKING_BACK && is_goal_cut_off(jumps, side))
        {
            return Ok(false);
        }
        dead_ends += 1;
        budget.spend(4)?;
        depth -= 1;
        place = stack[depth];
        jump = jumps[index(place)].length() as Place;
    }
}

/// Whether only a few cells lead to the goal, and the start is not among them. That is how most
/// large boards fail, and a search from the start would see all of the board to learn it.
#[inline(always)]
pub(super) fn is_goal_cut_off<T: Jump>(jumps: &[T], side: usize) -> bool {
    let stride = side + 1;
    let longest = jumps.iter().copied().fold(0.into(), T::max).length();
    let mut winners = [(side - 1, side - 1); MOST_WINNERS + 2];
    let mut next = 0;
    let mut count = 1;
    while next < count {
        let (row, column) = winners[next];
        if (row, column) == (0, 0) {
            return false;
        }
        for jump in 1..longest.min(row.max(column)) + 1 {
            for (row, column) in
                [(row.wrapping_sub(jump), column), (row, column.wrapping_sub(jump))]
            {
                if row.max(column) < side {
                    winners[count] = (row, column);
                    count += usize::from(jumps[row * stride + column].length() == jump);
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
