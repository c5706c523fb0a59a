//! The kernels in plain Rust, written so that the compiler can vectorise them for any processor.

use super::tokens::{BLOCK, TokenList, tokenise_bytes};
use super::{LANES, Stencil, Vector};
use crate::base::bytes::differing_bytes;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Portable;

impl Vector for Portable {
    const NAME: &str = "portable";

    fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    fn tokenise(self, text: &[u8], list: &mut TokenList) {
        tokenise_bytes(text, list);
    }

    #[inline(always)]
    fn equal(self, bytes: &[u8; BLOCK], byte: u8) -> u64 {
        let mut differing = 0;
        for &eight in bytes.as_chunks().0.iter().rev() {
            differing =
                differing << 8 | u64::from(differing_bytes(u64::from_le_bytes(eight), byte));
        }
        !differing
    }

    #[inline(always)]
    fn gather_bits(self, set: u128, table: &[u8; 128]) -> u128 {
        let members: [[u8; 8]; 16] = set.to_le_bytes().map(to_bytes);
        let members = members.as_flattened();
        table.as_chunks::<32>().0.iter().rev().fold(0, |found, entries| {
            let bits = to_bits(entries.map(|entry| members[usize::from(entry & 127)] != 0));
            found << 32 | u128::from(bits)
        })
    }

    #[inline(always)]
    fn advance(self, cells: &mut [u8], at: usize, open: &[u32], stencil: &Stencil) -> u32 {
        let mut changed = 0;
        for (block, &open) in open.iter().enumerate() {
            let at = at + block * LANES;
            let source = |back: usize| &cells[at - back..][..LANES];
            let raise = |best: &mut [u8; LANES], back: usize| {
                best.iter_mut()
                    .zip(source(back))
                    .for_each(|(best, &other)| *best = other.max(*best));
            };
            let mut best = [0; LANES];
            stencil.costly.into_iter().for_each(|back| raise(&mut best, back));
            best = best.map(|value| value.saturating_sub(1));
            stencil.free.into_iter().for_each(|back| raise(&mut best, back));
            let open = open.to_le_bytes().map(to_bytes);
            for (best, &open) in best.iter_mut().zip(open.as_flattened()) {
                *best = if open == 0 { 0 } else { *best };
            }
            let before = source(stencil.free[0]);
            changed +=
                u32::from(best.iter().zip(before).map(|(a, b)| u8::from(a != b)).sum::<u8>());
            cells[at..][..LANES].copy_from_slice(&best);
        }
        changed
    }
}

#[inline(always)]
fn to_bits(flags: [bool; 32]) -> u32 {
    // The product moves the lowest bit of each of eight bytes into the top byte.
    let to_byte = |eight: &[bool; 8]| {
        (u64::from_le_bytes(eight.map(u8::from)).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
    };
    flags.as_chunks::<8>().0.iter().rev().fold(0, |bits, eight| bits << 8 | to_byte(eight))
}

/// A byte for each bit, zero if the bit is clear.
#[inline(always)]
fn to_bytes(bits: u8) -> [u8; 8] {
    ((u64::from(bits) * 0x0101_0101_0101_0101) & 0x8040_2010_0804_0201).to_le_bytes()
}
