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
        Self {
            severity: Severity::Note,
            place: "puzzle".into(),
            line: None,
            text: text.into(),
            excerpt: None,
        }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::note(text) }
    }

    pub fn error(exit: Exit, text: impl Into<String>) -> Self {
        Self { severity: Severity::Error(exit), ..Self::note(text) }
    }

    pub fn bad_text(error: &ReadError, place: String) -> Self {
        Self::error(Exit::of(&error.failure), &error.failure.message)
            .at(place, error.line)
            .showing(error.excerpt.clone())
    }

    /// What there is to say about an item that is no instance.
    pub fn about_source(item: &Item, place: String) -> Option<Self> {
        match item {
            Item::Fault(error) => Some(Self::bad_text(error, place)),
            Item::Notice(notice) => {
                Some(Self { severity: Severity::Note, ..Self::bad_text(notice, place) })
            }
            _ => None,
        }
    }

    pub fn is_error(&self) -> bool {
        matches!(self.severity, Severity::Error(_))
    }

    pub fn at(self, place: String, line: Option<u64>) -> Self {
        Self { place, line, ..self }
    }

    pub fn showing(self, excerpt: Option<String>) -> Self {
        Self { excerpt, ..self }
    }
}
