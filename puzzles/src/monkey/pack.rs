//! Monkey in a pack.

use super::{Board, check_cell, check_sides};
use crate::base::bitgrid::BitGrid;
use crate::base::bytes::Unpacker;
use crate::base::failure::Failure;
use crate::spec::pack::Pack;

impl Pack for Board {
    fn pack(&self, out: &mut Vec<u8>) {
        out.extend(self.most_jumps.to_le_bytes());
        out.extend((self.width() as u16).to_le_bytes());
        out.extend((self.height() as u16).to_le_bytes());
        self.free.pack(out);
    }

    fn unpack(input: &mut Unpacker) -> Result<Self, Failure> {
        let most_jumps = u32::from_le_bytes(input.array()?);
        let [width, height] = [input.array()?, input.array()?].map(u16::from_le_bytes);
        let (width, height) = check_sides(width.into(), height.into())?;
        let free = BitGrid::unpack(height, width, input)?;
        check_cell(0, width, (!free.get(0, 0)).into())?;
        Ok(Self { most_jumps, free })
    }

    fn heap_bytes(&self) -> usize {
        size_of_val(self.free.words())
    }
}
