//! The compact binary form in which boards travel in bulk. `solver.proto` states the format.

use crate::instance::Listed;
use crate::{Batch, Failure, Judge};

/// A puzzle's record in a pack.
pub(crate) trait Pack: Sized {
    fn pack(&self, out: &mut Vec<u8>);
    /// Reads one record from a stranger, so it validates as the constructor does.
    fn unpack(input: &mut Unpacker) -> Result<Self, Failure>;
}

/// The unread rest of a pack.
pub(crate) struct Unpacker<'a>(&'a [u8]);

impl<'a> Unpacker<'a> {
    #[inline]
    pub(crate) fn bytes(&mut self, count: usize) -> Result<&'a [u8], Failure> {
        self.0.split_off(..count).ok_or_else(|| Failure::invalid("the pack ends inside a board"))
    }

    #[inline]
    pub(crate) fn u8(&mut self) -> Result<u8, Failure> {
        Ok(self.bytes(1)?[0])
    }

    #[inline]
    pub(crate) fn u16(&mut self) -> Result<u16, Failure> {
        Ok(u16::from_le_bytes(self.bytes(2)?.as_chunks().0[0]))
    }

    #[inline]
    pub(crate) fn u32(&mut self) -> Result<u32, Failure> {
        Ok(u32::from_le_bytes(self.bytes(4)?.as_chunks().0[0]))
    }
}

impl Batch {
    /// Packs boards from `start` on until the next would pass `most_boards` or `most_bytes`, but
    /// at least one. Returns the bytes and the number of boards in them.
    pub fn pack(&self, start: usize, most_boards: usize, most_bytes: usize) -> (Vec<u8>, usize) {
        let (mut bytes, mut count) = (Vec::new(), 0);
        with_puzzle!(self.judge.kind, P => {
            for board in P::all_of(&self.boards)[start..].iter().take(most_boards.max(1)) {
                let before = bytes.len();
                board.pack(&mut bytes);
                if bytes.len() > most_bytes && count > 0 {
                    bytes.truncate(before);
                    break;
                }
                count += 1;
            }
        });
        (bytes, count)
    }

    /// Reads and validates a pack of exactly `count` boards.
    pub fn unpack(judge: Judge, bytes: &[u8], count: usize) -> Result<Self, Failure> {
        let mut input = Unpacker(bytes);
        let batch = with_puzzle!(judge.kind, P => {
            let mut boards = Vec::with_capacity(count.min(bytes.len()).min(1 << 16));
            for index in 0..count {
                boards.push(P::unpack(&mut input).map_err(|failure| {
                    Failure::new(failure.code, format!("the board at index {index}: {failure}"))
                })?);
            }
            Self::of(judge, boards)
        });
        if input.0.is_empty() {
            Ok(batch)
        } else {
            Err(Failure::invalid(format!("the pack goes on after its {count} boards")))
        }
    }
}
