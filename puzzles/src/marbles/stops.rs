//! Where a lone marble stops, for every cell and tilt.
//!
//! A marble stops where one on the next cell would, or on its own cell if the next is a wall. On a
//! small board a row is one word with a byte for each cell, so that rule fills eight cells at once.

use super::{Board, Cell, SMALL_SIDE};

/// The number of a cell inside the border, on a table of this side.
#[inline(always)]
pub(super) fn number((row, column): Cell, side: usize) -> usize {
    (usize::from(row) - 1) * side + usize::from(column) - 1
}

/// For each cell, its stop after a tilt left, right, up and down. A marble that drops has a stop
/// past the last cell.
pub(super) type Stops<T, const CELLS: usize> = [[T; CELLS]; 4];

const EACH_BYTE: u64 = u64::MAX / 0xFF;

/// A row of a small board, with a byte for each cell.
#[derive(Clone, Copy)]
struct Row {
    /// All ones on the floor.
    floor: u64,
    /// The columns that marbles stop in, were there no hole.
    left: u64,
    right: u64,
}

/// Every possible row, indexed by its floor bits.
static ROWS: [Row; 256] = {
    let mut rows = [Row { floor: 0, left: 0, right: 0 }; 256];
    let mut at = 0;
    while at < 256 * SMALL_SIDE {
        let floor = (at / SMALL_SIDE) as u8;
        let column = (at % SMALL_SIDE) as u32;
        let room_left = (floor << (7 - column) << 1).leading_ones();
        let room_right = (floor >> column >> 1).trailing_ones();
        let row = &mut rows[floor as usize];
        row.floor |= ((floor >> column & 1) as u64 * 0xFF) << (8 * column);
        row.left |= ((column - room_left) as u64) << (8 * column);
        row.right |= ((column + room_right) as u64) << (8 * column);
        at += 1;
    }
    rows
};

/// Fills the table of a board whose inside is the 8x8 bits of `floor`.
#[inline(always)]
pub(super) fn small(floor: u64, hole: Cell, stops: &mut Stops<u8, { SMALL_SIDE * SMALL_SIDE }>) {
    let (hole_row, hole_column) = (usize::from(hole.0) - 1, u32::from(hole.1) - 1);
    let bits = |row: usize| floor.to_le_bytes()[row];
    let hole_byte = 0xFF << (8 * hole_column);
    let [left, right, up, down] =
        stops.each_mut().map(|table| table.as_chunks_mut::<SMALL_SIDE>().0);
    // `next` holds the stops and the floor of the row that the marbles roll towards.
    let roll = |row: usize, next: &mut (u64, u64)| {
        let (next_stops, next_floor) = *next;
        let own_cells = 0x0706_0504_0302_0100 + (row * SMALL_SIDE) as u64 * EACH_BYTE;
        let drops = if row == hole_row { hole_byte } else { 0 };
        let stops = next_stops & next_floor | own_cells & !next_floor | drops;
        *next = (stops, ROWS[usize::from(bits(row))].floor);
        stops.to_le_bytes()
    };
    let mut above = (0, 0);
    let mut below = (0, 0);
    for row in 0..SMALL_SIDE {
        let columns = ROWS[usize::from(bits(row))];
        let first_cell = (row * SMALL_SIDE) as u64 * EACH_BYTE;
        left[row] = (columns.left + first_cell).to_le_bytes();
        right[row] = (columns.right + first_cell).to_le_bytes();
        up[row] = roll(row, &mut above);
        down[SMALL_SIDE - 1 - row] = roll(SMALL_SIDE - 1 - row, &mut below);
    }
    // The runs of floor on either side of the hole roll into it.
    let floor = bits(hole_row);
    let after = (floor.wrapping_add(1 << hole_column) ^ floor) & floor;
    let first_column = ROWS[usize::from(floor)].left >> (8 * hole_column) & 7;
    let before = (1 << hole_column) - (1 << first_column);
    for (stops, run) in [(&mut left[hole_row], after), (&mut right[hole_row], before)] {
        *stops = (u64::from_le_bytes(*stops) | ROWS[usize::from(run)].floor).to_le_bytes();
    }
}

/// Fills the table of any board, a cell at a time.
pub(super) fn large<const CELLS: usize>(board: &Board, stops: &mut Stops<u16, CELLS>) {
    let side = CELLS.isqrt();
    let (rows, columns) = (board.rows, board.columns);
    let mut roll = |tilt: usize, cell: Cell, next: Cell| {
        stops[tilt][number(cell, side)] = match next {
            _ if cell == board.hole => u16::MAX,
            _ if board.is_floor(next) => stops[tilt][number(next, side)],
            _ => number(cell, side) as u16,
        };
    };
    for (row, column) in
        (1..rows - 1).flat_map(|row| (1..columns - 1).map(move |column| (row, column)))
    {
        roll(0, (row, column), (row, column - 1));
        roll(2, (row, column), (row - 1, column));
        let (row, column) = (rows - 1 - row, columns - 1 - column);
        roll(1, (row, column), (row, column + 1));
        roll(3, (row, column), (row + 1, column));
    }
}
