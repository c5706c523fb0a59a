//! The pipeline's settings.

use super::backend::{Backend, Watcher};
use crate::input::judge::Named;
use puzzled_puzzles::Detail;
use std::sync::Arc;

const PART_BYTES: usize = 256 << 10;
/// A call costs more than taking a task, so a daemon is sent more at a time.
const REMOTE_PART_BYTES: usize = 1 << 20;

/// What the cases are for, which says what becomes of their stored answers.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// They are not looked at.
    Solve,
    /// Answer files are graded as a judge would, to see whether they may be replaced.
    Write,
    /// All are graded, and no file that looks like a case may be left out.
    Check { as_judge: bool },
    /// The same, but a JSON record need not have an answer.
    Test,
}

impl Purpose {
    pub(super) fn is_grading(self) -> bool {
        matches!(self, Self::Check { .. } | Self::Test)
    }
}

#[derive(Clone)]
pub struct Pipeline {
    pub backend: Arc<Backend>,
    pub named: Named,
    pub purpose: Purpose,
    /// The least that each result holds.
    pub detail: Detail,
    /// Threads, or calls in flight to a daemon.
    pub threads: usize,
    pub is_strict: bool,
    /// Whether each text is a document, whatever its name.
    pub reads_documents: bool,
    /// About how much text a part has.
    pub part_bytes: usize,
    pub watcher: Option<Watcher>,
}

impl Pipeline {
    /// A pipeline on one thread or, with a daemon, with enough calls in flight to keep it busy.
    pub fn new(backend: Backend, named: impl Into<Named>, detail: Detail) -> Self {
        Self {
            threads: backend.calls_in_flight().unwrap_or(1),
            part_bytes: if backend.is_remote() { REMOTE_PART_BYTES } else { PART_BYTES },
            backend: Arc::new(backend),
            named: named.into(),
            purpose: Purpose::Solve,
            detail,
            is_strict: false,
            reads_documents: false,
            watcher: None,
        }
    }

    /// Also grades each case's stored answer, leniently.
    pub fn with_stored_answers(self) -> Self {
        Self { purpose: Purpose::Test, ..self }
    }
}
