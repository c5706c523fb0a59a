//! The pipeline's settings.

use super::backend::Backend;
use crate::input::judge::Named;
use puzzled_puzzles::{Detail, Reader};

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
    pub backend: Backend,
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
}

impl Pipeline {
    pub(super) fn configure<'a>(&self, reader: Reader<'a>) -> Reader<'a> {
        let reader = reader.with_batch_bytes(self.part_bytes);
        let reader = if self.purpose.is_grading() { reader.with_answer_notes() } else { reader };
        if self.is_strict { reader.strict() } else { reader }
    }
}
