//! Jelly in a pack.

use super::{Board, Builder, Cells, Square, check_side};
use crate::base::bytes::Unpacker;
use crate::base::failure::Failure;
use crate::base::vector::tokens::LARGEST_NUMBER;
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
        let is_narrow = |cells: &[u8]| cells.iter().copied().fold(0, u8::max) <= LARGEST_NUMBER;
        if let [jumps @ .., _] = bytes
            && let Ok(jumps) = jumps.try_into()
            && is_narrow(&jumps as &[u8; 8])
        {
            return Ok(Self(Cells::Three(u64::from_le_bytes(jumps))));
        }
        if width == 1 && is_narrow(bytes) {
            let mut jumps = vec![0; side * (side + 1)];
            for (row, bytes) in jumps.chunks_exact_mut(side + 1).zip(bytes.chunks_exact(side)) {
                row[..side].copy_from_slice(bytes);
            }
            jumps[side * (side + 1) - 2] = 0;
            return Ok(Square { side, jumps }.into_board());
        }
        let mut builder = Builder::new(side);
        for (index, cell) in bytes.chunks_exact(width).enumerate() {
            builder.push(
                index,
                cell.iter().rev().fold(0, |value, &byte| value << 8 | i64::from(byte)),
            )?;
        }
        Ok(builder.finish())
    }
}

impl<T> Square<T> {
    fn rows(&self) -> impl Iterator<Item = &[T]> {
        self.jumps.chunks_exact(self.side + 1).map(|row| &row[..self.side])
    }
}
