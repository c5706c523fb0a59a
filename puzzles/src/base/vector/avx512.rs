//! The kernels for x86-64 processors with AVX-512 and its byte permutes (VBMI2).
//!
//! Safety: an [`Avx512`] is made only by [`Vector::detect`], so holding one proves that the processor
//! has the instructions. Where a block also touches memory, its comment gives the bounds.
#![allow(unsafe_code)]

use super::avx2::Avx2;
use super::tokens::{BLOCK, Lanes, TokenList, tokenise_blocks};
use super::{LineOfPlay, Stencil, Vector, leaps, tilts};
use std::arch::x86_64::*;

/// It holds the kernels of AVX2 for the operations that gain nothing from wider vectors.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx512(Avx2);

impl Lanes for Avx512 {
    type Bytes = __m512i;
    type Mask = __mmask64;

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Bytes {
        // SAFETY: the slice is checked to hold 64 bytes.
        unsafe { _mm512_loadu_si512(bytes[..BLOCK].as_ptr().cast()) }
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Bytes {
        // SAFETY: only registers are touched.
        unsafe { _mm512_set1_epi8(byte as i8) }
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 16], bytes: Self::Bytes) -> Self::Bytes {
        // SAFETY: the table holds the 16 bytes that are read.
        unsafe {
            _mm512_shuffle_epi8(
                _mm512_broadcast_i32x4(_mm_loadu_si128(table.as_ptr().cast())),
                bytes,
            )
        }
    }

    #[inline(always)]
    fn saturating_add(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes {
        // SAFETY: only registers are touched.
        unsafe { _mm512_adds_epu8(left, right) }
    }

    #[inline(always)]
    fn or(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes {
        // SAFETY: only registers are touched.
        unsafe { _mm512_or_si512(left, right) }
    }

    #[inline(always)]
    fn is_equal(self, left: Self::Bytes, right: Self::Bytes) -> Self::Mask {
        // SAFETY: only registers are touched.
        unsafe { _mm512_cmpeq_epi8_mask(left, right) }
    }

    #[inline(always)]
    fn is_less(self, left: Self::Bytes, right: Self::Bytes) -> Self::Mask {
        // SAFETY: only registers are touched.
        unsafe { _mm512_cmplt_epi8_mask(left, right) }
    }

    #[inline(always)]
    fn select(self, mask: Self::Mask, if_set: Self::Bytes, if_clear: Self::Bytes) -> Self::Bytes {
        // SAFETY: only registers are touched.
        unsafe { _mm512_mask_blend_epi8(mask, if_clear, if_set) }
    }

    #[inline(always)]
    fn either(self, left: Self::Mask, right: Self::Mask) -> Self::Mask {
        left | right
    }

    #[inline(always)]
    fn bits(self, mask: Self::Mask) -> u64 {
        mask
    }

    #[inline(always)]
    fn compress(self, bytes: Self::Bytes, keep: u64, out: &mut [u8; BLOCK]) {
        // SAFETY: `out` holds the 64 bytes that are written.
        unsafe {
            _mm512_storeu_si512(out.as_mut_ptr().cast(), _mm512_maskz_compress_epi8(keep, bytes))
        }
    }
}

impl Vector for Avx512 {
    const NAME: &str = "avx512";
    const TILTS_PLAYED: u32 = tilts::TILTS;

    fn detect() -> Option<Self> {
        let is_present = is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vbmi")
            && is_x86_feature_detected!("avx512vbmi2");
        Avx2::detect().filter(|_| is_present).map(Self)
    }

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512bw,avx512vl,avx512vbmi,avx512vbmi2")]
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
        // SAFETY: each load reads 64 of the table's 128 bytes.
        unsafe {
            let (low, high) = (_mm512_movm_epi8(set as u64), _mm512_movm_epi8((set >> 64) as u64));
            let first = _mm512_loadu_si512(table.as_ptr().cast());
            let second = _mm512_loadu_si512(table[64..].as_ptr().cast());
            let first = _mm512_movepi8_mask(_mm512_permutex2var_epi8(low, first, high));
            let second = _mm512_movepi8_mask(_mm512_permutex2var_epi8(low, second, high));
            u128::from(second) << 64 | u128::from(first)
        }
    }

    #[inline(always)]
    fn advance(self, cells: &mut [u8], at: usize, open: &[u32], stencil: &Stencil) -> u32 {
        self.0.advance(cells, at, open, stencil)
    }

    #[inline(always)]
    fn play_every_line(
        self,
        floor: u64,
        pieces: [u8; 3],
        wants_choices: bool,
    ) -> Option<LineOfPlay> {
        // SAFETY: only registers are touched.
        unsafe { tilts::play_every_line(floor, pieces, wants_choices) }
    }

    #[inline(always)]
    fn cross_small_board(
        self,
        free: impl FnOnce() -> [u32; 16],
        stride: usize,
        goal: usize,
        jumps: usize,
    ) -> Option<Option<u32>> {
        // SAFETY: `detect` checked the features.
        unsafe { leaps::cross(&free(), stride as i64, goal as i64, jumps) }
    }
}
