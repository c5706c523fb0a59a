//! Errors, warnings and notes for standard error, as values.

use crate::exit::Exit;
use puzzled_puzzles::{Item, ReadError};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    Note,
    Warning,
    Error(Exit),
}

#[derive(Clone, Debug)]
#[must_use]
pub struct Message {
    pub severity: Severity,
    /// An input's label, or the command's name.
    pub place: String,
    pub line: Option<u64>,
    pub text: String,
    /// The start of the line at fault.
    pub excerpt: Option<String>,
}

impl Message {
    pub fn note(text: impl Into<String>) -> Self {
        let (place, text) = ("puzzle".into(), text.into());
        Self { severity: Severity::Note, place, line: None, text, excerpt: None }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::note(text) }
    }

    pub fn error(exit: Exit, text: impl Into<String>) -> Self {
        Self { severity: Severity::Error(exit), ..Self::note(text) }
    }

    /// What there is to say about an item that is no instance.
    pub fn about_source(item: Item, place: String) -> Option<Self> {
        let (severity, ReadError { failure, line, excerpt, .. }) = match item {
            Item::Fault(error) => (Severity::Error(Exit::of(&error.failure)), error),
            Item::Notice(notice) => (Severity::Note, notice),
            _ => return None,
        };
        Some(Self { severity, place, line, text: failure.message, excerpt })
    }

    pub fn is_error(&self) -> bool {
        matches!(self.severity, Severity::Error(_))
    }

    pub fn at(self, place: String, line: Option<u64>) -> Self {
        Self { place, line, ..self }
    }
}
