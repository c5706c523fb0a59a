//! Writes the threads' outputs in the order of their tasks, whichever finishes first.

use crate::exit::Outcome;
use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

/// A thread that is this far ahead of the writer waits.
const MOST_EARLY_OUTPUTS: usize = 64;
const MOST_EARLY_BYTES: usize = 8 << 20;

/// A command's last step. It is called in input order, by one thread at a time.
pub trait Writer: Send + 'static {
    /// What one task's results are rendered to.
    type Output: Send + 'static;

    /// About how much memory an output takes while it waits.
    fn bytes(output: &Self::Output) -> usize;

    /// An error ends the run.
    fn write(&mut self, output: Self::Output) -> Outcome;
}

/// There is no writing thread, which would have to be woken for each output. Whoever brings the
/// next output writes it, and all that are ready after it, while the others work on.
pub(super) struct OrderedWriter<W: Writer> {
    state: Mutex<State<W>>,
    has_room: Condvar,
    has_ended: Condvar,
}

struct State<W: Writer> {
    /// `None` while a thread is writing.
    writer: Option<W>,
    next_turn: u64,
    early: BTreeMap<u64, Outcome<W::Output>>,
    early_bytes: usize,
    waiting_threads: usize,
    end: Option<Outcome>,
}

impl<W: Writer> OrderedWriter<W> {
    pub(super) fn new(writer: W) -> Self {
        let state = State {
            writer: Some(writer),
            next_turn: 0,
            early: BTreeMap::new(),
            early_bytes: 0,
            waiting_threads: 0,
            end: None,
        };
        Self { state: state.into(), has_room: Condvar::new(), has_ended: Condvar::new() }
    }

    fn lock(&self) -> MutexGuard<'_, State<W>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the output of the task numbered `turn`. An error ends the run when its turn comes.
    /// Returns whether the run goes on.
    pub(super) fn deliver(&self, turn: u64, output: Outcome<W::Output>) -> bool {
        let mut state = self.lock();
        while state.end.is_none()
            && turn != state.next_turn
            && (state.early.len() >= MOST_EARLY_OUTPUTS || state.early_bytes >= MOST_EARLY_BYTES)
        {
            state.waiting_threads += 1;
            state = self.has_room.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.waiting_threads -= 1;
        }
        state.early_bytes += output.as_ref().map_or(0, W::bytes);
        state.early.insert(turn, output);
        while state.end.is_none()
            && state.early.contains_key(&state.next_turn)
            && let Some(mut writer) = state.writer.take()
            && let Some((_, output)) = state.early.pop_first()
        {
            state.early_bytes -= output.as_ref().map_or(0, W::bytes);
            drop(state);
            let outcome = output.and_then(|output| writer.write(output));
            state = self.lock();
            state.writer = Some(writer);
            state.next_turn += 1;
            if outcome.is_err() {
                state.end.get_or_insert(outcome);
            }
            if state.end.is_some() {
                self.has_ended.notify_all();
            }
            if state.waiting_threads > 0 {
                self.has_room.notify_all();
            }
        }
        state.end.is_none()
    }

    /// Ends the run, unless it has ended.
    pub(super) fn end(&self, outcome: Outcome) {
        self.lock().end.get_or_insert(outcome);
        self.has_ended.notify_all();
        self.has_room.notify_all();
    }

    /// Waits for the end, and gives the writer back with how the run ended.
    pub(super) fn wait(&self) -> (W, Outcome) {
        let mut state = self.lock();
        loop {
            if let Some(outcome) = state.end.clone()
                && let Some(writer) = state.writer.take()
            {
                return (writer, outcome);
            }
            state = self.has_ended.wait(state).unwrap_or_else(PoisonError::into_inner);
        }
    }
}
