//! Where a lone marble stops.
//!
//! A small board gets a table. A marble stops where one on the next cell would, or on its own cell
//! if the next is a wall; a row is one word with a byte for each cell, so that rule fills eight cells
//! at once. On a large board the marbles reach few of the cells, so a stop is found when it is
//! needed, as the nearest set bit of a row or a column.

use crate::base::bitgrid::BitGrid;
use crate::marbles::{Cell, LONGEST_SIDE, SMALL_SIDE};

/// The stops of one board. The cells inside its border are numbered by rows of [`Self::SIDE`].
pub(super) trait Stops {
    const SIDE: usize;

    /// Where a marble on `cell` stops after a tilt back or forth along `axis`, which is 0 across
    /// and 1 down. A marble that drops has a stop past the last cell.
    fn stop(&self, cell: usize, axis: usize, is_forth: bool) -> usize;

    /// The cell's number with no gaps between the rows, for a set of them.
    fn rank(&self, cell: usize) -> usize;

    /// One more than the highest rank.
    fn cells(&self) -> usize;

    fn number((row, column): Cell) -> usize {
        (usize::from(row) - 1) * Self::SIDE + usize::from(column) - 1
    }
}

/// For a tilt left, right, up and down, the stop of each cell.
pub(super) struct Table([[u8; SMALL_SIDE * SMALL_SIDE]; 4]);

impl Stops for Table {
    const SIDE: usize = SMALL_SIDE;

    fn stop(&self, cell: usize, axis: usize, is_forth: bool) -> usize {
        self.0[2 * axis + usize::from(is_forth)][cell].into()
    }

    fn rank(&self, cell: usize) -> usize {
        cell
    }

    fn cells(&self) -> usize {
        SMALL_SIDE * SMALL_SIDE
    }
}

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

/// The table of a board whose inside is the 8x8 bits of `floor`.
#[inline(always)]
pub(super) fn table(floor: u64, hole: Cell) -> Table {
    let mut stops = [[0; _]; 4];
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
    Table(stops)
}

/// The rows and the columns of a large board, with a bit set for each cell that a marble rolls over.
pub(super) struct Lines {
    open: [[u128; LONGEST_SIDE]; 2],
    hole: usize,
    rows: usize,
    columns: usize,
}

impl Lines {
    #[inline(always)]
    pub(super) fn new(floor: &BitGrid, hole: Cell) -> Self {
        let (rows, columns, hole) = (floor.rows(), floor.columns(), Self::number(hole));
        let mut open = [[0; LONGEST_SIDE]; 2];
        open[1][..columns].fill((1 << rows) - 1);
        for (row, words) in floor.words().chunks_exact(floor.words_per_row()).enumerate() {
            let bits = words.iter().rev().fold(0, |bits, &word| bits << 64 | u128::from(word));
            open[0][row] = bits & !(u128::from(row == hole / Self::SIDE) << (hole % Self::SIDE));
            let mut blocked = open[0][row] ^ ((1 << columns) - 1);
            while blocked != 0 {
                open[1][blocked.trailing_zeros() as usize] ^= 1 << row;
                blocked &= blocked - 1;
            }
        }
        Self { open, hole, rows, columns }
    }
}

impl Stops for Lines {
    const SIDE: usize = LONGEST_SIDE;

    #[inline(always)]
    fn stop(&self, cell: usize, axis: usize, is_forth: bool) -> usize {
        let place = [cell / Self::SIDE, cell % Self::SIDE];
        let (line, at) = (self.open[axis][place[axis]], place[1 - axis]);
        let step = [1, Self::SIDE][axis];
        // What stops the marble. The numbers leave room for the border, so it is never the hole's.
        let (end, step) = if is_forth {
            (cell + step * (line >> at).trailing_ones() as usize, step)
        } else {
            let run = (line << (127 - at)).leading_ones() as usize;
            (cell.wrapping_sub(step * run), step.wrapping_neg())
        };
        if end == self.hole { usize::MAX } else { end.wrapping_sub(step) }
    }

    fn rank(&self, cell: usize) -> usize {
        cell / Self::SIDE * self.columns + cell % Self::SIDE
    }

    fn cells(&self) -> usize {
        self.rows * self.columns
    }
}
