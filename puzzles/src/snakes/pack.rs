//! Snakes in a pack.

use super::{Board, Jumps};
use crate::base::bytes::Unpacker;
use crate::base::failure::Failure;
use crate::spec::pack::Pack;

/// On a board with up to this many squares, a square takes one byte.
const BYTE_SQUARES: u32 = 255;

impl Pack for Board {
    #[inline]
    fn pack(&self, out: &mut Vec<u8>) {
        out.extend(self.squares.to_le_bytes());
        match &self.jumps {
            Jumps::Few(table) => {
                let count = table.starts.iter().filter(|&&from| from > 0).count();
                let jumps = table.starts.map(|from| [from, table.landing[usize::from(from) % 128]]);
                out.extend((count as u32).to_le_bytes());
                out.extend(jumps[..count].as_flattened());
            }
            Jumps::Many(jumps) => {
                out.extend((jumps.len() as u32).to_le_bytes());
                let width = if self.squares <= BYTE_SQUARES { 1 } else { 4 };
                for end in jumps.iter().flat_map(|&(from, to)| [from, to]) {
                    out.extend(&end.to_le_bytes()[..width]);
                }
            }
        }
    }

    #[inline]
    fn unpack(input: &mut Unpacker) -> Result<Self, Failure> {
        let [squares, count] = [input.array()?, input.array()?].map(u32::from_le_bytes);
        let bytes_of = |each: usize| each.saturating_mul(count as usize);
        if squares <= BYTE_SQUARES {
            return Self::from_bytes(squares, input.bytes(bytes_of(2))?.as_chunks().0);
        }
        let jumps = input.bytes(bytes_of(8))?.as_chunks::<4>().0.as_chunks::<2>().0;
        Self::new(squares, jumps.iter().map(|ends| ends.map(u32::from_le_bytes).into()))
    }

    fn heap_bytes(&self) -> usize {
        match &self.jumps {
            Jumps::Few(_) => 0,
            Jumps::Many(jumps) => size_of_val(&**jumps),
        }
    }
}
