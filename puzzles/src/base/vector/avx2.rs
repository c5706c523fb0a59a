//! The kernels for x86-64 processors with AVX2.
//!
//! Safety: an [`Avx2`] is made only by [`Vector::detect`], so holding one proves that the processor
//! has the instructions. Where a block also touches memory, its comment gives the bounds.
#![allow(unsafe_code)]

use super::tokens::{BLOCK, Lanes, TokenList, tokenise_blocks};
use super::{BIT_POSITIONS, EVEN_LANES, LANES, Stencil, Vector};
use std::arch::x86_64::*;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    #[inline(always)]
    fn load_half(self, bytes: &[u8]) -> __m256i {
        // SAFETY: the slice is checked to hold 32 bytes.
        unsafe { _mm256_loadu_si256(bytes[..32].as_ptr().cast()) }
    }

    /// A 16-entry table for `_mm256_shuffle_epi8`.
    #[inline(always)]
    fn table(self, entries: [u8; 16]) -> __m256i {
        // SAFETY: the array holds the 16 bytes that are read.
        unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(entries.as_ptr().cast())) }
    }
}

/// Applies an intrinsic that touches only registers to both halves of its arguments.
macro_rules! halves {
    ($operation:ident($($argument:expr),+)) => {
        // SAFETY: only registers are touched.
        unsafe { [$operation($($argument[0]),+), $operation($($argument[1]),+)] }
    };
}

impl Lanes for Avx2 {
    type Bytes = [__m256i; 2];
    type Mask = [__m256i; 2];

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Bytes {
        [self.load_half(bytes), self.load_half(&bytes[32..])]
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Bytes {
        halves!(_mm256_set1_epi8([byte as i8; 2]))
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 16], bytes: Self::Bytes) -> Self::Bytes {
        let tables = [self.table(table); 2];
        halves!(_mm256_shuffle_epi8(tables, bytes))
    }

    #[inline(always)]
    fn saturating_add(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes {
        halves!(_mm256_adds_epu8(left, right))
    }

    #[inline(always)]
    fn or(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes {
        halves!(_mm256_or_si256(left, right))
    }

    #[inline(always)]
    fn is_equal(self, left: Self::Bytes, right: Self::Bytes) -> Self::Mask {
        halves!(_mm256_cmpeq_epi8(left, right))
    }

    #[inline(always)]
    fn is_less(self, left: Self::Bytes, right: Self::Bytes) -> Self::Mask {
        halves!(_mm256_cmpgt_epi8(right, left))
    }

    #[inline(always)]
    fn select(self, mask: Self::Mask, if_set: Self::Bytes, if_clear: Self::Bytes) -> Self::Bytes {
        halves!(_mm256_blendv_epi8(if_clear, if_set, mask))
    }

    #[inline(always)]
    fn either(self, left: Self::Mask, right: Self::Mask) -> Self::Mask {
        self.or(left, right)
    }

    #[inline(always)]
    fn bits(self, mask: Self::Mask) -> u64 {
        let [low, high] = halves!(_mm256_movemask_epi8(mask));
        u64::from(high as u32) << 32 | u64::from(low as u32)
    }

    #[inline(always)]
    fn compress(self, bytes: Self::Bytes, keep: u64, out: &mut [u8; BLOCK]) {
        // SAFETY: the first store is of 32 bytes. Group `g` stores 8 bytes at an offset of at most
        // `8 * g`. All end within `out`.
        unsafe {
            // Single digits with single spaces keep every other byte, which one instruction does.
            if keep == EVEN_LANES || keep == !EVEN_LANES {
                let shift = _mm_cvtsi64_si128(8 * (!keep & 1) as i64);
                let low_bytes = _mm256_set1_epi16(0xFF);
                let low = _mm256_and_si256(_mm256_srl_epi16(bytes[0], shift), low_bytes);
                let high = _mm256_and_si256(_mm256_srl_epi16(bytes[1], shift), low_bytes);
                let kept =
                    _mm256_permute4x64_epi64::<0b11_01_10_00>(_mm256_packus_epi16(low, high));
                return _mm256_storeu_si256(out.as_mut_ptr().cast(), kept);
            }
            for quarter in 0..4 {
                let half = bytes[quarter / 2];
                let sixteen = if quarter % 2 == 0 {
                    _mm256_castsi256_si128(half)
                } else {
                    _mm256_extracti128_si256::<1>(half)
                };
                for (group, eight) in
                    [(2 * quarter, sixteen), (2 * quarter + 1, _mm_srli_si128::<8>(sixteen))]
                {
                    let positions = BIT_POSITIONS[(keep >> (8 * group)) as u8 as usize];
                    let kept = _mm_shuffle_epi8(eight, _mm_cvtsi64_si128(positions as i64));
                    let offset = (keep & ((1 << (8 * group)) - 1)).count_ones() as usize;
                    _mm_storel_epi64(out.as_mut_ptr().add(offset).cast(), kept);
                }
            }
        }
    }
}

impl Vector for Avx2 {
    const NAME: &str = "avx2";

    fn detect() -> Option<Self> {
        let is_present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        is_present.then_some(Self(()))
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[inline(never)]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `detect` checked exactly these features.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn tokenise(self, text: &[u8], list: &mut TokenList) {
        tokenise_blocks(self, text, list);
    }

    #[inline(always)]
    fn equal(self, bytes: &[u8; BLOCK], byte: u8) -> u64 {
        self.find(bytes, byte)
    }

    #[inline(always)]
    fn gather_bits(self, set: u128, table: &[u8; 128]) -> u128 {
        let set = self.table(set.to_le_bytes());
        let bit_of = self.table([1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128]);
        let mut found = 0;
        for part in 0..4 {
            let entries = self.load_half(&table[32 * part..]);
            // SAFETY: only registers are touched.
            let bits = unsafe {
                let byte = _mm256_and_si256(_mm256_srli_epi16::<3>(entries), _mm256_set1_epi8(15));
                let bit = _mm256_shuffle_epi8(bit_of, entries);
                let held = _mm256_and_si256(_mm256_shuffle_epi8(set, byte), bit);
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(held, bit)) as u32
            };
            found |= u128::from(bits) << (32 * part);
        }
        found
    }

    #[inline(always)]
    fn advance(self, cells: &mut [u8], at: usize, open: &[u32], stencil: &Stencil) -> u32 {
        stencil.assert_within(cells, at, open.len());
        let mut unchanged = 0;
        // SAFETY: `assert_within` checked that each block and each of its sources lies in `cells`.
        unsafe {
            let byte_of = _mm256_setr_epi64x(
                0,
                0x0101_0101_0101_0101,
                0x0202_0202_0202_0202,
                0x0303_0303_0303_0303,
            );
            let bit_of = _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64);
            for (block, &open) in open.iter().enumerate() {
                let out = cells.as_mut_ptr().add(at + block * LANES);
                let mut best = _mm256_setzero_si256();
                for back in stencil.costly {
                    best = _mm256_max_epu8(best, _mm256_loadu_si256(out.sub(back).cast()));
                }
                best = _mm256_subs_epu8(best, _mm256_set1_epi8(1));
                let before = _mm256_loadu_si256(out.sub(stencil.free[0]).cast());
                for back in stencil.free {
                    best = _mm256_max_epu8(best, _mm256_loadu_si256(out.sub(back).cast()));
                }
                let open = _mm256_shuffle_epi8(_mm256_set1_epi32(open as i32), byte_of);
                best = _mm256_and_si256(
                    best,
                    _mm256_cmpeq_epi8(_mm256_and_si256(open, bit_of), bit_of),
                );
                unchanged += _mm256_movemask_epi8(_mm256_cmpeq_epi8(best, before)).count_ones();
                _mm256_storeu_si256(out.cast(), best);
            }
        }
        (open.len() * LANES) as u32 - unchanged
    }
}
