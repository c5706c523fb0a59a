//! Dynamic programming on boards that fit a register, from the goal backwards.
//!
//! A cell wins if its jump lands on a cell that wins. With no branch in that, the compiler solves
//! several boards at once in vectors. A 2x2 board is solved as the corner of a 3x3 one:
//!
//! ```text
//! a b      1 1 0
//! c G  ->  0 a b      two extra moves lead to its start
//!          0 c G
//! ```

use crate::jelly::{Board, Cells};
use crate::spec::search::UNSOLVABLE;

/// The boards that are gathered and then solved together.
const GROUP: usize = 32;

/// Writes 0 or [`UNSOLVABLE`] for the leading tiny boards, and returns their number.
#[inline(always)]
pub(super) fn decide_all(boards: &[Board], steps: &mut [i32]) -> usize {
    solve_all(
        boards,
        steps,
        #[inline(always)]
        |_, jumps, steps| {
            for (steps, &jumps) in steps.iter_mut().zip(jumps) {
                *steps = if is_solvable(jumps) { 0 } else { UNSOLVABLE };
            }
        },
    )
}

/// Writes the fewest moves or [`UNSOLVABLE`] for the leading tiny boards, and returns their number.
#[inline(always)]
pub(super) fn count_all(boards: &[Board], steps: &mut [i32]) -> usize {
    solve_all(
        boards,
        steps,
        #[inline(always)]
        |boards, jumps, steps| {
            for ((steps, moves), board) in steps.iter_mut().zip(fewest_moves(jumps)).zip(boards) {
                let extra_moves = if matches!(board.0, Cells::Two(_)) { 2 } else { 0 };
                *steps =
                    if moves == NO_ROUTE { UNSOLVABLE } else { i32::from(moves) - extra_moves };
            }
        },
    )
}

#[inline(always)]
fn solve_all(
    boards: &[Board],
    steps: &mut [i32],
    solve_group: impl Fn(&[Board], &[u64; GROUP], &mut [i32]),
) -> usize {
    let mut done = 0;
    for (boards, steps) in boards.chunks(GROUP).zip(steps.chunks_mut(GROUP)) {
        let mut jumps = [0; GROUP];
        let count = boards
            .iter()
            .zip(&mut jumps)
            .map_while(|(board, slot)| as_three_by_three(board).map(|jumps| *slot = jumps))
            .count();
        if count > 0 {
            solve_group(boards, &jumps, &mut steps[..count]);
        }
        done += count;
        if count < boards.len() {
            break;
        }
    }
    done
}

/// A byte for each cell but the goal.
#[inline(always)]
fn as_three_by_three(board: &Board) -> Option<u64> {
    match board.0 {
        Cells::Three(jumps) => Some(jumps),
        Cells::Two(jumps) => {
            let [a, b, c, ..] = jumps.to_le_bytes();
            Some(u64::from_le_bytes([1, 1, 0, 0, a, b, 0, c]))
        }
        _ => None,
    }
}

#[inline(always)]
fn is_solvable(jumps: u64) -> bool {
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

const NO_ROUTE: u8 = u8::MAX;

/// The fewest moves of each board, or [`NO_ROUTE`].
#[inline(always)]
fn fewest_moves(boards: &[u64; GROUP]) -> [u8; GROUP] {
    let mut fewest = [0; GROUP];
    for (fewest, jumps) in fewest.iter_mut().zip(boards) {
        let [a, b, c, d, e, f, g, h] = jumps.to_le_bytes();
        // The moves from a cell, given those from where a jump of 1 or of 2 best lands.
        let from = |jump: u8, after_one: u8, after_two: u8| {
            let after = if jump == 1 { after_one } else { NO_ROUTE };
            let after = if jump == 2 { after_two } else { after };
            after.saturating_add(1)
        };
        let h = from(h, 0, NO_ROUTE);
        let g = from(g, h, 0);
        let f = from(f, 0, NO_ROUTE);
        let e = from(e, f.min(h), NO_ROUTE);
        let d = from(d, e.min(g), f);
        let c = from(c, f, 0);
        let b = from(b, c.min(e), h);
        *fewest = from(a, b.min(d), c.min(g));
    }
    fewest
}
