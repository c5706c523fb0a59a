//! Errors, warnings and notes for standard error.

use super::{Colour, paint, printable};
use crate::exit::Exit;
use crate::input::Input;
use puzzled_puzzles::{Item, ReadError};
use std::io::{self, Write};

#[must_use]
pub struct Message {
    /// Set for an error.
    exit: Option<Exit>,
    kind: &'static str,
    place: String,
    line: Option<u64>,
    text: String,
    excerpt: Option<String>,
}

impl Message {
    pub fn note(text: impl Into<String>) -> Self {
        Self {
            exit: None,
            kind: "note",
            place: "puzzle".into(),
            line: None,
            text: text.into(),
            excerpt: None,
        }
    }

    pub fn warning(text: impl Into<String>) -> Self {
        Self { kind: "warning", ..Self::note(text) }
    }

    pub fn error(exit: Exit, text: impl Into<String>) -> Self {
        Self { exit: Some(exit), kind: "error", ..Self::note(text) }
    }

    pub fn bad_text(error: &ReadError, input: &Input) -> Self {
        Self::error(Exit::Bad, &error.failure.message)
            .at(input, error.line)
            .showing(error.excerpt.clone())
    }

    /// What there is to say about an item that is no instance.
    pub fn about_source(item: &Item, input: &Input) -> Option<Self> {
        match item {
            Item::Fault(error) => Some(Self::bad_text(error, input)),
            Item::Notice(notice) => {
                Some(Self { exit: None, kind: "note", ..Self::bad_text(notice, input) })
            }
            _ => None,
        }
    }

    pub fn at(self, input: &Input, line: Option<u64>) -> Self {
        Self { place: input.label(), line, ..self }
    }

    pub fn showing(self, excerpt: Option<String>) -> Self {
        Self { excerpt, ..self }
    }

    /// Prints the message and raises its exit code.
    pub fn print(self) {
        self.exit.into_iter().for_each(Exit::raise);
        let kind = paint(
            self.kind,
            if self.exit.is_some() { Colour::Red } else { Colour::Yellow },
            &io::stderr(),
        );
        let line = self.line.map_or(String::new(), |line| format!(":{line}"));
        let mut text = format!("{}{line}: {kind}: {}\n", self.place, printable(&self.text));
        if let Some((line, excerpt)) = self.line.zip(self.excerpt) {
            text += &format!("  line {line} | {}\n", printable(&excerpt));
        }
        // With standard error gone there is nobody left to tell.
        _ = io::stderr().write_all(text.as_bytes());
    }
}
