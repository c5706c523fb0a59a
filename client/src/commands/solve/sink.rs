//! Prints pieces in the order of the input, whichever thread finishes first.

use super::answer_file::AnswerFile;
use super::render::Piece;
use crate::exit::{Exit, Fatal, Outcome};
use crate::input::Input;
use crate::report::{self, Progress, Reporter};
use crate::sys::interrupt;
use crate::wording::counted;
use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

/// A thread that is this far ahead of the output waits.
const MOST_EARLY_PIECES: usize = 64;
const MOST_EARLY_BYTES: usize = 8 << 20;

pub struct Sink<'a> {
    state: Mutex<State<'a>>,
    has_room: Condvar,
}

struct State<'a> {
    reporter: &'a Reporter,
    turn: u64,
    early: BTreeMap<u64, Outcome<Piece<'a>>>,
    waiting_threads: usize,
    printed: usize,
    inputs: &'a [Input],
    bytes_read: Arc<AtomicU64>,
    progress: Progress,
    answer_file: Option<AnswerFile>,
}

/// Says how far a run got, if it ends because the daemon is gone.
pub fn with_progress(fatal: Fatal, printed: usize) -> Fatal {
    match fatal {
        Fatal::Error(Exit::Unavailable, cause) => Fatal::Error(
            Exit::Unavailable,
            format!("{cause}; stopped after {}", counted(printed, "result")),
        ),
        other => other,
    }
}

impl<'a> Sink<'a> {
    pub fn new(
        reporter: &'a Reporter,
        inputs: &'a [Input],
        bytes_read: Arc<AtomicU64>,
        answer_file: Option<AnswerFile>,
    ) -> Self {
        let state = State {
            reporter,
            turn: 0,
            early: BTreeMap::new(),
            waiting_threads: 0,
            printed: 0,
            inputs,
            bytes_read,
            progress: Progress::default(),
            answer_file,
        };
        Self { state: state.into(), has_room: Condvar::new() }
    }

    /// Ends the process if the piece, when its turn comes, is a fatal error or cannot be printed.
    pub fn deliver(&self, turn: u64, piece: Outcome<Piece<'a>>) {
        let mut state = self.state.lock().unwrap_or_else(PoisonError::into_inner);
        while turn != state.turn && state.is_full() {
            state.waiting_threads += 1;
            state = self.has_room.wait(state).unwrap_or_else(PoisonError::into_inner);
            state.waiting_threads -= 1;
        }
        state.early.insert(turn, piece);
        while let turn = state.turn
            && let Some(piece) = state.early.remove(&turn)
        {
            if let Err(fatal) = piece.and_then(|piece| state.print(piece)) {
                state.progress = Progress::default();
                std::process::exit(
                    state.reporter.finish(Err(with_progress(fatal, state.printed))).into(),
                );
            }
            state.turn += 1;
        }
        if state.waiting_threads > 0 {
            self.has_room.notify_all();
        }
    }
}

impl State<'_> {
    fn is_full(&self) -> bool {
        self.early.len() >= MOST_EARLY_PIECES
            || self.early.values().flatten().map(|piece| piece.out.len()).sum::<usize>()
                >= MOST_EARLY_BYTES
    }

    fn print(&mut self, mut piece: Piece) -> Outcome {
        if let Some(file) = &mut self.answer_file {
            let unsaved = file.add(&piece);
            piece.messages.extend(unsaved);
        }
        let is_in_the_way =
            !piece.messages.is_empty() || (self.progress.is_shown() && io::stdout().is_terminal());
        let print = || {
            report::print(&piece.out)?;
            piece.messages.into_iter().for_each(|message| self.reporter.say(message));
            interrupt::check()
        };
        if is_in_the_way { self.progress.aside(print) } else { print() }?;
        self.printed += piece.instances;
        // A job that is over after one piece, or that someone is typing, gets no bar.
        let is_typed = || piece.input.path.is_none() && io::stdin().is_terminal();
        if self.turn == 0
            && !(piece.is_last && self.inputs.len() == 1)
            && Progress::is_possible()
            && !is_typed()
        {
            let size = |input: &Input| {
                input
                    .path
                    .as_ref()?
                    .metadata()
                    .ok()
                    .filter(|file| file.is_file())
                    .map(|file| file.len())
            };
            self.progress = Progress::start(self.inputs.iter().map(size).sum());
        }
        self.progress
            .show(self.bytes_read.load(Ordering::Relaxed), || counted(self.printed, "instance"));
        Ok(())
    }
}
