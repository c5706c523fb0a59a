//! What one search may spend.

use super::failure::{Failure, FailureCode};

/// The default memory budget of one search, in bytes.
pub const DEFAULT_SEARCH_MEMORY: usize = 1 << 30;

/// Work between two calls of [`Supervisor::may_continue`], in cells: about a millisecond.
const POLL_INTERVAL: usize = 1 << 16;
/// Searches smaller than this do not trouble the supervisor.
const UNSUPERVISED_MEMORY: usize = 1 << 20;

/// Lets a host stop long searches and share memory between them. Short ones never ask.
pub trait Supervisor {
    /// Called about once a millisecond. `is_first` marks the first call for an instance.
    fn may_continue(&self, is_first: bool) -> bool;
    /// Called before the current search grows to `total` bytes.
    fn may_hold(&self, total: usize) -> bool;
}

/// The limits that apply to each instance of a call to the [`Solver`](crate::Solver).
#[derive(Clone, Copy)]
pub struct Limits<'a> {
    memory: usize,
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
    OwnMemory,
    SharedMemory,
    Time,
    /// The route failed its replay, or the search panicked.
    Fault,
}

impl Stop {
    pub(crate) fn into_failure(self, limits: Limits) -> Failure {
        use FailureCode::{Internal, OutOfMemory, OutOfTime};
        match self {
            Self::OwnMemory => {
                let mib = limits.memory >> 20;
                Failure::new(OutOfMemory, format!("the search needs more than {mib} MiB of memory"))
            }
            Self::SharedMemory => {
                Failure::new(OutOfMemory, "the memory shared by all searches is used up")
            }
            Self::Time => Failure::new(OutOfTime, "the search ran out of time"),
            Self::Fault => Failure::new(Internal, "the solver failed; please report this board"),
        }
    }
}

/// The account of one search. It counts what the search needs, not what scratch memory happens
/// to hold, so a result does not depend on the boards before it.
pub(crate) struct Budget<'a> {
    limits: Limits<'a>,
    taken: usize,
    work: usize,
    has_polled: bool,
}

impl<'a> Budget<'a> {
    #[inline]
    pub(crate) fn new(limits: Limits<'a>) -> Self {
        Self { limits, taken: 0, work: 0, has_polled: false }
    }

    pub(crate) fn taken(&self) -> usize {
        self.taken
    }

    /// Accounts for `count` more values of type `T`, before they are allocated.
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

    /// Accounts for memory that has been freed.
    pub(crate) fn give_back(&mut self, bytes: usize) {
        self.taken -= bytes;
    }

    /// Accounts for work on about `cells` cells, and now and then asks whether to go on.
    #[inline]
    pub(crate) fn spend(&mut self, cells: usize) -> Result<(), Stop> {
        self.work += cells;
        if self.work < POLL_INTERVAL { Ok(()) } else { self.poll() }
    }

    #[cold]
    fn poll(&mut self) -> Result<(), Stop> {
        self.work = 0;
        let is_first = !std::mem::replace(&mut self.has_polled, true);
        match self.limits.supervisor {
            Some(host) if !host.may_continue(is_first) => Err(Stop::Time),
            _ => Ok(()),
        }
    }

    /// `len` values of scratch memory with unspecified contents.
    #[inline]
    pub(crate) fn room<'s, T: Copy + Default>(
        &mut self,
        store: &'s mut Vec<T>,
        len: usize,
    ) -> Result<&'s mut [T], Stop> {
        self.take::<T>(len)?;
        if store.len() < len {
            // A fresh zeroed block costs nothing until it is touched.
            *store = vec![T::default(); len];
        }
        Ok(&mut store[..len])
    }

    /// `len` values of scratch memory, each set to `value`.
    #[inline]
    pub(crate) fn filled<'s, T: Copy + Default>(
        &mut self,
        store: &'s mut Vec<T>,
        len: usize,
        value: T,
    ) -> Result<&'s mut [T], Stop> {
        let room = self.room(store, len)?;
        room.fill(value);
        Ok(room)
    }

    /// Grows `store` to at least `len` values, keeping its contents. `paid` is the length that
    /// this search has accounted for so far.
    #[inline]
    pub(crate) fn grow<T: Copy + Default>(
        &mut self,
        store: &mut Vec<T>,
        paid: &mut usize,
        len: usize,
    ) -> Result<(), Stop> {
        if len > *paid {
            self.take::<T>(len - *paid)?;
            *paid = len;
            if store.len() < len {
                store.resize(len, T::default());
            }
        }
        Ok(())
    }
}
