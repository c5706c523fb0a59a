//! Monkey on a board that fits one AVX-512 vector, as a string of bits with a border between the rows.
//!
//! A move is then a shift of the whole vector. Layer `j` holds the cells that the moves so far reach
//! with at most `j` jumps, so each move takes steps within a layer, and jumps from the one below.
//!
//! Safety: these functions work on registers alone, so none needs `unsafe`. Their one caller must
//! know that the processor has the instructions.

use std::arch::x86_64::*;

/// The search gives up once it has moved this many layers. A thinner front suits a queue.
const MOST_WORK: usize = 320;
/// Within that work, no route has more jumps than this.
const LAYERS: usize = (2 * MOST_WORK).isqrt() + 1;

/// See [`Vector::cross_small_board`](super::Vector::cross_small_board).
#[target_feature(enable = "avx512f,avx512vbmi2")]
#[inline]
pub(super) fn cross(free: &[u32; 16], stride: i64, goal: i64, jumps: usize) -> Option<Option<u32>> {
    // The vector is made here: given one by value, Rust 1.95 may pass the array, without aligning it.
    let free: __m512i = bytemuck::cast(*free);
    let zero = _mm512_setzero_si512();
    let goal = _mm512_maskz_set1_epi64(1 << (goal / 64), 1 << (goal % 64));
    // The cells that are `distance` bits before or after one of `cells`.
    let spread = |cells: __m512i, distance: i64| {
        let distance = _mm512_set1_epi64(distance);
        let after = _mm512_shldv_epi64(cells, _mm512_alignr_epi64::<7>(cells, zero), distance);
        let before = _mm512_shrdv_epi64(cells, _mm512_alignr_epi64::<1>(zero, cells), distance);
        _mm512_or_si512(after, before)
    };
    let either_way = |cells, near, far| _mm512_or_si512(spread(cells, near), spread(cells, far));
    let mut layers = [zero; LAYERS];
    layers[0] = _mm512_maskz_set1_epi64(1, 1);
    let (mut moves, mut work) = (0, 0);
    while work < MOST_WORK {
        moves += 1;
        if moves <= jumps {
            layers[moves] = layers[moves - 1];
        }
        let (mut landings, mut fresh) = (zero, zero);
        for layer in &mut layers[..=moves.min(jumps)] {
            let cells = *layer;
            let offered = _mm512_or_si512(landings, either_way(cells, 1, stride));
            *layer = _mm512_or_si512(cells, _mm512_and_si512(offered, free));
            let wide = either_way(cells, stride - 2, stride + 2);
            landings = _mm512_or_si512(wide, either_way(cells, 2 * stride - 1, 2 * stride + 1));
            fresh = _mm512_or_si512(fresh, _mm512_xor_si512(*layer, cells));
            work += 1;
        }
        let is_there = _mm512_test_epi64_mask(layers[moves.min(jumps)], goal) != 0;
        if is_there | (_mm512_test_epi64_mask(fresh, fresh) == 0) {
            return Some(is_there.then_some(moves as u32));
        }
    }
    None
}
