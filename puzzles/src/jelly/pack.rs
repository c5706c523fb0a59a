//! Jelly in a pack.

use super::{Board, Builder, Cells, Square, check_side};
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
        let side = check_side(input.u16()?.into())?;
        let width @ (1 | 4) = usize::from(input.u8()?) else {
            return Err(Failure::invalid("a jelly cell takes 1 or 4 bytes"));
        };
        let bytes = input.bytes(side * side * width)?;
        if width == 1 {
            return Self::from_bytes(side as u32, bytes);
        }
        let mut builder = Builder::new(side);
        for (index, &cell) in bytes.as_chunks().0.iter().enumerate() {
            builder.push(index, u32::from_le_bytes(cell).into())?;
        }
        Ok(builder.finish())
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
