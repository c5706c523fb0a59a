//! Marbles in a pack.

use super::{Board, Floor, SMALL_SIDE, check_sides};
use crate::base::bitgrid::{BitGrid, low_bits};
use crate::base::bytes::{Unpacker, padded};
use crate::base::failure::Failure;
use crate::spec::pack::Pack;

impl Pack for Board {
    #[inline]
    fn pack(&self, out: &mut Vec<u8>) {
        let Self { rows, columns, red, blue, hole, .. } = *self;
        out.extend([rows, columns, red.0, red.1, blue.0, blue.1, hole.0, hole.1]);
        match &self.floor {
            Floor::Small(bits) => out.extend(&bits.to_le_bytes()[..usize::from(rows) - 2]),
            Floor::Large(grid) => grid.pack(out),
        }
    }

    #[inline]
    fn unpack(input: &mut Unpacker) -> Result<Self, Failure> {
        let [rows, columns, places @ ..] = input.array::<8>()?;
        let (rows, columns) = check_sides(rows.into(), columns.into())?;
        let floor = if rows.max(columns) - 2 <= SMALL_SIDE {
            let in_rows = u64::MAX / 0xFF * low_bits(columns - 2);
            Floor::Small(u64::from_le_bytes(padded(input.bytes(rows - 2)?, 0)) & in_rows)
        } else {
            BitGrid::unpack(rows - 2, columns - 2, input)?.into()
        };
        let places = [0, 2, 4].map(|at| (places[at], places[at + 1]));
        let cause = "the marbles and the hole must be on three floor cells";
        Self::assemble((rows, columns), floor, places).ok_or_else(|| Failure::invalid(cause))
    }

    fn heap_bytes(&self) -> usize {
        match &self.floor {
            Floor::Small(_) => 0,
            Floor::Large(grid) => size_of::<BitGrid>() + size_of_val(grid.words()),
        }
    }
}
