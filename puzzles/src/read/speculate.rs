//! Guesses where a board starts in the middle of a file, and parses on from there.

use crate::base::text::clean::{HEADER_BYTES, Run};
use crate::base::text::lines::{End, Lines, NeedMore};
use crate::base::vector::Kernels;
use crate::base::vector::tokens::start_of_last_lines;
use crate::registry::batch::Batch;
use crate::registry::instance::Listed;
use crate::registry::judge::Judge;
use crate::spec::parse::{Confidence, Parsed, read_fast};
use std::io::{self, Read};
use std::ops::Range;

/// A guess needs this much text after it that the fast parser finds no fault with.
pub(super) const GUESS_SPAN: usize = 1 << 10;
/// After so many short lines that start no board, the text is taken to be unfit for guessing.
const MOST_GUESSES: usize = 256;

/// A file that several threads can read at once.
pub trait ReadAt: Send + Sync {
    /// Reads into `buffer` from `offset`, and returns the number of bytes read: 0 at the end.
    ///
    /// # Errors
    ///
    /// As for [`Read::read`].
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize>;
}

impl ReadAt for Vec<u8> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let start = usize::try_from(offset).ok();
        start.and_then(|start| self.get(start..)).unwrap_or_default().read(buffer)
    }
}

/// Memory that a thread keeps from one [`Part`](super::Part) to the next.
#[derive(Debug, Default)]
pub struct PartBuffer {
    text: Vec<u8>,
    tokens: Vec<u8>,
    expected_boards: usize,
}

/// Boards between two guesses, with lines counted from 0.
pub(super) struct Speculation {
    pub(super) bytes: Range<u64>,
    pub(super) lines: u64,
    pub(super) batch: Batch,
}

/// The bytes of a file from `base` on, read as far as they are needed.
pub(super) struct PartText<'a> {
    pub(super) judge: Judge,
    pub(super) kernels: Kernels,
    pub(super) file: &'a dyn ReadAt,
    pub(super) buffer: &'a mut PartBuffer,
    pub(super) base: u64,
    pub(super) filled: usize,
}

impl PartText<'_> {
    /// Tells whether there are that many bytes. An error is left for the reader to meet again.
    pub(super) fn extend_to(&mut self, length: usize) -> bool {
        if self.buffer.text.len() < length {
            // Spare room for the text up to the next guess saves copying it all again.
            self.buffer.text.resize(length + length / 4, 0);
        }
        while self.filled < length {
            let free = &mut self.buffer.text[self.filled..length];
            match self.file.read_at(free, self.base + self.filled as u64) {
                Ok(0) | Err(_) => return false,
                Ok(count) => self.filled += count,
            }
        }
        true
    }

    /// The first place within `margin` after `cut` where clean boards seem to start. The two parts
    /// that share a cut see the same bytes, and so make the same guess.
    pub(super) fn guess<P: Listed>(&mut self, cut: usize, margin: usize) -> Option<usize> {
        let mut start = self.next_line(cut, cut + margin)?;
        let mut follows_text = false;
        let mut guesses = 0;
        while guesses < MOST_GUESSES {
            let end = self.next_line(start, cut + margin)?;
            // Blank lines belong to the board below them, and a header is a short line.
            if follows_text && end - start < HEADER_BYTES / 4 {
                guesses += 1;
                if self.extend_to(start + GUESS_SPAN) && self.starts_clean_boards::<P>(start) {
                    return Some(start);
                }
            }
            follows_text = !self.buffer.text[start..end].trim_ascii().is_empty();
            start = end;
        }
        None
    }

    fn starts_clean_boards<P: Listed>(&mut self, start: usize) -> bool {
        let span = start..start + GUESS_SPAN;
        // Most short lines are plainly rows, which is quicker to see than to parse.
        let mut lines = Lines::new(&self.buffer.text[span.clone()], 1, End::Open);
        let Ok(Some(first)) = lines.look() else { return false };
        let is_row = match P::header(self.judge.layout::<P>(), first, lines) {
            Ok(promise) => promise.is_none_or(|promise| promise.confidence < Confidence::Usual),
            Err(NeedMore) => false,
        };
        !is_row && self.run::<P>(span, 0).1.wanted.is_some()
    }

    /// The start of the line after the one at `from`, if it is not after `limit`.
    fn next_line(&mut self, from: usize, limit: usize) -> Option<usize> {
        let mut searched = from;
        loop {
            let text = self.buffer.text.get(searched..self.filled.min(limit))?;
            if let Some(at) = memchr::memchr(b'\n', text) {
                return Some(searched + at + 1);
            }
            searched += text.len();
            self.extend_to(self.filled + 8 * GUESS_SPAN);
            if searched == limit || searched == self.filled {
                return None;
            }
        }
    }

    /// Parses from `start` to the next part's guess or, if there is none, as far as it can.
    pub(super) fn parse<P: Listed>(
        &mut self,
        start: usize,
        end: Option<usize>,
    ) -> Option<Speculation> {
        let stop = end.unwrap_or(self.filled).max(start);
        let (mut found, run) = self.run::<P>(start..stop, self.buffer.expected_boards);
        let mut used = run.used;
        // A board is sure to end where its header says only if another follows it.
        if Some(start + used) != end && !found.boards.is_empty() {
            used = start_of_last_lines(&self.buffer.text[start..start + used], found.pop());
        }
        if found.boards.is_empty() {
            return None;
        }
        self.buffer.expected_boards = found.boards.len() * 9 / 8;
        let first = self.base + start as u64;
        let batch = Batch { lines: found.lines, ..Batch::of(self.judge, found.boards) };
        Some(Speculation { bytes: first..first + used as u64, lines: found.next_line, batch })
    }

    fn run<P: Listed>(&mut self, range: Range<usize>, capacity: usize) -> (Parsed<P>, Run) {
        let PartBuffer { text, tokens, .. } = self.buffer;
        let layout = self.judge.layout::<P>();
        let mut found = Parsed::with_capacity(capacity, 0);
        let run = read_fast(self.kernels, layout, &text[range], tokens, &mut found);
        (found, run)
    }
}
