//! Every 2x2 and 3x3 board, solved when the program is compiled.
//!
//! On a 3x3 board a cell jumps 1, jumps 2 or is a dead end, so the eight cells before the goal are
//! a number in base 3, and there are only 6,561 boards. A 2x2 board is the corners of a 3x3 one:
//!
//! ```text
//! 1 0      2 0 0
//! 1 G  ->  0 0 0
//!          2 0 G
//! ```

use crate::jelly::{Board, Cells, Move};
use crate::spec::search::UNSOLVABLE;

const EACH_BYTE: u64 = u64::MAX / 0xFF;
/// The boards whose numbers are worked out together, in vectors.
const GROUP: usize = 256;

/// Writes the fewest moves of some of the leading tiny boards, and returns their number.
#[inline(always)]
pub(super) fn count_moves(boards: &[Board], steps: &mut [i32]) -> usize {
    let mut group = [0; GROUP];
    let mut count = 0;
    for (boards, slots) in boards.as_chunks::<4>().0.iter().zip(group.as_chunks_mut().0) {
        let [Some(a), Some(b), Some(c), Some(d)] = boards.each_ref().map(as_three_by_three) else {
            break;
        };
        *slots = [a, b, c, d];
        count += 4;
    }
    group[..count].iter_mut().for_each(|slot| *slot = number_of(*slot));
    for (steps, &number) in steps[..count].iter_mut().zip(&group) {
        *steps = (ROUTES[number as usize % ROUTES.len()] >> 4).into();
    }
    count
}

/// A shortest route, if the board is tiny and has one.
#[inline(always)]
pub(super) fn route(board: &Board) -> Option<impl Iterator<Item = Move>> {
    let bits = ROUTES[number_of(as_three_by_three(board)?) as usize];
    let step = move |index| [Move::Right, Move::Down][(bits >> index & 1) as usize];
    (bits != NO_ROUTE).then(|| (0..bits >> 4).map(step))
}

/// A byte for each cell but the goal.
#[inline(always)]
fn as_three_by_three(board: &Board) -> Option<u64> {
    if let Cells::Three(jumps) = board.0 {
        return Some(jumps);
    }
    let Cells::Two(jumps) = board.0 else { return None };
    let corner = |cell: u32| 2 * u64::from((jumps >> (8 * cell)) as u8 == 1);
    Some(corner(0) | corner(1) << 16 | corner(2) << 48)
}

#[inline(always)]
fn number_of(jumps: u64) -> u64 {
    // Adding 125 sets the top bit of each byte that is 3 or more, and those become 0.
    let too_long = ((jumps & (127 * EACH_BYTE)) + 125 * EACH_BYTE) | jumps;
    let digits = jumps & (3 * (!too_long >> 7 & EACH_BYTE));
    let pairs = (digits + 3 * (digits >> 8)) & 0x00FF_00FF_00FF_00FF;
    let fours = (pairs + 9 * (pairs >> 16)) & 0x0000_FFFF_0000_FFFF;
    (fours + 81 * (fours >> 32)) & 0xFFFF
}

/// For each board, 16 times its fewest moves, plus a bit for each move that is set for down, the
/// first move lowest. A board with no route has [`NO_ROUTE`]. The length is a power of two, so that a
/// mask does for a bounds check.
static ROUTES: [i8; 8192] = {
    let mut routes = [0; _];
    let mut number = 0;
    while number < 6561 {
        routes[number] = shortest_from(number, 0, 0);
        number += 1;
    }
    routes
};

const NO_ROUTE: i8 = 16 * UNSOLVABLE as i8;

const fn shortest_from(number: usize, row: usize, column: usize) -> i8 {
    let jump = number / 3_usize.pow((3 * row + column) as u32) % 3;
    if jump == 0 || row > 2 || column > 2 {
        return if row == 2 && column == 2 { 0 } else { NO_ROUTE };
    }
    let right = shortest_from(number, row, column + jump);
    let down = shortest_from(number, row + jump, column);
    let is_down = (down as u8 >> 4) < (right as u8 >> 4);
    match if is_down { down } else { right } {
        NO_ROUTE => NO_ROUTE,
        rest => 16 + rest + rest % 16 + is_down as i8,
    }
}
