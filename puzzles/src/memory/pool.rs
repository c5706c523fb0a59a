//! Shares memory between searches without deadlock, by the banker's algorithm.
//!
//! A search does not know beforehand how much it will need, only that it stays within one limit.
//! So memory is granted only if the search that holds the most could still grow to that limit.
//! That search can always finish, and what it frees lets the next largest finish.

use super::usable::usable_memory;
use crate::base::budget::{Limits, Supervisor};
use crate::solve::Solver;
use parking_lot::{Condvar, Mutex};
use std::cell::Cell;
use std::sync::OnceLock;
use std::time::Duration;

/// How often a waiting search checks whether it is still wanted.
const CHECK_INTERVAL: Duration = Duration::from_millis(10);
/// Memory is granted in steps of this size, to take the lock less often.
const STEP: usize = 1 << 20;
/// An idle solver keeps its scratch memory only if that is no more than the pool's divided by this,
/// since the pool no longer counts it.
const KEPT_DIVISOR: usize = 256;

/// The memory of all searches of a process.
#[derive(Debug)]
pub struct SearchMemory {
    each: usize,
    total: OnceLock<usize>,
    /// What each share holds, if it holds anything.
    held: Mutex<Vec<usize>>,
    freed: Condvar,
}

impl SearchMemory {
    /// At most `each` bytes for one search, and `total` for all.
    pub fn new(each: usize, total: usize) -> Self {
        Self { total: total.into(), ..Self::fitting(each) }
    }

    /// At most `each` bytes for one search, and three quarters of the usable memory for all. The
    /// system is not asked until a search is large.
    pub fn fitting(each: usize) -> Self {
        Self { each, total: OnceLock::new(), held: Mutex::default(), freed: Condvar::new() }
    }

    /// The most that one search can get.
    pub fn limit(&self) -> usize {
        self.each.min(self.total())
    }

    /// The bytes that are granted.
    pub fn in_use(&self) -> usize {
        self.held.lock().iter().sum()
    }

    /// A share that holds nothing yet.
    pub fn share(&self) -> MemoryShare<'_> {
        MemoryShare { pool: self, granted: Cell::new(0) }
    }

    /// Runs `search` with a share. The solver frees what it took before another search gets it.
    pub fn lend<R>(
        &self,
        solver: &mut Solver,
        search: impl FnOnce(&mut Solver, &MemoryShare) -> R,
    ) -> R {
        let share = self.share();
        let result = search(solver, &share);
        if share.granted() > 0 && share.granted() > self.total() / KEPT_DIVISOR {
            *solver = Solver::new();
        }
        result
    }

    fn total(&self) -> usize {
        *self.total.get_or_init(|| usable_memory() / 4 * 3)
    }
}

/// What one thread holds of the [`SearchMemory`], until this is dropped.
#[derive(Debug)]
pub struct MemoryShare<'a> {
    pool: &'a SearchMemory,
    granted: Cell<usize>,
}

impl MemoryShare<'_> {
    /// The limits of a search that waits its turn for memory.
    pub fn limits(&self) -> Limits<'_> {
        Limits::memory(self.pool.each).supervised_by(self)
    }

    /// The bytes that are held.
    pub fn granted(&self) -> usize {
        self.granted.get()
    }

    /// Waits until the share holds `bytes`, or one search's limit if that is less. Returns false if
    /// it would have to wait, and `may_wait` says no.
    pub fn grow(&self, bytes: usize, may_wait: impl Fn() -> bool) -> bool {
        let (own, limit) = (self.granted(), self.pool.limit());
        let wanted = bytes.min(limit).next_multiple_of(STEP).min(limit);
        if wanted <= own {
            return true;
        }
        let mut held = self.pool.held.lock();
        loop {
            let largest = held.iter().copied().fold(wanted, usize::max);
            if held.iter().sum::<usize>() - own + wanted - largest <= self.pool.total() - limit {
                break;
            } else if !may_wait() {
                return false;
            }
            self.pool.freed.wait_for(&mut held, CHECK_INTERVAL);
        }
        self.remove_from(&mut held);
        held.push(wanted);
        self.granted.set(wanted);
        true
    }

    fn remove_from(&self, held: &mut Vec<usize>) {
        if let Some(at) = held.iter().position(|&bytes| bytes == self.granted()) {
            held.swap_remove(at);
        }
    }
}

impl Supervisor for MemoryShare<'_> {
    fn may_continue(&self, _: bool) -> bool {
        true
    }

    fn may_hold(&self, total: usize) -> bool {
        total <= self.pool.limit() && self.grow(total, || true)
    }
}

impl Drop for MemoryShare<'_> {
    fn drop(&mut self) {
        if self.granted() > 0 {
            self.remove_from(&mut self.pool.held.lock());
            self.pool.freed.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Detail, FailureCode, snakes};

    #[test]
    fn the_largest_search_can_always_reach_the_limit() {
        let memory = SearchMemory::new(10 * STEP, 16 * STEP);
        let [first, second, third] = [(); 3].map(|()| memory.share());
        let gets = |share: &MemoryShare, steps: usize| share.grow(steps * STEP, || false);
        assert!(gets(&first, 7) && gets(&second, 6));
        assert!(!gets(&third, 1) && !gets(&second, 7));
        assert!(gets(&first, 10));
        drop(first);
        assert!(gets(&second, 10) && gets(&third, 6));
    }

    #[test]
    fn searches_that_together_pass_the_total_all_finish() {
        let memory = &SearchMemory::new(50 * STEP, 80 * STEP);
        std::thread::scope(|scope| {
            for _ in 0..8 {
                scope.spawn(move || {
                    let share = memory.share();
                    for steps in 1..=50 {
                        assert!(share.may_hold(steps * STEP) && memory.in_use() <= 80 * STEP);
                        std::thread::yield_now();
                    }
                });
            }
        });
        assert_eq!(memory.in_use(), 0);
    }

    #[test]
    fn a_search_that_needs_more_than_there_is_fails() {
        let board = snakes::Board::new(1_000_000, []).unwrap().into();
        let result =
            SearchMemory::new(1 << 30, 2 * STEP).lend(&mut Solver::new(), |solver, share| {
                solver.solve("snakes".parse().unwrap(), &board, Detail::Route, share.limits())
            });
        assert_eq!(result.unwrap_err().code, FailureCode::OutOfMemory);
    }
}
