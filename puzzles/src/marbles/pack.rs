//! Marbles in a pack.

use super::{Board, check_sides};
use crate::Failure;
use crate::bitgrid::BitGrid;
use crate::pack::{Pack, Unpacker};

impl Pack for Board {
    fn pack(&self, out: &mut Vec<u8>) {
        let Self { red, blue, hole, .. } = *self;
        out.extend([
            self.rows() as u8,
            self.columns() as u8,
            red.0,
            red.1,
            blue.0,
            blue.1,
            hole.0,
            hole.1,
        ]);
        self.floor.pack(out);
    }

    fn unpack(input: &mut Unpacker) -> Result<Self, Failure> {
        let (rows, columns) = check_sides(input.u8()?.into(), input.u8()?.into())?;
        let places = input.bytes(6)?;
        let pieces = [0, 2, 4].map(|at| (places[at], places[at + 1]));
        Self::assemble(BitGrid::unpack(rows, columns, input)?, pieces).ok_or_else(|| {
            Failure::invalid(
                "the border must be all wall, and the marbles and the hole on three floor cells",
            )
        })
    }
}
