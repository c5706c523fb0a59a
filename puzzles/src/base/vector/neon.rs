//! The kernels for 64-bit Arm processors, in NEON instructions.
//!
//! Safety: every 64-bit Arm target with a standard library has NEON, so an intrinsic that works
//! on registers is always sound. Where a block also touches memory, its comment gives the bounds.
#![allow(unsafe_code)]

use super::tokens::{BLOCK, Lanes, TokenList, tokenise_blocks};
use super::{BIT_POSITIONS, EVEN_LANES, LANES, Stencil, Vector};
use std::arch::aarch64::*;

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

/// Applies an intrinsic that touches only registers to each quarter of its arguments.
macro_rules! quarters {
    ($operation:ident($($argument:expr),+)) => {
        // SAFETY: only registers are touched.
        unsafe { [0, 1, 2, 3].map(|quarter: usize| $operation($($argument[quarter]),+)) }
    };
}

impl Lanes for Neon {
    type Bytes = [uint8x16_t; 4];
    type Mask = [uint8x16_t; 4];

    #[inline(always)]
    fn load(self, bytes: &[u8]) -> Self::Bytes {
        [load(bytes), load(&bytes[16..]), load(&bytes[32..]), load(&bytes[48..])]
    }

    #[inline(always)]
    fn splat(self, byte: u8) -> Self::Bytes {
        quarters!(vdupq_n_u8([byte; 4]))
    }

    #[inline(always)]
    fn look_up(self, table: [u8; 16], bytes: Self::Bytes) -> Self::Bytes {
        let (tables, low_four) = ([load(&table); 4], self.splat(15));
        let indices = quarters!(vandq_u8(bytes, low_four));
        quarters!(vqtbl1q_u8(tables, indices))
    }

    #[inline(always)]
    fn saturating_add(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes {
        quarters!(vqaddq_u8(left, right))
    }

    #[inline(always)]
    fn or(self, left: Self::Bytes, right: Self::Bytes) -> Self::Bytes {
        quarters!(vorrq_u8(left, right))
    }

    #[inline(always)]
    fn is_equal(self, left: Self::Bytes, right: Self::Bytes) -> Self::Mask {
        quarters!(vceqq_u8(left, right))
    }

    #[inline(always)]
    fn is_less(self, left: Self::Bytes, right: Self::Bytes) -> Self::Mask {
        let left = quarters!(vreinterpretq_s8_u8(left));
        let right = quarters!(vreinterpretq_s8_u8(right));
        quarters!(vcltq_s8(left, right))
    }

    #[inline(always)]
    fn select(self, mask: Self::Mask, if_set: Self::Bytes, if_clear: Self::Bytes) -> Self::Bytes {
        quarters!(vbslq_u8(mask, if_set, if_clear))
    }

    #[inline(always)]
    fn either(self, left: Self::Mask, right: Self::Mask) -> Self::Mask {
        self.or(left, right)
    }

    #[inline(always)]
    fn bits(self, mask: Self::Mask) -> u64 {
        to_word(to_bits(mask))
    }

    #[inline(always)]
    fn compress(self, bytes: Self::Bytes, keep: u64, out: &mut [u8; BLOCK]) {
        // SAFETY: the first store is of 32 bytes. Group `g` stores 8 bytes at an offset of at most
        // `8 * g`. All end within `out`.
        unsafe {
            // Single digits with single spaces keep every other byte, which one instruction does.
            if keep == EVEN_LANES || keep == !EVEN_LANES {
                let [a, b, c, d] = bytes;
                let kept = match keep & 1 {
                    1 => uint8x16x2_t(vuzp1q_u8(a, b), vuzp1q_u8(c, d)),
                    _ => uint8x16x2_t(vuzp2q_u8(a, b), vuzp2q_u8(c, d)),
                };
                return vst1q_u8_x2(out.as_mut_ptr(), kept);
            }
            // Byte `g` of the product is the number of tokens in groups 0 to `g`.
            let totals = to_word(vcnt_u8(vcreate_u8(keep))).wrapping_mul(0x0101_0101_0101_0101);
            let offsets = (totals << 8).to_le_bytes();
            for (group, kept) in keep.to_le_bytes().into_iter().enumerate() {
                let sixteen = bytes[group / 2];
                let eight =
                    if group % 2 == 0 { vget_low_u8(sixteen) } else { vget_high_u8(sixteen) };
                let packed = vtbl1_u8(eight, vcreate_u8(BIT_POSITIONS[usize::from(kept)]));
                vst1_u8(out.as_mut_ptr().add(offsets[group].into()), packed);
            }
        }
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
    fn tokenise(self, text: &[u8], list: &mut TokenList) {
        tokenise_blocks(self, text, list);
    }

    #[inline(always)]
    fn equal(self, bytes: &[u8; BLOCK], byte: u8) -> u64 {
        self.find(bytes, byte)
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
