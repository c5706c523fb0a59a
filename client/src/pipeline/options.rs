//! How inputs are read.

use puzzled_puzzles::Judge;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

/// Which stored answers to find.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stored {
    None,
    Files,
    /// An answer file or, with none, notes beside the boards.
    FilesOrNotes,
}

pub(super) struct ReadOptions {
    /// `None` finds each input's own.
    pub(super) judge: Option<Judge>,
    pub(super) stored: Stored,
    pub(super) is_strict: bool,
    /// Whether an input of another puzzle gets one message, in place of its errors.
    pub(super) spots_other_puzzles: bool,
    /// About how much text is read at a time.
    pub(super) batch_bytes: usize,
    pub(super) threads: usize,
    pub(super) progress: Option<Arc<AtomicU64>>,
}
