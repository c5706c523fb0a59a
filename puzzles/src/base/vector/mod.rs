//! The few operations that are worth vector instructions, each with a portable twin.
//!
//! Code that uses them is generic over [`Vector`] and `#[inline(always)]`, so that it is compiled
//! once for each implementation, inside [`Vector::enter`].

#[cfg(target_arch = "x86_64")]
mod avx2;
mod portable;
pub(crate) mod tokens;

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::Avx2;
pub(crate) use portable::Portable;
use std::sync::OnceLock;

/// The bytes that [`Vector::advance`] handles at a time.
pub(crate) const LANES: usize = 32;

/// A set of processor instructions for the hot loops. The default is the best available, or the
/// portable one if the variable `PUZZLE_KERNELS` is `portable`.
#[derive(Clone, Copy, Debug)]
pub struct Kernels(pub(crate) Level);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Level {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl Kernels {
    /// The kernels that run on any processor.
    pub const PORTABLE: Self = Self(Level::Portable);

    /// `avx2` or `portable`.
    pub fn name(self) -> &'static str {
        match self.0 {
            Level::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            Level::Avx2(_) => "avx2",
        }
    }

    fn best() -> Self {
        #[cfg(target_arch = "x86_64")]
        if let Some(avx2) = Avx2::detect() {
            return Self(Level::Avx2(avx2));
        }
        Self::PORTABLE
    }
}

impl Default for Kernels {
    fn default() -> Self {
        static CHOSEN: OnceLock<Kernels> = OnceLock::new();
        *CHOSEN.get_or_init(|| match std::env::var_os("PUZZLE_KERNELS") {
            Some(name) if name == "portable" => Self::PORTABLE,
            _ => Self::best(),
        })
    }
}

/// Evaluates an expression with `$vector` bound to the implementation that `$kernels` names.
macro_rules! with_vector {
    ($kernels:expr, $vector:ident => $body:expr) => {
        match $kernels.0 {
            crate::base::vector::Level::Portable => {
                let $vector = crate::base::vector::Portable;
                $body
            }
            #[cfg(target_arch = "x86_64")]
            crate::base::vector::Level::Avx2($vector) => crate::base::vector::Vector::enter(
                $vector,
                #[inline(always)]
                || $body,
            ),
        }
    };
}

/// Where a cell's value comes from, as distances back in one array.
pub(crate) struct Stencil {
    /// Sources whose value is taken as it is. The first is the cell's own earlier value.
    keep: [usize; 5],
    /// Sources whose value is taken less one.
    spend: [usize; 8],
    #[cfg_attr(not(target_arch = "x86_64"), expect(dead_code, reason = "bounds unchecked loads"))]
    farthest: usize,
}

impl Stencil {
    #[inline(always)]
    pub(crate) fn new(keep: [usize; 5], spend: [usize; 8]) -> Self {
        let farthest = keep.into_iter().chain(spend).fold(0, usize::max);
        Self { keep, spend, farthest }
    }
}

pub(crate) trait Vector: Copy {
    /// Runs `work` in a function of its own, compiled for these instructions.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    /// Turns `text`, which ends in a newline, into the tokens of [`tokens`], and returns
    /// their number. `tokens` must be at least 64 bytes longer than `text`.
    fn tokenise(self, text: &[u8], tokens: &mut [u8]) -> usize;

    /// Bit `i` is set if byte `i` equals `byte`.
    fn equal(self, bytes: &[u8; 32], byte: u8) -> u32;

    /// Of 32 pairs of bytes, those that are `"0 "` and those that are `"1 "`.
    fn spaced_digits(self, text: &[u8; 64]) -> [u32; 2];

    /// Bit `i` is bit `table[i]` of `set`. Entries are below 128.
    fn gather_bits(self, set: u128, table: &[u8; 128]) -> u128;

    /// Computes [`LANES`] cells from `at` on for each word of `open`: the best value that the
    /// stencil offers where the word's bit is set, and 0 elsewhere. Returns the number of cells
    /// that differ from their first source. No open cell may have a source among those computed.
    fn advance(self, cells: &mut [u8], at: usize, open: &[u32], stencil: &Stencil) -> u32;
}

#[cfg(test)]
mod tests;
