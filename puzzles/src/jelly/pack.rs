//! Jelly in a pack.

use super::{Board, Builder, Cells, TINY_SIDE, check_side};
use crate::Failure;
use crate::pack::{Pack, Unpacker};
use crate::scan::LARGEST_NUMBER;

impl Pack for Board {
    #[inline]
    fn pack(&self, out: &mut Vec<u8>) {
        let side = self.len();
        let [low, high] = self.side.to_le_bytes();
        out.extend([low, high, if matches!(self.cells, Cells::Wide(_)) { 4 } else { 1 }]);
        match &self.cells {
            Cells::Tiny([a, b, c, _, d, e, f, _, g, h, ..]) if side == TINY_SIDE => {
                out.extend([*a, *b, *c, *d, *e, *f, *g, *h, 0]);
            }
            Cells::Tiny(cells) => rows(cells, side).for_each(|row| out.extend(row)),
            Cells::Narrow(cells) => rows(cells, side).for_each(|row| out.extend(row)),
            Cells::Wide(cells) => out.extend(rows(cells, side).flatten().flat_map(|cell| cell.to_le_bytes())),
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
        let cells = match *bytes {
            [a, b, c, d, e, f, g, h, _] if is_narrow(&[a, b, c, d, e, f, g, h]) => {
                Cells::Tiny([a, b, c, 0, d, e, f, 0, g, h, 0, 0, 0, 0, 0, 0])
            }
            _ if width == 1 && side > TINY_SIDE && is_narrow(bytes) => {
                let mut cells = vec![0; side * (side + 1)];
                for (row, bytes) in cells.chunks_exact_mut(side + 1).zip(bytes.chunks_exact(side)) {
                    row[..side].copy_from_slice(bytes);
                }
                cells[side * (side + 1) - 2] = 0;
                Cells::Narrow(cells.into())
            }
            _ => {
                let mut builder = Builder::new(side);
                for (index, cell) in bytes.chunks_exact(width).enumerate() {
                    builder.push(index, cell.iter().rev().fold(0, |value, &byte| value << 8 | i64::from(byte)))?;
                }
                return Ok(builder.finish());
            }
        };
        Ok(Self { side: side as u16, cells })
    }
}

fn rows<T>(cells: &[T], side: usize) -> impl Iterator<Item = &[T]> {
    cells.chunks_exact(side + 1).take(side).map(move |row| &row[..side])
}
