//! Gives back the threads' outputs in the order of their tasks, whichever finishes first.

use parking_lot::{Condvar, Mutex};
use std::collections::BTreeMap;

pub(super) struct Ordered<T> {
    state: Mutex<State<T>>,
    /// With this many outputs waiting, no task is to be taken.
    capacity: usize,
    has_room: Condvar,
    has_next: Condvar,
}

struct State<T> {
    outputs: BTreeMap<u64, T>,
    next: u64,
    /// The number after the last that is wanted.
    end: u64,
}

impl<T> Ordered<T> {
    pub(super) fn new(capacity: usize) -> Self {
        let state = State { outputs: BTreeMap::new(), next: 0, end: u64::MAX }.into();
        Self { state, capacity, has_room: Condvar::new(), has_next: Condvar::new() }
    }

    pub(super) fn put(&self, number: u64, output: T) {
        let mut state = self.state.lock();
        state.outputs.insert(number, output);
        if number == state.next {
            self.has_next.notify_one();
        }
    }

    /// Whether the next output has not come, and there is room for later ones.
    pub(super) fn is_starved(&self) -> bool {
        let state = self.state.lock();
        state.outputs.len() < self.capacity && !state.outputs.contains_key(&state.next)
    }

    /// False if no more outputs are wanted.
    pub(super) fn wait_for_room(&self) -> bool {
        let mut state = self.state.lock();
        let is_full =
            |state: &mut State<T>| state.outputs.len() >= self.capacity && state.next < state.end;
        self.has_room.wait_while(&mut state, is_full);
        state.next < state.end
    }

    /// Waits for the next output, unless the last has been taken.
    pub(super) fn take(&self) -> Option<T> {
        let mut state = self.state.lock();
        let is_due = |state: &mut State<T>| {
            state.next < state.end && !state.outputs.contains_key(&state.next)
        };
        self.has_next.wait_while(&mut state, is_due);
        state.next += 1;
        self.has_room.notify_one();
        state.outputs.pop_first().map(|(_, output)| output)
    }

    /// Says that no output numbered `end` or higher is wanted.
    pub(super) fn end_at(&self, end: u64) {
        let mut state = self.state.lock();
        state.end = state.end.min(end);
        self.has_next.notify_one();
        self.has_room.notify_all();
    }
}
