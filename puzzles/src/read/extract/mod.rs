//! The stage before reading: takes boards out of the comments, strings and arrays of a document,
//! and keeps every line's number.
//!
//! A text is a document if quotes, an open block comment or code come before its first bare line of
//! data. Any other text is a data file and passes untouched, so a clean file pays for one line,
//! and a board that someone has commented out there stays a comment.

mod arrays;
mod comments;
mod constructors;
mod lists;
mod passage;
mod strings;

pub(super) use arrays::first_array_literal;

use crate::base::text::lines::{End, Line};
use crate::registry::judge::Judge;
use crate::spec::parse::{Class, Parse};
use crate::spec::puzzle::Puzzle;

/// A document is extracted in pieces of up to this size.
const LARGEST_PIECE: usize = 8 << 20;
/// This much of a line shows whether it is data.
const LINE_SAMPLE: usize = 64;

pub(super) struct Extractor {
    judge: Judge,
    kind: Kind,
    /// How much of the text that is held back has been looked at to find its kind.
    examined: usize,
    has_changed_text: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Unknown,
    Data,
    Document,
}

impl Extractor {
    pub(super) fn new(judge: Judge) -> Self {
        Self { judge, kind: Kind::Unknown, examined: 0, has_changed_text: false }
    }

    pub(super) fn turn_off(&mut self) {
        self.kind = Kind::Data;
    }

    /// Whether no text has been changed, and none will be.
    pub(super) fn is_unused(&self) -> bool {
        self.kind == Kind::Data && !self.has_changed_text
    }

    /// How much of `text` is ready for the reader, and what replaces it if anything does. The rest
    /// must be offered again, with whatever follows it.
    pub(super) fn process(&mut self, text: &[u8], end: End) -> Option<(usize, Option<Vec<u8>>)> {
        with_puzzle!(self.judge.kind, P => self.process_as::<P>(text, end))
    }

    fn process_as<P: Puzzle>(&mut self, text: &[u8], end: End) -> Option<(usize, Option<Vec<u8>>)> {
        if text.is_empty() {
            return None;
        }
        let layout = self.judge.layout::<P>();
        let piece = &text[..text.len().min(LARGEST_PIECE)];
        while self.kind == Kind::Unknown
            && let Some(unseen) = piece.get(self.examined..)
            && let Some(length) = memchr::memchr2(b'\n', b'\r', unseen)
        {
            self.kind = kind_shown_by::<P>(layout, &unseen[..length]);
            self.examined += length + 1;
        }
        if self.kind == Kind::Data {
            return Some((text.len(), None));
        }
        if end == End::Open && piece.len() < LARGEST_PIECE {
            return None;
        }
        let Some(last_newline) = memchr::memrchr2(b'\n', b'\r', piece) else {
            // No document has so long a line.
            return (piece.len() == LARGEST_PIECE).then(|| {
                self.turn_off();
                (text.len(), None)
            });
        };
        let lines = &piece[..=last_newline];
        self.examined = 0;
        if lines.trim_ascii().is_empty() {
            return Some((lines.len(), None));
        }
        let uncommented = comments::extract::<P>(layout, lines);
        let extracted = if P::is_array(layout) {
            arrays::extract::<P>(layout, &constructors::to_braces(&uncommented))
        } else {
            strings::extract::<P>(layout, &lists::hide::<P>(layout, &uncommented))
        };
        self.has_changed_text |= extracted != lines;
        Some((lines.len(), Some(extracted)))
    }
}

fn kind_shown_by<P: Parse>(layout: P::Layout, line: &[u8]) -> Kind {
    let line = line.trim_ascii();
    // A data file may start with comments too, whatever they say.
    if line.is_empty() || comments::is_comment(line) {
        return Kind::Unknown;
    }
    let is_data = if P::is_array(layout) {
        line.starts_with(b"[[")
    } else {
        let sample = Line::of(&line[..line.len().min(LINE_SAMPLE)]);
        sample.fields().next().is_some() && P::classify(layout, sample) == Class::Data
    };
    let holds = |mark: &str| memchr::memmem::find(line, mark.as_bytes()).is_some();
    if is_data {
        Kind::Data
    } else if line.ends_with(b";")
        || lists::opens_list(line)
        || ["`", "'''", "\"\"\"", "<pre"].into_iter().any(holds)
        || (holds("/*") && !holds("*/"))
        || strings::data_start::<P>(layout, line).is_some()
        || strings::after_title(line).is_some()
    {
        Kind::Document
    } else {
        Kind::Unknown
    }
}
