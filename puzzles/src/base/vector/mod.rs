//! The SIMD kernels: the few operations that the readers and solvers do on many bytes at once.
//!
//! Each is a method of [`Vector`], implemented with AVX-512, AVX2, NEON and in portable Rust, but for two
//! searches that only AVX-512 offers. Code that calls them is generic over [`Vector`] and
//! `#[inline(always)]`, so that it is compiled once for each instruction set, inside [`Vector::enter`].

#[cfg(target_arch = "x86_64")]
pub(crate) mod avx2;
#[cfg(target_arch = "x86_64")]
pub(crate) mod avx512;
#[cfg(target_arch = "x86_64")]
mod leaps;
#[cfg(all(target_arch = "aarch64", target_endian = "little"))]
pub(crate) mod neon;
mod portable;
#[cfg(target_arch = "x86_64")]
mod tilts;
pub(crate) mod tokens;

pub(crate) use portable::Portable;
use std::sync::OnceLock;
use tokens::{BLOCK, TokenList};

/// The bytes that [`Vector::advance`] handles at a time.
pub(crate) const LANES: usize = 32;

/// The bits of lanes 0, 2, 4 and so on.
#[allow(dead_code, reason = "the portable kernels do not shuffle")]
const EVEN_LANES: u64 = 0x5555_5555_5555_5555;

/// For each byte, the positions of its set bits, lowest first: the shuffle that moves the chosen
/// ones of eight lanes to the front.
#[allow(dead_code, reason = "the portable kernels do not shuffle")]
static BIT_POSITIONS: [u64; 256] = {
    let mut table = [0; 256];
    let mut bits = 1usize;
    while bits < 256 {
        table[bits] = table[bits & (bits - 1)] << 8 | bits.trailing_zeros() as u64;
        bits += 1;
    }
    table
};

/// The instruction set for the inner loops of reading and solving. Results do not depend on it.
///
/// The default is the one that the environment variable `PUZZLE_KERNELS` names, if the processor has
/// it, and otherwise the last of [`Kernels::available`].
///
/// ```
/// use puzzled_puzzles::Kernels;
///
/// assert_eq!(Kernels::PORTABLE.name(), "portable");
/// assert!(Kernels::available().any(|kernels| kernels.name() == Kernels::default().name()));
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Kernels(pub(crate) InstructionSet);

#[derive(Clone, Copy, Debug)]
pub(crate) enum InstructionSet {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(avx2::Avx2),
    #[cfg(target_arch = "x86_64")]
    Avx512(avx512::Avx512),
    #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
    Neon(neon::Neon),
}

/// Evaluates an expression with `$vector` bound to the implementation that `$kernels` names.
macro_rules! with_vector {
    ($kernels:expr, $vector:ident => $body:expr) => {{
        use crate::base::vector::InstructionSet;
        match $kernels.0 {
            InstructionSet::Portable => {
                let $vector = crate::base::vector::Portable;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2($vector) => with_vector!(@enter $vector => $body),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512($vector) => with_vector!(@enter $vector => $body),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            InstructionSet::Neon($vector) => with_vector!(@enter $vector => $body),
        }
    }};
    (@enter $vector:ident => $body:expr) => {
        crate::base::vector::Vector::enter($vector, #[inline(always)] || $body)
    };
}

impl Kernels {
    /// The kernels that run on any processor.
    pub const PORTABLE: Self = Self(InstructionSet::Portable);

    /// The kernels that this processor can run, from the slowest to the fastest.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            Portable::detect().map(|_| InstructionSet::Portable),
            #[cfg(target_arch = "x86_64")]
            avx2::Avx2::detect().map(InstructionSet::Avx2),
            #[cfg(target_arch = "x86_64")]
            avx512::Avx512::detect().map(InstructionSet::Avx512),
            #[cfg(all(target_arch = "aarch64", target_endian = "little"))]
            neon::Neon::detect().map(InstructionSet::Neon),
        ];
        sets.into_iter().flatten().map(Self)
    }

    /// `avx512`, `avx2`, `neon` or `portable`.
    pub fn name(self) -> &'static str {
        fn name<V: Vector>(_: V) -> &'static str {
            V::NAME
        }
        with_vector!(self, vector => name(vector))
    }
}

impl Default for Kernels {
    fn default() -> Self {
        static CHOSEN: OnceLock<Kernels> = OnceLock::new();
        *CHOSEN.get_or_init(|| {
            let wanted = std::env::var_os("PUZZLE_KERNELS").unwrap_or_default();
            let named = Self::available().find(|kernels| wanted == kernels.name());
            named.or(Self::available().last()).unwrap_or(Self::PORTABLE)
        })
    }
}

/// The cells from which a cell takes its value, as distances back in one array.
pub(crate) struct Stencil {
    /// Sources that offer their value unchanged. The first is the cell's own earlier value.
    free: [usize; 5],
    /// Sources that offer their value minus one.
    costly: [usize; 8],
    farthest: usize,
}

impl Stencil {
    #[inline(always)]
    pub(crate) fn new(free: [usize; 5], costly: [usize; 8]) -> Self {
        let farthest = free.into_iter().chain(costly).fold(0, usize::max);
        Self { free, costly, farthest }
    }

    /// Panics unless `blocks` blocks of [`LANES`] cells from `at` on, and all their sources, lie in
    /// `cells`. The unchecked loads of [`Vector::advance`] rest on this.
    #[inline(always)]
    #[allow(dead_code, reason = "the portable kernels check each load")]
    fn assert_within(&self, cells: &[u8], at: usize, blocks: usize) {
        assert!(self.farthest <= at && at <= cells.len() && blocks <= (cells.len() - at) / LANES);
    }
}

/// A route of marbles that changes axis at every tilt.
#[derive(Clone, Copy)]
pub(crate) struct LineOfPlay {
    pub(crate) tilts: u32,
    /// From the highest bit down: 1 if the first tilt is up or down, and then for each tilt, 1 if it
    /// is right or down.
    pub(crate) choices: u32,
}

/// One instruction set's kernels. Holding a value proves that the processor has the instructions.
pub(crate) trait Vector: Copy {
    const NAME: &str;
    /// The most tilts that [`Self::play_every_line`] tries.
    const TILTS_PLAYED: u32 = 0;

    /// The kernels, if this processor can run them.
    fn detect() -> Option<Self>;

    /// Runs `work` in a function of its own, compiled for these instructions.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// Adds the [`tokens`] of `text`. There must be room for one for each byte, and [`BLOCK`] more.
    fn tokenise(self, text: &[u8], list: &mut TokenList);

    /// Bit `i` is set if byte `i` equals `byte`.
    fn equal(self, bytes: &[u8; BLOCK], byte: u8) -> u64;

    /// The same for the first two blocks of `bytes`.
    #[inline(always)]
    fn equal_in_two(self, bytes: &[u8], byte: u8) -> u128 {
        let blocks = &bytes.as_chunks().0[..2];
        u128::from(self.equal(&blocks[1], byte)) << 64 | u128::from(self.equal(&blocks[0], byte))
    }

    /// Bit `i` is bit `table[i]` of `set`. Entries are below 128.
    fn gather_bits(self, set: u128, table: &[u8; 128]) -> u128;

    /// Applies the stencil to one block of [`LANES`] cells for each word of `open`, from `at` on.
    /// A cell whose bit is set gets the largest value that its sources offer, and any other gets 0.
    /// Returns the number of cells that now differ from their first source.
    ///
    /// No open cell may have a source among the cells that the call writes.
    fn advance(self, cells: &mut [u8], at: usize, open: &[u32], stencil: &Stencil) -> u32;

    /// The shortest line that wins a marbles board within [`Self::TILTS_PLAYED`] tilts, and of
    /// those the one with the least choices. `floor` has a bit for each of the 8x8 cells inside the
    /// border, and `pieces` the numbers of the cells of red, blue and the hole. Choices that are not
    /// wanted may be wrong.
    #[inline(always)]
    fn play_every_line(
        self,
        _floor: u64,
        _pieces: [u8; 3],
        _wants_choices: bool,
    ) -> Option<LineOfPlay> {
        None
    }

    /// The fewest moves of a monkey from bit 0 to bit `goal`, if these kernels can find them quickly.
    /// `free` makes the board's free cells, in rows of `stride` bits that end in two blocked ones. The
    /// stride is within 4..32.
    #[inline(always)]
    fn cross_small_board(
        self,
        _free: impl FnOnce() -> [u32; 16],
        _stride: usize,
        _goal: usize,
        _jumps: usize,
    ) -> Option<Option<u32>> {
        None
    }
}

#[cfg(test)]
mod tests;
