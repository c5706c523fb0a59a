//! Shares memory between searches without deadlock, by the banker's algorithm.
//!
//! A search does not know beforehand how much it will need, only that it stays within one limit.
//! So memory is granted only if the search that holds the most could still grow to that limit.
//! That search can always finish, and what it frees lets the next largest finish.

use std::collections::HashMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// How often a waiting search checks whether it is still wanted.
const CHECK_INTERVAL: Duration = Duration::from_millis(10);

pub struct SearchMemory {
    /// The most for one search.
    limit: usize,
    total: usize,
    /// What each job holds, by its id.
    held: Mutex<HashMap<u64, usize>>,
    freed: Condvar,
}

impl SearchMemory {
    pub fn new(limit: usize, total: usize) -> Self {
        Self { limit: limit.min(total), total, held: Mutex::default(), freed: Condvar::new() }
    }

    pub fn limit(&self) -> usize {
        self.limit
    }

    pub fn in_use(&self) -> usize {
        self.lock().values().sum()
    }

    /// Raises what `job` holds to `bytes`, if that is safe now.
    pub fn try_grow(&self, job: u64, bytes: usize) -> bool {
        self.grow_if_safe(&mut self.lock(), job, bytes)
    }

    /// Waits until `job` can hold `bytes`. Returns false if it was cancelled first.
    pub fn grow(&self, job: u64, bytes: usize, is_cancelled: impl Fn() -> bool) -> bool {
        let mut held = self.lock();
        while !self.grow_if_safe(&mut held, job, bytes) {
            if is_cancelled() {
                return false;
            }
            let woken = self.freed.wait_timeout(held, CHECK_INTERVAL);
            held = woken.unwrap_or_else(PoisonError::into_inner).0;
        }
        true
    }

    pub fn release(&self, job: u64) {
        self.lock().remove(&job);
        self.freed.notify_all();
    }

    fn grow_if_safe(&self, held: &mut HashMap<u64, usize>, job: u64, bytes: usize) -> bool {
        let others = || held.iter().filter(|&(&other, _)| other != job).map(|(_, &bytes)| bytes);
        let largest = others().fold(bytes, usize::max);
        let all_but_largest = others().sum::<usize>() + bytes - largest;
        let is_safe = all_but_largest <= self.total - self.limit;
        if is_safe {
            held.insert(job, bytes);
        }
        is_safe
    }

    fn lock(&self) -> MutexGuard<'_, HashMap<u64, usize>> {
        self.held.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_largest_search_can_always_reach_the_limit() {
        let memory = SearchMemory::new(10, 16);
        assert!(memory.try_grow(0, 7) && memory.try_grow(1, 6));
        assert!(!memory.try_grow(2, 1) && !memory.try_grow(1, 7));
        assert!(!memory.grow(2, 1, || true));
        assert!(memory.try_grow(0, 10));
        memory.release(0);
        assert!(memory.try_grow(1, 10) && memory.try_grow(2, 6));
    }

    #[test]
    fn searches_that_together_pass_the_total_all_finish() {
        let memory = &SearchMemory::new(50, 80);
        std::thread::scope(|scope| {
            for job in 0..8 {
                scope.spawn(move || {
                    for bytes in 1..=50 {
                        assert!(memory.grow(job, bytes, || false));
                        assert!(memory.in_use() <= 80);
                        std::thread::yield_now();
                    }
                    memory.release(job);
                });
            }
        });
        assert_eq!(memory.in_use(), 0);
    }
}
