//! The kernels for 64-bit Arm processors, in NEON instructions.
//!
//! Safety: every 64-bit Arm target with a standard library has NEON, so an intrinsic that works
//! on registers is always sound. Where a block also touches memory, its comment gives the bounds.
#![allow(unsafe_code)]

use super::tokens::{LINE_END, MINUS_ONE, ODD};
use super::{BIT_POSITIONS, LANES, Stencil, Vector};
use std::arch::aarch64::*;

/// The bytes that the tokeniser handles at a time.
const BLOCK: usize = 64;

/// A block, with the three bytes before it and the one after it.
type Window = [u8; 3 + BLOCK + 1];

#[derive(Clone, Copy, Debug)]
pub(crate) struct Neon;

#[inline(always)]
fn load(bytes: &[u8]) -> uint8x16_t {
    // SAFETY: the slice is checked to hold 16 bytes.
    unsafe { vld1q_u8(bytes[..16].as_ptr()) }
}

/// In each lane, the bit that stands for that lane in a mask of eight.
#[inline(always)]
fn lane_bits() -> uint8x16_t {
    load(&[1, 2, 4, 8, 16, 32, 64, 128, 1, 2, 4, 8, 16, 32, 64, 128])
}

/// A bit for each of 64 lanes, which are all ones or all zeros. NEON has no "move mask", so each
/// lane keeps its own bit, and three rounds of pairwise sums collect eight lanes in a byte.
#[inline(always)]
fn to_bits([a, b, c, d]: [uint8x16_t; 4]) -> uint8x8_t {
    let bits = lane_bits();
    // SAFETY: only registers are touched.
    unsafe {
        let first = vpaddq_u8(vandq_u8(a, bits), vandq_u8(b, bits));
        let second = vpaddq_u8(vandq_u8(c, bits), vandq_u8(d, bits));
        let quarters = vpaddq_u8(first, second);
        vget_low_u8(vpaddq_u8(quarters, quarters))
    }
}

#[inline(always)]
fn to_word(bytes: uint8x8_t) -> u64 {
    // SAFETY: only registers are touched.
    unsafe { vget_lane_u64::<0>(vreinterpret_u64_u8(bytes)) }
}

/// For each byte of `text[3..19]`, the token that it ends, and all ones if it ends one.
#[inline(always)]
fn classify(text: &[u8]) -> (uint8x16_t, uint8x16_t) {
    const X: u8 = ODD;
    // Indexed by a byte less `-`: so `-`, `.`, `/` and the digits, which are the bytes of a word.
    // An index past a table gives 0. A minus sign is worth so many tens that "-1" adds up to its
    // token; any other malformed number saturates or adds up to a value that is no token.
    let ones = load(&[X, X, X, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 0, 0, 0]);
    let tens = load(&[MINUS_ONE - 1, X, X, 0, 10, 20, 30, 40, 50, 60, 70, 80, 90, 0, 0, 0]);
    let hundreds = load(&[X, X, X, X, 100, X, X, X, X, X, X, X, X, 0, 0, 0]);
    let (here, next) = (load(&text[3..]), load(&text[4..]));
    // SAFETY: only registers are touched.
    unsafe {
        let index = |bytes| vsubq_u8(bytes, vdupq_n_u8(b'-'));
        let is_in_word = |bytes| vcleq_u8(index(bytes), vdupq_n_u8(b'9' - b'-'));
        let is = |bytes, byte| vceqq_u8(bytes, vdupq_n_u8(byte));
        let (back3, back2, back1) = (load(text), load(&text[1..]), load(&text[2..]));

        let is_too_long = vandq_u8(is_in_word(back3), is_in_word(back2));
        let high = vorrq_u8(vqtbl1q_u8(hundreds, index(back2)), is_too_long);
        let value = vqaddq_u8(
            vqaddq_u8(vqtbl1q_u8(ones, index(here)), vqtbl1q_u8(tens, index(back1))),
            vandq_u8(high, is_in_word(back1)),
        );
        let is_word = is_in_word(here);
        // ODD is 255 and LINE_END is 254, so adding an all-ones mask turns one into the other.
        const { assert!(ODD == 255 && LINE_END == 254) };
        let tokens = vaddq_u8(vornq_u8(value, is_word), is(here, b'\n'));

        let is_separator = vorrq_u8(vorrq_u8(is(here, b' '), is(here, b'\t')), is(here, b','));
        let is_crlf = vandq_u8(is(here, b'\r'), is(next, b'\n'));
        let ends_no_token = vbslq_u8(is_word, is_in_word(next), vorrq_u8(is_separator, is_crlf));
        (tokens, vmvnq_u8(ends_no_token))
    }
}

/// Writes the tokens that end in a block to the front of `out`, and returns their number.
#[inline(always)]
fn tokenise_block(text: &Window, out: &mut [u8; BLOCK]) -> usize {
    let parts =
        [classify(text), classify(&text[16..]), classify(&text[32..]), classify(&text[48..])];
    let kept = to_bits([parts[0].1, parts[1].1, parts[2].1, parts[3].1]);
    // SAFETY: group `g` stores 8 bytes at an offset of at most `8 * g`, which ends within `out`.
    unsafe {
        // Byte `g` of the product is the number of tokens in groups 0 to `g`.
        let totals = to_word(vcnt_u8(kept)).wrapping_mul(0x0101_0101_0101_0101);
        let offsets = (totals << 8).to_le_bytes();
        for (group, kept) in to_word(kept).to_le_bytes().into_iter().enumerate() {
            let tokens = parts[group / 2].0;
            let tokens = if group % 2 == 0 { vget_low_u8(tokens) } else { vget_high_u8(tokens) };
            let packed = vtbl1_u8(tokens, vcreate_u8(BIT_POSITIONS[usize::from(kept)]));
            vst1_u8(out.as_mut_ptr().add(offsets[group].into()), packed);
        }
        (totals >> 56) as usize
    }
}

/// Bit `i` is bit `entries[i]` of `set`.
#[inline(always)]
fn gather_64_bits(set: uint8x16_t, entries: &[u8; 64]) -> u64 {
    // SAFETY: the array holds the 64 bytes that are read.
    unsafe {
        // Lane `i` of the four vectors has entries `4 * i` to `4 * i + 3`.
        let uint8x16x4_t(a, b, c, d) = vld4q_u8(entries.as_ptr());
        let in_top_bit = |entries| {
            let shift = vreinterpretq_s8_u8(vbicq_u8(vdupq_n_u8(7), entries));
            vshlq_u8(vqtbl1q_u8(set, vshrq_n_u8::<3>(entries)), shift)
        };
        // Shift-and-insert collects a lane's four top bits, and narrowing joins two lanes' four.
        let low = vsriq_n_u8::<1>(in_top_bit(b), in_top_bit(a));
        let high = vsriq_n_u8::<1>(in_top_bit(d), in_top_bit(c));
        let four = vsriq_n_u8::<2>(high, low);
        to_word(vshrn_n_u16::<4>(vreinterpretq_u16_u8(vsriq_n_u8::<4>(four, four))))
    }
}

impl Vector for Neon {
    const NAME: &str = "neon";

    fn detect() -> Option<Self> {
        Some(Self)
    }

    #[inline(never)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn tokenise(self, text: &[u8], tokens: &mut [u8]) -> usize {
        assert!(tokens.len() >= text.len() + BLOCK);
        let mut count = 0;
        for at in (0..text.len()).step_by(BLOCK) {
            let mut padded: Window;
            let window = match text.get(at.wrapping_sub(3)..).and_then(<[u8]>::first_chunk) {
                Some(window) => window,
                // The first and last blocks are read as if spaces surrounded the text.
                None => {
                    let present = &text[at.saturating_sub(3)..text.len().min(at + BLOCK + 1)];
                    padded = [b' '; _];
                    padded[3 - at.min(3)..][..present.len()].copy_from_slice(present);
                    &padded
                }
            };
            count += tokenise_block(window, &mut tokens[count..].as_chunks_mut().0[0]);
        }
        count
    }

    #[inline(always)]
    fn equal(self, bytes: &[u8; 32], byte: u8) -> u32 {
        // SAFETY: only registers are touched.
        let matches = |bytes| unsafe { vceqq_u8(load(bytes), vdupq_n_u8(byte)) };
        let (low, high) = (matches(bytes), matches(&bytes[16..]));
        to_word(to_bits([low, high, low, high])) as u32
    }

    #[inline(always)]
    fn spaced_digits(self, text: &[u8; 64]) -> [u32; 2] {
        // SAFETY: each load reads 32 of the array's 64 bytes.
        let bits = unsafe {
            let zeros_and_ones = |text: &[u8]| {
                let uint8x16x2_t(digits, spaces) = vld2q_u8(text[..32].as_ptr());
                let digits = vandq_u8(digits, vceqq_u8(spaces, vdupq_n_u8(b' ')));
                (vceqq_u8(digits, vdupq_n_u8(b'0')), vceqq_u8(digits, vdupq_n_u8(b'1')))
            };
            let (low, high) = (zeros_and_ones(text), zeros_and_ones(&text[32..]));
            to_word(to_bits([low.0, high.0, low.1, high.1]))
        };
        [bits as u32, (bits >> 32) as u32]
    }

    #[inline(always)]
    fn gather_bits(self, set: u128, table: &[u8; 128]) -> u128 {
        let set = load(&set.to_le_bytes());
        let halves = table.as_chunks().0;
        u128::from(gather_64_bits(set, &halves[1])) << 64
            | u128::from(gather_64_bits(set, &halves[0]))
    }

    #[inline(always)]
    fn advance(self, cells: &mut [u8], at: usize, open: &[u32], stencil: &Stencil) -> u32 {
        stencil.assert_within(cells, at, open.len());
        let first_bytes = load(&[0, 0, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 1]);
        let last_bytes = load(&[2, 2, 2, 2, 2, 2, 2, 2, 3, 3, 3, 3, 3, 3, 3, 3]);
        // SAFETY: `assert_within` checked that each block and each of its sources lies in `cells`.
        unsafe {
            // Comparisons give -1, so this counts down.
            let mut unchanged = vdupq_n_s32(0);
            for (block, &open) in open.iter().enumerate() {
                let out = cells.as_mut_ptr().add(at + block * LANES);
                let source =
                    |back: usize| [vld1q_u8(out.sub(back)), vld1q_u8(out.sub(back).add(16))];
                let raise = |[low, high]: [uint8x16_t; 2], &back: &usize| {
                    let other = source(back);
                    [vmaxq_u8(low, other[0]), vmaxq_u8(high, other[1])]
                };
                let [low, high] = stencil.costly[1..].iter().fold(source(stencil.costly[0]), raise);
                let best = [vqsubq_u8(low, vdupq_n_u8(1)), vqsubq_u8(high, vdupq_n_u8(1))];
                let [low, high] = stencil.free.iter().fold(best, raise);

                let open = vreinterpretq_u8_u32(vdupq_n_u32(open));
                let low = vandq_u8(low, vtstq_u8(vqtbl1q_u8(open, first_bytes), lane_bits()));
                let high = vandq_u8(high, vtstq_u8(vqtbl1q_u8(open, last_bytes), lane_bits()));
                let before = source(stencil.free[0]);
                let same = vaddq_u8(vceqq_u8(low, before[0]), vceqq_u8(high, before[1]));
                unchanged = vpadalq_s16(unchanged, vpaddlq_s8(vreinterpretq_s8_u8(same)));
                vst1q_u8(out, low);
                vst1q_u8(out.add(16), high);
            }
            ((open.len() * LANES) as u32).wrapping_add_signed(vaddvq_s32(unchanged))
        }
    }
}
