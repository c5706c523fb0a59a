//! The kernels for x86-64 processors with AVX2.
//!
//! Safety: an [`Avx2`] is made only by [`Vector::detect`], so holding one proves that the processor
//! has the instructions. Where a block also touches memory, its comment gives the bounds.
#![allow(unsafe_code)]

use super::tokens::{LINE_END, MINUS_ONE, ODD};
use super::{BIT_POSITIONS, LANES, Stencil, Vector};
use std::arch::x86_64::*;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Avx2(());

impl Avx2 {
    #[inline(always)]
    fn load(self, bytes: &[u8]) -> __m256i {
        // SAFETY: the slice is checked to hold 32 bytes.
        unsafe { _mm256_loadu_si256(bytes[..32].as_ptr().cast()) }
    }

    /// A 16-entry table for `_mm256_shuffle_epi8`.
    #[inline(always)]
    fn table(self, entries: [u8; 16]) -> __m256i {
        // SAFETY: the array holds the 16 bytes that are read.
        unsafe { _mm256_broadcastsi128_si256(_mm_loadu_si128(entries.as_ptr().cast())) }
    }

    /// The token that each byte of `text[3..35]` ends, and a bit for each byte that ends one.
    #[inline(always)]
    fn classify(self, text: &[u8; 36]) -> (__m256i, u32) {
        const X: u8 = ODD;
        // Indexed by a byte's low four bits. A minus sign (13) is worth so many tens that "-1"
        // adds up to its token; any other malformed number saturates or adds up to a value that
        // is no token.
        let ones = self.table([0, 1, 2, 3, 4, 5, 6, 7, 8, 9, X, X, X, X, X, X]);
        let tens =
            self.table([0, 10, 20, 30, 40, 50, 60, 70, 80, 90, X, X, X, MINUS_ONE - 1, X, X]);
        let hundreds = self.table([X, 100, X, X, X, X, X, X, X, X, X, X, X, X, X, X]);
        let word_bytes = self.table(*b"0123456789\0\0\0-\0\0");
        let space_bytes = self.table(*b" \0\0\0\0\0\0\0\0\t\n\0,\0\0\0");
        let (back3, back2, back1) = (self.load(text), self.load(&text[1..]), self.load(&text[2..]));
        let (here, next) = (self.load(&text[3..]), self.load(&text[4..]));
        // SAFETY: only registers are touched.
        unsafe {
            let comma = _mm256_set1_epi8(b',' as i8);
            let newline = _mm256_set1_epi8(b'\n' as i8);
            let has_tens = _mm256_cmpgt_epi8(back1, comma);
            let has_hundreds = _mm256_and_si256(has_tens, _mm256_cmpgt_epi8(back2, comma));
            let high = _mm256_or_si256(
                _mm256_shuffle_epi8(hundreds, back2),
                _mm256_cmpgt_epi8(back3, comma),
            );
            let value = _mm256_adds_epu8(
                _mm256_adds_epu8(
                    _mm256_shuffle_epi8(ones, here),
                    _mm256_and_si256(has_tens, _mm256_shuffle_epi8(tens, back1)),
                ),
                _mm256_and_si256(has_hundreds, high),
            );
            let is_word = _mm256_cmpeq_epi8(here, _mm256_shuffle_epi8(word_bytes, here));
            let is_space = _mm256_cmpeq_epi8(here, _mm256_shuffle_epi8(space_bytes, here));
            let is_crlf = _mm256_and_si256(
                _mm256_cmpeq_epi8(here, _mm256_set1_epi8(b'\r' as i8)),
                _mm256_cmpeq_epi8(next, newline),
            );
            let is_newline = _mm256_cmpeq_epi8(here, newline);
            let ends_no_token = _mm256_or_si256(
                _mm256_or_si256(_mm256_andnot_si256(is_newline, is_space), is_crlf),
                _mm256_and_si256(is_word, _mm256_cmpgt_epi8(next, comma)),
            );
            // ODD is 255 and LINE_END is 254, so adding an all-ones mask turns one into the other.
            const { assert!(ODD == 255 && LINE_END == 254) };
            let not_word = _mm256_xor_si256(is_word, _mm256_set1_epi8(-1));
            let tokens = _mm256_add_epi8(_mm256_or_si256(value, not_word), is_newline);
            (tokens, !(_mm256_movemask_epi8(ends_no_token) as u32))
        }
    }

    /// Moves the bytes chosen by `keep` to the front of `out`, and returns their number.
    #[inline(always)]
    fn compress(self, bytes: __m256i, keep: u32, out: &mut [u8; 32]) -> usize {
        // SAFETY: group `g` stores 8 bytes at an offset of at most `8 * g`, which ends within `out`.
        unsafe {
            let (low, high) = (_mm256_castsi256_si128(bytes), _mm256_extracti128_si256::<1>(bytes));
            let groups = [low, _mm_srli_si128::<8>(low), high, _mm_srli_si128::<8>(high)];
            for (group, bytes) in groups.into_iter().enumerate() {
                let positions = BIT_POSITIONS[(keep >> (8 * group)) as u8 as usize];
                let kept = _mm_shuffle_epi8(bytes, _mm_cvtsi64_si128(positions as i64));
                let offset = (keep & ((1 << (8 * group)) - 1)).count_ones() as usize;
                _mm_storel_epi64(out.as_mut_ptr().add(offset).cast(), kept);
            }
        }
        keep.count_ones() as usize
    }

    /// Tokenises the block at `at`, at either end of the text, as if spaces surrounded the text.
    #[inline(always)]
    fn tokenise_edge(self, text: &[u8], at: usize, tokens: &mut [u8]) -> usize {
        let mut block = [b' '; 36];
        let present = &text[at.saturating_sub(3)..text.len().min(at + 33)];
        block[3 - at.min(3)..][..present.len()].copy_from_slice(present);
        let (values, keep) = self.classify(&block);
        self.compress(values, keep, &mut tokens.as_chunks_mut().0[0])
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
    fn tokenise(self, text: &[u8], tokens: &mut [u8]) -> usize {
        assert!(tokens.len() >= text.len() + 64);
        let (mut at, mut count) = (32, self.tokenise_edge(text, 0, tokens));
        while at + 33 <= text.len() {
            // SAFETY: `3 <= at` and `at + 33 <= text.len()`. A byte makes at most one token, so
            // `count <= at`, and `tokens` is longer than `text`.
            let (block, out) = unsafe {
                (&*text.as_ptr().add(at - 3).cast(), &mut *tokens.as_mut_ptr().add(count).cast())
            };
            let (values, keep) = self.classify(block);
            count += self.compress(values, keep, out);
            at += 32;
        }
        if at < text.len() {
            count += self.tokenise_edge(text, at, &mut tokens[count..]);
        }
        count
    }

    #[inline(always)]
    fn equal(self, bytes: &[u8; 32], byte: u8) -> u32 {
        let bytes = self.load(bytes);
        // SAFETY: only registers are touched.
        unsafe {
            _mm256_movemask_epi8(_mm256_cmpeq_epi8(bytes, _mm256_set1_epi8(byte as i8))) as u32
        }
    }

    #[inline(always)]
    fn spaced_digits(self, text: &[u8; 64]) -> [u32; 2] {
        let (low, high) = (self.load(text), self.load(&text[32..]));
        // SAFETY: only registers are touched.
        unsafe {
            let zero = _mm256_set1_epi16(i16::from_le_bytes(*b"0 "));
            // Saturation keeps every other pair apart from 0 and 1.
            let digits =
                _mm256_packs_epi16(_mm256_xor_si256(low, zero), _mm256_xor_si256(high, zero));
            let digits = _mm256_permute4x64_epi64::<0b11_01_10_00>(digits);
            [
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(digits, _mm256_set1_epi8(0))) as u32,
                _mm256_movemask_epi8(_mm256_cmpeq_epi8(digits, _mm256_set1_epi8(1))) as u32,
            ]
        }
    }

    #[inline(always)]
    fn gather_bits(self, set: u128, table: &[u8; 128]) -> u128 {
        let set = self.table(set.to_le_bytes());
        let bit_of = self.table([1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128]);
        let mut found = 0;
        for part in 0..4 {
            let entries = self.load(&table[32 * part..]);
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
