//! A grid of one bit a cell.

use super::bytes::{Unpacker, differing_bytes, padded};
use super::failure::Failure;

/// Allocating would take a tenth of a small board's time.
pub(crate) type Words = smallvec::SmallVec<[u64; 16]>;

/// Rows of 64-bit words; column `c` is bit `c % 64` of word `c / 64`. Spare bits are zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) struct BitGrid {
    rows: usize,
    columns: usize,
    words: Words,
}

/// A word with its lowest `count` bits set, for `count` in 1..=64.
pub(crate) fn low_bits(count: usize) -> u64 {
    u64::MAX >> (64 - count)
}

impl BitGrid {
    pub(crate) fn from_words(rows: usize, columns: usize, words: Words) -> Self {
        debug_assert_eq!(words.len(), rows * columns.div_ceil(64));
        Self { rows, columns, words }
    }

    /// The grid of a row-major array, with a bit set for each zero. It reads eight cells at a time.
    pub(crate) fn from_zeros(columns: usize, cells: &[u8]) -> Self {
        let rows = cells.len() / columns;
        let mut words = Words::with_capacity(rows * columns.div_ceil(64));
        for row in 0..rows {
            for column in (0..columns).step_by(64) {
                let width = (columns - column).min(64);
                let mut nonzero = 0;
                for bit in (0..width).step_by(8) {
                    let eight = u64::from_le_bytes(padded(cells, row * columns + column + bit));
                    nonzero |= u64::from(differing_bytes(eight, 0)) << bit;
                }
                words.push(!nonzero & low_bits(width));
            }
        }
        Self::from_words(rows, columns, words)
    }

    pub(crate) fn rows(&self) -> usize {
        self.rows
    }

    pub(crate) fn columns(&self) -> usize {
        self.columns
    }

    pub(crate) fn words_per_row(&self) -> usize {
        self.columns.div_ceil(64)
    }

    pub(crate) fn words(&self) -> &[u64] {
        &self.words
    }

    /// False outside the grid.
    #[inline(always)]
    pub(crate) fn get(&self, row: usize, column: usize) -> bool {
        row < self.rows
            && column < self.columns
            && self.words[row * self.words_per_row() + column / 64] >> (column % 64) & 1 == 1
    }

    pub(crate) fn count_ones(&self) -> usize {
        self.words.iter().map(|word| word.count_ones() as usize).sum()
    }

    /// Appends each row as the fewest whole bytes, lowest column first.
    pub(crate) fn pack(&self, out: &mut Vec<u8>) {
        let row_bytes = self.columns.div_ceil(8);
        let start = out.len();
        out.resize(start + self.rows * row_bytes + 8, 0);
        for (index, row) in self.words.chunks_exact(self.words_per_row()).enumerate() {
            // Whole words are written; the next row overwrites the excess.
            let slots = out[start + index * row_bytes..].as_chunks_mut::<8>().0;
            slots.iter_mut().zip(row).for_each(|(slot, word)| *slot = word.to_le_bytes());
        }
        out.truncate(out.len() - 8);
    }

    pub(crate) fn unpack(
        rows: usize,
        columns: usize,
        input: &mut Unpacker,
    ) -> Result<Self, Failure> {
        let row_bytes = columns.div_ceil(8);
        let bytes = input.bytes(rows * row_bytes)?;
        let mut words = Words::with_capacity(rows * columns.div_ceil(64));
        for row in 0..rows {
            words.extend((0..columns.div_ceil(64)).map(|word| {
                let chunk = padded(bytes, row * row_bytes + word * 8);
                u64::from_le_bytes(chunk) & low_bits((columns - word * 64).min(64))
            }));
        }
        Ok(Self::from_words(rows, columns, words))
    }
}
