//! Working memory, on huge pages once it is large.
//!
//! A page fault costs more than parsing or searching the page, and one huge page saves 511 faults.

use bytemuck::Pod;
use memmap2::MmapMut;
use std::ops::{Deref, DerefMut};

const HUGE_PAGE: usize = 2 << 20;

/// Values that are zero until they are written. Large stretches that never are cost nothing.
#[derive(Debug)]
pub(crate) struct Buffer<T> {
    small: Vec<T>,
    /// If there is one, `small` is empty.
    large: Option<MmapMut>,
}

impl<T> Default for Buffer<T> {
    fn default() -> Self {
        Self { small: Vec::new(), large: None }
    }
}

impl<T: Pod> Buffer<T> {
    /// At least `len` zeros, unless the system refuses the memory.
    pub(crate) fn zeroed(len: usize) -> Option<Self> {
        if Self::is_small(len) {
            return Some(Self { small: bytemuck::try_zeroed_vec(len).ok()?, large: None });
        }
        let bytes = len.checked_mul(size_of::<T>())?.checked_next_multiple_of(HUGE_PAGE)?;
        let large = MmapMut::map_anon(bytes).ok()?;
        // Ordinary pages do the same job, only slower.
        #[cfg(target_os = "linux")]
        let _ = large.advise(memmap2::Advice::HugePage);
        Some(Self { small: Vec::new(), large: Some(large) })
    }

    fn is_small(len: usize) -> bool {
        len < HUGE_PAGE / 2 / size_of::<T>()
    }

    /// Makes it at least `len` values long, and keeps those that it has. `None` if the system refuses.
    #[inline]
    pub(crate) fn grow(&mut self, len: usize) -> Option<()> {
        if self.len() < len { self.move_to_more(len) } else { Some(()) }
    }

    #[cold]
    fn move_to_more(&mut self, len: usize) -> Option<()> {
        if Self::is_small(len) {
            self.small.try_reserve(len - self.small.len()).ok()?;
            self.small.resize(len, T::zeroed());
            return Some(());
        }
        // Each move touches new pages, so one takes plenty of room if that can be had.
        let plenty = len.saturating_mul(2).max(16 * HUGE_PAGE / size_of::<T>());
        let mut longer = Self::zeroed(plenty).or_else(|| Self::zeroed(len))?;
        longer[..self.len()].copy_from_slice(self);
        *self = longer;
        Some(())
    }
}

impl<T: Pod> Deref for Buffer<T> {
    type Target = [T];

    #[inline(always)]
    fn deref(&self) -> &[T] {
        self.large.as_deref().map_or(&self.small, bytemuck::cast_slice)
    }
}

impl<T: Pod> DerefMut for Buffer<T> {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [T] {
        self.large.as_deref_mut().map_or(&mut self.small, bytemuck::cast_slice_mut)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growing_keeps_the_values_and_adds_zeros() {
        let mut buffer = Buffer::<u32>::default();
        let lengths = [1, 1000, HUGE_PAGE, 20 * HUGE_PAGE];
        for (index, len) in lengths.into_iter().enumerate() {
            buffer.grow(len).unwrap();
            assert_eq!(std::mem::replace(&mut buffer[len - 1], len as u32), 0);
            assert!(lengths[..=index].iter().all(|&len| buffer[len - 1] == len as u32));
        }
        assert_eq!(buffer.grow(usize::MAX / 8), None);
        assert_eq!(buffer[0], 1);
    }
}
