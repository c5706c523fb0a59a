//! Marbles with no queue: every line of play at once, one in each byte lane of AVX-512.
//!
//! The inside of a 10x10 board is 64 cells, so a table of where a lone marble stops is one vector,
//! and a tilt is one byte permute for each marble. A shortest route changes axis at every tilt, so
//! after the first axis each tilt is one bit: back (left or up) or forth. Six tilts fill the 64
//! lanes, so a lane's number is its route, and each later tilt doubles the vectors.
//!
//! ```text
//! first axis   lane
//!    down      0 1 1 0 0 0      U R D L U L
//! ```
//!
//! A marble that has dropped has its top bit set. Blue then stays on the hole for ever, so a line
//! that has lost needs no removing.
//!
//! Safety: these functions work on registers alone, so none needs `unsafe`. Their one caller must
//! know that the processor has the instructions.

use super::LineOfPlay;
use std::arch::x86_64::*;

/// The most tilts that are played.
pub(super) const TILTS: u32 = 10;
/// Where a lane's number is in [`LineOfPlay::choices`].
const LANE_SHIFT: u32 = 25;

/// A cell for each lane.
type Cells = __m512i;

#[derive(Clone, Copy)]
struct Marbles {
    red: Cells,
    blue: Cells,
}

impl Marbles {
    /// The top bit is set where red has dropped and blue has not.
    #[target_feature(enable = "avx512bw,avx512vbmi")]
    #[inline]
    fn wins(self) -> Cells {
        _mm512_andnot_si512(self.blue, self.red)
    }
}

/// The tilts along one axis.
struct Axis {
    /// Where each marble stops on its own, after a tilt back and a tilt forth. Their values for a
    /// drop differ, so that two marbles that drop do not collide.
    stops: [Marbles; 2],
    /// The distance between neighbouring cells.
    step: Cells,
}

impl Axis {
    /// `ahead` has, for each direction, the cells that a marble rolls on from.
    #[target_feature(enable = "avx512bw,avx512vbmi")]
    #[inline]
    fn new(cells: Cells, ahead: [u64; 2], step: i8) -> Self {
        let stops = |rolls: u64, step: i8| {
            let mut blue = _mm512_mask_add_epi8(cells, rolls, cells, _mm512_set1_epi8(step));
            // Each round doubles the distance, and a marble rolls fewer than eight cells.
            for _ in 0..3 {
                blue = _mm512_permutexvar_epi8(blue, blue);
            }
            let red = _mm512_mask_mov_epi8(blue, _mm512_movepi8_mask(blue), _mm512_set1_epi8(-1));
            Marbles { red, blue }
        };
        Self {
            stops: [stops(ahead[0], -step), stops(ahead[1], step)],
            step: _mm512_set1_epi8(step),
        }
    }

    /// Where each marble would stop alone, after a tilt forth in the lanes of `FORTH`, and back in the
    /// others. That is enough to tell a win.
    #[target_feature(enable = "avx512bw,avx512vbmi")]
    #[inline]
    fn roll<const FORTH: u64>(&self, from: Marbles) -> Marbles {
        let [if_back, if_forth] = self.stops;
        let roll = |cells, if_back, if_forth| match FORTH {
            0 => _mm512_permutexvar_epi8(cells, if_back),
            u64::MAX => _mm512_permutexvar_epi8(cells, if_forth),
            _ => {
                let back = _mm512_permutexvar_epi8(cells, if_back);
                _mm512_mask_permutexvar_epi8(back, FORTH, cells, if_forth)
            }
        };
        let red = roll(from.red, if_back.red, if_forth.red);
        Marbles { red, blue: roll(from.blue, if_back.blue, if_forth.blue) }
    }

    #[target_feature(enable = "avx512bw,avx512vbmi")]
    #[inline]
    fn tilt<const FORTH: u64>(&self, from: Marbles) -> Marbles {
        let Marbles { red, blue } = self.roll::<FORTH>(from);
        // If both stop on one cell, the one that was behind stays a step short of it.
        let short = _mm512_mask_sub_epi8(self.step, FORTH, _mm512_setzero_si512(), self.step);
        let red_leads = _mm512_cmplt_epu8_mask(from.red, from.blue) ^ FORTH;
        let blue_short = _mm512_maskz_mov_epi8(red_leads, short);
        let collide = _mm512_cmpeq_epi8_mask(red, blue);
        Marbles {
            red: _mm512_mask_add_epi8(red, collide, red, _mm512_xor_si512(short, blue_short)),
            blue: _mm512_mask_add_epi8(blue, collide, blue, blue_short),
        }
    }
}

/// See [`Vector::play_every_line`](super::Vector::play_every_line).
#[target_feature(enable = "avx512bw,avx512vbmi")]
#[inline]
pub(super) fn play_every_line(
    floor: u64,
    [red, blue, hole]: [u8; 3],
    wants_choices: bool,
) -> Option<LineOfPlay> {
    const FIRST_COLUMN: u64 = 0x0101_0101_0101_0101;
    let row = |row: i64| 0x0706_0504_0302_0100 + row * 0x0808_0808_0808_0808;
    let cells = _mm512_setr_epi64(row(0), row(1), row(2), row(3), row(4), row(5), row(6), row(7));
    let cells = _mm512_mask_add_epi8(cells, 1 << hole, cells, _mm512_set1_epi8(i8::MIN));
    let rolls = !(1 << hole);
    let (left, right) = (floor << 1 & !FIRST_COLUMN, (floor & !FIRST_COLUMN) >> 1);
    let across = &Axis::new(cells, [left & rolls, right & rolls], 1);
    let down = &Axis::new(cells, [floor << 8 & rolls, floor >> 8 & rolls], 8);

    let start = Marbles { red: _mm512_set1_epi8(red as i8), blue: _mm512_set1_epi8(blue as i8) };
    let ([began_across, began_down], line) = first_six::<false>([across, down], start);
    if line.is_some() {
        return line;
    }
    let wins = [last_four(across, down, began_across), last_four(down, across, began_down)];
    let LineOfPlay { tilts, choices } = first_win(wins)?;
    if !wants_choices {
        return Some(LineOfPlay { tilts: 6 + tilts, choices });
    }

    // The lane gives the first six tilts. The others are the first win from where it stands.
    let lines = if choices >> 31 == 0 { began_across } else { began_down };
    let lane = _mm512_set1_epi8((choices >> LANE_SHIFT) as i8);
    let red = _mm512_permutexvar_epi8(lane, lines.red);
    let blue = _mm512_permutexvar_epi8(lane, lines.blue);
    let rest = first_six::<true>([across, down], Marbles { red, blue }).1?;
    Some(LineOfPlay { tilts: 6 + tilts, choices: choices | rest.choices << 1 >> 7 })
}

/// The marbles after six tilts that begin along each axis, and the first win on the way. The first
/// tilt is a lane's highest bit. Each caller has its own copy, which makes the compiler inline it.
#[target_feature(enable = "avx512bw,avx512vbmi")]
#[inline]
fn first_six<const IS_REPLAY: bool>(
    axes: [&Axis; 2],
    start: Marbles,
) -> ([Marbles; 2], Option<LineOfPlay>) {
    let mut lines = [start; 2];
    let mut wins = [[0; 6]; 2];
    // The processor cannot predict how many tilts a board needs, so all six are played.
    macro_rules! play {
        ($($tilt:literal => $forth:literal,)*) => {$(
            for first in 0..2 {
                lines[first] = axes[(first + $tilt) % 2].tilt::<$forth>(lines[first]);
                wins[first][$tilt] = _mm512_movepi8_mask(lines[first].wins());
            }
        )*};
    }
    play! {
        0 => 0xFFFF_FFFF_0000_0000,
        1 => 0xFFFF_0000_FFFF_0000,
        2 => 0xFF00_FF00_FF00_FF00,
        3 => 0xF0F0_F0F0_F0F0_F0F0,
        4 => 0xCCCC_CCCC_CCCC_CCCC,
        5 => 0xAAAA_AAAA_AAAA_AAAA,
    }
    (lines, first_win(wins))
}

/// For each of four more tilts, the lanes from which some choice of them wins.
#[target_feature(enable = "avx512bw,avx512vbmi")]
#[inline]
fn last_four(first: &Axis, second: &Axis, six: Marbles) -> [u64; 4] {
    let mut wins = [_mm512_setzero_si512(); 4];
    let mut branch = |tilt: usize, from: Marbles| {
        let axis = [first, second][tilt % 2];
        let (back, forth) = (axis.roll::<0>(from), axis.roll::<{ u64::MAX }>(from));
        wins[tilt] = _mm512_or_si512(wins[tilt], _mm512_or_si512(back.wins(), forth.wins()));
        [axis.tilt::<0>(from), axis.tilt::<{ u64::MAX }>(from)]
    };
    for seven in branch(0, six) {
        for eight in branch(1, seven) {
            let [back, forth] = branch(2, eight);
            branch(3, back);
            branch(3, forth);
        }
    }
    let lanes = |tilt: usize| _mm512_movepi8_mask(wins[tilt]);
    [lanes(0), lanes(1), lanes(2), lanes(3)]
}

/// The first tilt at which a lane wins, and the first such lane, given those that began each way.
#[inline(always)]
fn first_win<const N: usize>([across, down]: [[u64; N]; 2]) -> Option<LineOfPlay> {
    let has_win = |tilt: usize| u32::from(across[tilt] | down[tilt] != 0) << tilt;
    let tilt = (0..N).map(has_win).sum::<u32>().trailing_zeros();
    let lanes = u128::from(*down.get(tilt as usize)?) << 64 | u128::from(across[tilt as usize]);
    Some(LineOfPlay { tilts: tilt + 1, choices: lanes.trailing_zeros() << LANE_SHIFT })
}
