//! The compact binary form in which boards travel in bulk. Each puzzle's `.proto` file states its
//! record.

use crate::base::bytes::Unpacker;
use crate::base::failure::Failure;
use crate::registry::batch::Batch;
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::pack::Pack;

impl Batch {
    /// Packs boards from `start` on until the next would pass `most_boards` or `most_bytes`, but
    /// at least one if any is left. Returns the bytes and the number of boards in them.
    ///
    /// # Panics
    /// If `start` is past the end of the batch.
    pub fn pack(&self, start: usize, most_boards: usize, most_bytes: usize) -> (Vec<u8>, usize) {
        let (mut bytes, mut count) = (Vec::new(), 0);
        with_puzzle!(self.judge.kind, P => {
            let boards = P::all_of(&self.boards)[start..].iter().take(most_boards.max(1));
            // A small board takes about as many bytes in a pack as in memory.
            bytes.reserve(most_bytes.min(boards.len() * size_of::<P>()));
            for board in boards {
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

    /// About how much memory the boards take, which can be many times their packed size.
    pub fn memory_bytes(&self) -> usize {
        with_puzzle!(self.judge.kind, P => {
            let boards = P::all_of(&self.boards);
            size_of_val(boards) + boards.iter().map(Pack::heap_bytes).sum::<usize>()
        })
    }

    /// Reads and validates a pack of exactly `count` boards.
    ///
    /// # Errors
    /// If a board is invalid or too large, or the bytes end early or go on too long.
    pub fn unpack(judge: Judge, bytes: &[u8], count: usize) -> Result<Self, Failure> {
        let mut input = Unpacker(bytes);
        let batch = with_puzzle!(judge.kind, P => {
            // `count` is the sender's claim, so it must not decide how much is allocated.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_first_board_does_not_inflate_the_reservation() {
        let judge: Judge = "monkey".parse().unwrap();
        let open_board = |side: usize| {
            let rows = format!("{}0\n", "0 ".repeat(side - 1)).repeat(side);
            judge.read(format!("0\n{side} {side}\n{rows}").as_bytes()).unwrap()
        };
        let mut boards = vec![open_board(1); 10_000];
        boards[0] = open_board(200);
        let (bytes, count) = Batch::new(judge, &boards).unwrap().pack(0, usize::MAX, usize::MAX);
        assert_eq!(count, boards.len());
        assert!(bytes.capacity() <= bytes.len() + (4 << 20), "{}", bytes.capacity());
    }
}
