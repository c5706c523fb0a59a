//! Jelly in a pack.

use super::{Board, Cells, Square, check_side};
use crate::base::bytes::Unpacker;
use crate::base::failure::Failure;
use crate::spec::pack::Pack;

impl Pack for Board {
    #[inline]
    fn pack(&self, out: &mut Vec<u8>) {
        let [low, high] = (self.len() as u16).to_le_bytes();
        out.extend([low, high, if matches!(self.0, Cells::Wide(_)) { 4 } else { 1 }]);
        match &self.0 {
            Cells::Two(jumps) => out.extend((*jumps as u32).to_le_bytes()),
            Cells::Three(jumps) => {
                out.extend(jumps.to_le_bytes());
                out.push(0);
            }
            Cells::Narrow(square) => square.rows().for_each(|row| out.extend(row)),
            Cells::Wide(square) => {
                out.extend(square.rows().flatten().flat_map(|cell| cell.to_le_bytes()))
            }
        }
    }

    #[inline]
    fn unpack(input: &mut Unpacker) -> Result<Self, Failure> {
        let [low, high, width] = input.array()?;
        let side = check_side(u16::from_le_bytes([low, high]).into())?;
        match width {
            1 => Self::from_bytes(side as u32, input.bytes(side * side)?),
            4 => {
                let cells = input.bytes(side * side * 4)?.as_chunks().0;
                Self::of_values(side, cells.iter().map(|&cell| u32::from_le_bytes(cell).into()))
            }
            _ => Err(Failure::invalid("a jelly cell takes 1 or 4 bytes")),
        }
    }

    fn heap_bytes(&self) -> usize {
        match &self.0 {
            Cells::Two(_) | Cells::Three(_) => 0,
            Cells::Narrow(square) => size_of::<Square<u8>>() + square.jumps.len(),
            Cells::Wide(square) => size_of::<Square<u32>>() + size_of_val(&*square.jumps),
        }
    }
}

impl<T> Square<T> {
    fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.jumps.chunks_exact(self.side + 1).map(|row| &row[..self.side])
    }
}
