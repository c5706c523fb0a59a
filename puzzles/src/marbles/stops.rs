//! Where a lone marble stops, for every cell and tilt.
//!
//! Cells are numbered within the border, line by line. For left and right the lines are the rows,
//! and for up and down they are the columns, so one piece of code serves both axes.

use super::{Board, Cell};

/// The side of the inside of the judge's largest board. Such a board fits one 64-bit word.
pub(super) const SMALL_SIDE: usize = 8;
pub(super) const LARGE_SIDE: usize = 128;

/// A stop that means the marble drops.
pub(super) const DROPS: u8 = u8::MAX;

/// For one axis, each cell's position along its line after a tilt to the line's start and end.
pub(super) type Stops<const SIDE: usize> = [[[u8; SIDE]; 2]; SIDE];

/// The line and the position in it of a cell, on the horizontal (0) or the vertical (1) axis.
#[inline(always)]
pub(super) fn locate((row, column): Cell, axis: usize) -> (usize, usize) {
    let (row, column) = (usize::from(row) - 1, usize::from(column) - 1);
    if axis == 0 { (row, column) } else { (column, row) }
}

/// The stops of one line with no hole. A bit of `floor` is set for each cell that is no wall.
const fn line_stops<const SIDE: usize>(floor: u128) -> [[u8; SIDE]; 2] {
    let mut stops = [[0; SIDE]; 2];
    let mut at = 0;
    while at < SIDE {
        let back = SIDE - 1 - at;
        let rolls_back = at > 0 && floor >> (at - 1) & 1 == 1;
        let rolls_on = at > 0 && floor >> (back + 1) & 1 == 1;
        stops[0][at] = if rolls_back { stops[0][at - 1] } else { at as u8 };
        stops[1][back] = if rolls_on { stops[1][back + 1] } else { back as u8 };
        at += 1;
    }
    stops
}

/// Marks the cells of a line that roll over the hole: those that stop where a marble at the hole
/// would, and start on its far side.
#[inline(always)]
fn add_hole<const SIDE: usize>([to_start, to_end]: &mut [[u8; SIDE]; 2], hole: usize) {
    let (first, last) = (to_start[hole], to_end[hole]);
    for at in 0..SIDE {
        let (position, hole) = (at as u8, hole as u8);
        to_start[at] |= DROPS * u8::from((hole <= position) & (position <= last));
        to_end[at] |= DROPS * u8::from((first <= position) & (position <= hole));
    }
}

#[inline(always)]
pub(super) fn small(board: &Board) -> [Stops<SMALL_SIDE>; 2] {
    static LINES: [[[u8; SMALL_SIDE]; 2]; 256] = {
        let mut lines = [[[0; SMALL_SIDE]; 2]; 256];
        let mut floor = 0;
        while floor < 256 {
            lines[floor] = line_stops(floor as u128);
            floor += 1;
        }
        lines
    };
    let rows = board.floor.words()[1..].iter().take(SMALL_SIDE).rev().fold(0, |rows, row| rows << 8 | row >> 1 & 0xFF);
    let mut stops = [[[[0; SMALL_SIDE]; 2]; SMALL_SIDE]; 2];
    for (axis, (stops, floor)) in stops.iter_mut().zip([rows, transpose(rows)]).enumerate() {
        for (line, floor) in stops.iter_mut().zip(floor.to_le_bytes()) {
            *line = LINES[usize::from(floor)];
        }
        let (line, position) = locate(board.hole, axis);
        add_hole(&mut stops[line], position);
    }
    stops
}

/// Flips an 8x8 bit matrix about its diagonal, by swapping ever larger corner blocks.
#[inline(always)]
fn transpose(bits: u64) -> u64 {
    [(7, 0x00AA_00AA_00AA_00AA), (14, 0x0000_CCCC_0000_CCCC), (28, 0x0000_0000_F0F0_F0F0)].into_iter().fold(bits, |bits, (shift, corners)| {
        let differing = (bits ^ bits >> shift) & corners;
        bits ^ differing ^ differing << shift
    })
}

pub(super) fn large(board: &Board, stops: &mut [Stops<LARGE_SIDE>; 2]) {
    let sides = [board.floor.rows() - 2, board.floor.columns() - 2];
    for (axis, stops) in stops.iter_mut().enumerate() {
        for (line, stops) in stops[..sides[axis]].iter_mut().enumerate() {
            let is_floor = |at: usize| if axis == 0 { board.floor.get(line + 1, at + 1) } else { board.floor.get(at + 1, line + 1) };
            *stops = line_stops((0..sides[1 - axis]).fold(0, |floor, at| floor | u128::from(is_floor(at)) << at));
        }
        let (line, position) = locate(board.hole, axis);
        add_hole(&mut stops[line], position);
    }
}
