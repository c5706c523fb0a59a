//! The memory and time that one search may use.

use super::buffer::Buffer;
use super::failure::{Failure, FailureCode};
use bytemuck::Pod;
use std::collections::TryReserveError;

/// The default memory budget of one search, in bytes.
pub const DEFAULT_SEARCH_MEMORY: usize = 1 << 30;

/// Work between two calls of [`Supervisor::may_continue`], in cells: about a millisecond.
const POLL_INTERVAL: usize = 1 << 16;
/// A search takes this many bytes without asking the supervisor.
const UNSUPERVISED_MEMORY: usize = 1 << 20;

/// Lets a host stop long searches and share memory between them. Short searches never ask.
///
/// Both methods run on the searching thread, and may block to pause the search. When one returns
/// false, the search ends with a [`Failure`].
///
/// ```
/// use puzzled_puzzles::{Detail, FailureCode, Limits, Solver, Supervisor, snakes};
/// use std::time::Instant;
///
/// struct Deadline(Instant);
///
/// impl Supervisor for Deadline {
///     fn may_continue(&self, _is_first: bool) -> bool {
///         Instant::now() < self.0
///     }
///
///     fn may_hold(&self, _total: usize) -> bool {
///         true
///     }
/// }
///
/// let deadline = Deadline(Instant::now());
/// let limits = Limits::default().supervised_by(&deadline);
/// let board = snakes::Board::new(1_000_000, [])?.into();
/// let result = Solver::new().solve("snakes".parse()?, &board, Detail::Steps, limits);
/// assert_eq!(result.unwrap_err().code, FailureCode::OutOfTime);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub trait Supervisor {
    /// Called once for every 65,536 cells of work, which take about a millisecond.
    /// `is_first` marks the first call for an instance.
    fn may_continue(&self, is_first: bool) -> bool;
    /// Called before the current search grows to `total` bytes.
    fn may_hold(&self, total: usize) -> bool;
}

/// The limits that apply to each instance of a call to the [`Solver`](crate::Solver). The default
/// is [`DEFAULT_SEARCH_MEMORY`] and no limit on time.
///
/// ```
/// use puzzled_puzzles::{Detail, FailureCode, Limits, Solver, snakes};
///
/// let board = snakes::Board::new(1_000_000, [])?.into();
/// let limits = Limits::memory(1 << 20);
/// let result = Solver::new().solve("snakes".parse()?, &board, Detail::Steps, limits);
/// assert_eq!(result.unwrap_err().code, FailureCode::OutOfMemory);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Copy, derive_more::Debug)]
pub struct Limits<'a> {
    memory: usize,
    #[debug(skip)]
    supervisor: Option<&'a dyn Supervisor>,
}

impl<'a> Limits<'a> {
    /// At most `bytes` of search memory, and no limit on time.
    pub fn memory(bytes: usize) -> Self {
        Self { memory: bytes, supervisor: None }
    }

    /// Also asks `supervisor` for time and memory.
    pub fn supervised_by(self, supervisor: &'a dyn Supervisor) -> Self {
        Self { supervisor: Some(supervisor), ..self }
    }
}

impl Default for Limits<'_> {
    fn default() -> Self {
        Self::memory(DEFAULT_SEARCH_MEMORY)
    }
}

/// Why a search ended without a result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stop {
    /// The search needs more than its own limit.
    OwnMemory,
    /// The supervisor refused the memory.
    SharedMemory,
    /// The operating system refused the memory.
    SystemMemory,
    Time,
    /// The route failed its replay, or the search panicked.
    Fault,
}

impl Stop {
    pub(crate) fn into_failure(self, limits: Limits) -> Failure {
        use FailureCode::{Internal, OutOfMemory, OutOfTime};
        let too_much = format!("the search needs more than {} MiB of memory", limits.memory >> 20);
        let (code, cause) = match self {
            Self::OwnMemory => (OutOfMemory, &*too_much),
            Self::SharedMemory => {
                (OutOfMemory, "the search needs more memory than this process may use")
            }
            Self::SystemMemory => (OutOfMemory, "the system has no more memory for the search"),
            Self::Time => (OutOfTime, "the search ran out of time"),
            Self::Fault => (Internal, "the solver failed; please report this board"),
        };
        Failure::new(code, cause)
    }
}

impl From<TryReserveError> for Stop {
    fn from(_: TryReserveError) -> Self {
        Self::SystemMemory
    }
}

/// Counts the memory and the work of one search. It counts what the search needs, not what scratch
/// memory happens to hold, so a result does not depend on the boards before it.
pub(crate) struct Budget<'a> {
    limits: Limits<'a>,
    taken: usize,
    work_since_poll: usize,
    has_polled: bool,
}

impl<'a> Budget<'a> {
    #[inline]
    pub(crate) fn new(limits: Limits<'a>) -> Self {
        Self { limits, taken: 0, work_since_poll: 0, has_polled: false }
    }

    /// The bytes that the search holds.
    pub(crate) fn taken(&self) -> usize {
        self.taken
    }

    /// Counts `count` more values of type `T`, before they are allocated.
    #[inline]
    pub(crate) fn take<T>(&mut self, count: usize) -> Result<(), Stop> {
        self.taken += count * size_of::<T>();
        if self.taken > self.limits.memory {
            return Err(Stop::OwnMemory);
        }
        match self.limits.supervisor {
            Some(host) if self.taken > UNSUPERVISED_MEMORY && !host.may_hold(self.taken) => {
                Err(Stop::SharedMemory)
            }
            _ => Ok(()),
        }
    }

    /// Counts `count` values of type `T` as freed.
    pub(crate) fn give_back<T>(&mut self, count: usize) {
        self.taken -= count * size_of::<T>();
    }

    /// Runs `work`, which frees all the memory that it takes.
    pub(crate) fn temporarily<R>(&mut self, work: impl FnOnce(&mut Self) -> R) -> R {
        let (taken, result) = (self.taken, work(self));
        self.taken = taken;
        result
    }

    /// Counts work on about `cells` cells, and now and then asks whether to go on.
    #[inline]
    pub(crate) fn spend(&mut self, cells: usize) -> Result<(), Stop> {
        self.work_since_poll += cells;
        if self.work_since_poll < POLL_INTERVAL { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stop> {
        self.work_since_poll = 0;
        let is_first = !std::mem::replace(&mut self.has_polled, true);
        match self.limits.supervisor {
            Some(host) if !host.may_continue(is_first) => Err(Stop::Time),
            _ => Ok(()),
        }
    }

    /// `len` values of the scratch memory in `store`. Each is zero or left from an earlier search.
    #[inline]
    pub(crate) fn buffer<'s, T: Pod>(
        &mut self,
        store: &'s mut Buffer<T>,
        len: usize,
    ) -> Result<&'s mut [T], Stop> {
        self.take::<T>(len)?;
        if store.len() < len {
            replace_with_zeros(store, len)?;
        }
        Ok(&mut store[..len])
    }

    /// `len` values of the scratch memory in `store`, each set to `value`.
    #[inline]
    pub(crate) fn filled_buffer<'s, T: Copy>(
        &mut self,
        store: &'s mut Vec<T>,
        len: usize,
        value: T,
    ) -> Result<&'s mut [T], Stop> {
        self.take::<T>(len)?;
        store.clear();
        store.try_reserve(len)?;
        store.resize(len, value);
        Ok(store)
    }

    /// Grows `store` to at least `len` values, keeping its contents. `counted` is the length that
    /// this search has taken from the budget so far.
    #[inline]
    pub(crate) fn grow<T: Copy + Default>(
        &mut self,
        store: &mut Vec<T>,
        counted: &mut usize,
        len: usize,
    ) -> Result<(), Stop> {
        if len > *counted {
            self.take::<T>(len - *counted)?;
            *counted = len;
            if store.len() < len {
                extend_with_defaults(store, len)?;
            }
        }
        Ok(())
    }
}

#[cold]
pub(crate) fn replace_with_zeros<T: Pod>(store: &mut Buffer<T>, len: usize) -> Result<(), Stop> {
    // Freed first, so that the old and the new block are never held together.
    *store = Buffer::default();
    *store = Buffer::zeroed(len).ok_or(Stop::SystemMemory)?;
    Ok(())
}

#[cold]
fn extend_with_defaults<T: Copy + Default>(store: &mut Vec<T>, len: usize) -> Result<(), Stop> {
    store.try_reserve(len - store.len())?;
    store.resize(len, T::default());
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allocation_that_the_system_refuses_stops_the_search() {
        let too_many = isize::MAX as usize - 4096;
        let budget = || Budget::new(Limits::memory(usize::MAX));
        let mut store = vec![0u8; 8];
        assert_eq!(budget().grow(&mut store, &mut 0, too_many), Err(Stop::SystemMemory));
        assert_eq!(budget().filled_buffer(&mut store, too_many, 1), Err(Stop::SystemMemory));
        let mut store = Buffer::<u8>::default();
        assert_eq!(budget().buffer(&mut store, too_many), Err(Stop::SystemMemory));
        assert_eq!(budget().buffer(&mut store, 3).unwrap(), [0; 3]);
    }
}
