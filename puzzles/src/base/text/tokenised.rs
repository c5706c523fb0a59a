//! Whole lines of a text beside their tokens.

use super::encoding::{MINUS_SIGNS, decode};
use super::lines::{count, end_of_first_lines, start_of_last_lines};
use crate::base::failure::{Failure, FailureCode};
use crate::base::vector::tokens::{BLOCK, LINE_END, ODD, TokenList, UNNUMBERED};
use crate::base::vector::{Kernels, Vector};
use encoding_rs::Encoding;
use memchr::{memchr, memchr_iter, memrchr};
use std::cell::Cell;

/// How many tokens may be read past the last real one. They are all [`ODD`].
pub(crate) const PADDING: usize = 2 * BLOCK;

/// What comes after the text at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum End {
    /// More is on its way.
    Open,
    /// More may come, but the source has paused.
    Paused,
    Closed,
}

/// The start of a line in a [`Text`].
#[derive(Clone, Copy, Debug)]
pub(crate) struct Place {
    /// Among the bytes, and among the tokens.
    pub(crate) offset: usize,
    pub(crate) position: usize,
    pub(crate) line: u64,
}

impl Default for Place {
    fn default() -> Self {
        Self { offset: 0, position: 0, line: 1 }
    }
}

/// The tokens of a text that grows at its end and is consumed from its start.
#[derive(Debug, Default)]
pub(crate) struct Tokens {
    list: TokenList,
    /// Where reading goes on. The lines before it are kept only to look back at.
    pub(crate) start: Place,
    /// Each line so far whose end is not one of the file's own.
    pub(crate) unnumbered: Vec<u64>,
}

impl Tokens {
    /// Takes the memory for `bytes` more of text, if the system has it.
    fn try_reserve(&mut self, bytes: usize) -> Result<(), Failure> {
        self.list.store.grow(self.list.count + bytes + PADDING).ok_or_else(out_of_memory)
    }

    /// Adds whole lines. Returns false, and adds nothing, if they may need [`respell`] or more memory.
    pub(crate) fn add_plain(&mut self, kernels: Kernels, lines: &[u8]) -> bool {
        self.tokenise(kernels, lines, false)
    }

    /// Adds whole lines of any kind, if there is memory for them.
    pub(crate) fn add(&mut self, kernels: Kernels, lines: &[u8]) -> Result<(), Failure> {
        if memchr(UNNUMBERED, lines).is_some() {
            let pending = &self.list.store[self.start.position..self.list.count];
            let first = self.start.line + count(LINE_END, pending);
            let ends = memchr_iter(b'\n', lines).zip(first..);
            let marked = ends.filter(|&(end, _)| lines[..end].ends_with(&[UNNUMBERED]));
            self.unnumbered.extend(marked.map(|(_, line)| line));
        }
        self.tokenise(kernels, lines, true).then_some(()).ok_or_else(out_of_memory)
    }

    /// Adds all of `lines` or nothing, and tells which.
    fn tokenise(&mut self, kernels: Kernels, lines: &[u8], may_be_unusual: bool) -> bool {
        if self.try_reserve(lines.len()).is_err() {
            return false;
        }
        let list = &mut self.list;
        let (count, wide) = (list.count, list.wide.len());
        (list.is_unusual, list.lacks_memory) = (false, false);
        with_vector!(kernels, vector => vector.tokenise(lines, list));
        let is_added = !list.lacks_memory && (may_be_unusual || !list.is_unusual);
        if !is_added {
            list.count = count;
            list.wide.truncate(wide);
        }
        is_added
    }

    /// Drops the tokens before `kept`, and goes on at `next`.
    pub(crate) fn consume(&mut self, kept: Place, next: Place) {
        let TokenList { store, count, wide, .. } = &mut self.list;
        let Place { offset, position, .. } = kept;
        if position > 0 {
            store.copy_within(position..*count, 0);
            *count -= position;
            wide.retain_mut(|(at, _)| at.checked_sub(position).map(|new| *at = new).is_some());
        }
        self.start =
            Place { offset: next.offset - offset, position: next.position - position, ..next };
    }

    pub(crate) fn clear(&mut self) {
        (self.list.count, self.start) = (0, Place::default());
        self.list.wide.clear();
        self.unnumbered.clear();
    }

    /// The tokens beside `bytes`, the lines that they were made of.
    pub(crate) fn text<'a>(&'a mut self, bytes: &'a [u8], end: End) -> Text<'a> {
        self.try_reserve(0).expect("there is memory for the padding");
        self.list.store[self.list.count..][..PADDING].fill(ODD);
        Text {
            bytes,
            tokens: &self.list.store[..self.list.count + PADDING],
            wide: &self.list.wide,
            start: self.start,
            unnumbered: &self.unnumbered,
            end,
            is_starved: Cell::new(false),
            last_found: Cell::new((self.start.line, self.start.offset)),
        }
    }
}

/// Rewrites whole lines in ASCII where that makes them rows: no-break spaces, typographic minus
/// signs, byte-order marks and line ends of CR. No byte moves to another line.
pub(crate) fn respell(lines: &mut [u8]) {
    // Ctrl-Z ends old DOS files.
    let is_space = |byte: u8| (byte == 0x0B) | (byte == 0x0C) | (byte == 0x1A);
    lines.iter_mut().for_each(|byte| *byte = if is_space(*byte) { b' ' } else { *byte });
    let mut end = lines.len();
    while let Some(last) = memrchr(b'\r', &lines[..end]) {
        let meaning = if lines.get(last + 1) == Some(&b'\n') { b' ' } else { b'\n' };
        let run = lines[..=last].iter_mut().rev().take_while(|byte| **byte == b'\r');
        run.for_each(|byte| *byte = meaning);
        end = last;
    }
    let ascii = |character: char| match character {
        _ if MINUS_SIGNS.contains(&character) => Some(b'-'),
        _ if character.is_ascii() => Some(character as u8),
        '０'..='９' => Some(b'0' + (u32::from(character) - u32::from('０')) as u8),
        '\u{200B}' | '\u{FEFF}' => Some(b' '),
        _ => character.is_whitespace().then_some(b' '),
    };
    let mut end = 0;
    while let foreign = end + Encoding::ascii_valid_up_to(&lines[end..])
        && foreign < lines.len()
    {
        let start = memrchr(b'\n', &lines[..foreign]).map_or(0, |above| above + 1);
        end = memchr(b'\n', &lines[foreign..]).map_or(lines.len(), |length| foreign + length);
        let line = &mut lines[start..end];
        if let Some(plain) = decode(line).chars().map(ascii).collect::<Option<Vec<u8>>>() {
            let indent = line.len() - plain.len();
            line[..indent].fill(b' ');
            line[indent..].copy_from_slice(&plain);
        }
    }
}

/// Whole lines and their tokens.
pub(crate) struct Text<'a> {
    pub(crate) bytes: &'a [u8],
    /// The tokens, and then the padding.
    pub(crate) tokens: &'a [u8],
    pub(super) wide: &'a [(usize, i64)],
    pub(crate) start: Place,
    pub(crate) unnumbered: &'a [u64],
    pub(crate) end: End,
    /// Set by any look past the end of a text that may go on. What was concluded is then void.
    pub(crate) is_starved: Cell<bool>,
    /// A line and its offset, from which the search for the next one starts.
    pub(crate) last_found: Cell<(u64, usize)>,
}

impl<'a> Text<'a> {
    #[inline(never)]
    pub(crate) fn wide_from(&self, position: usize) -> &'a [(usize, i64)] {
        &self.wide[self.wide.partition_point(|&(at, _)| at < position)..]
    }

    /// The number that `line` has in the user's file.
    #[inline(always)]
    pub(crate) fn file_line(&self, line: u64) -> u64 {
        line - self.unnumbered.partition_point(|&unnumbered| unnumbered < line) as u64
    }

    /// Where `line` starts in the bytes. It takes time for the distance from the last call's line.
    pub(crate) fn offset_of(&self, line: u64) -> usize {
        let (known, mut offset) = self.last_found.get();
        if line < known {
            offset = start_of_last_lines(b'\n', &self.bytes[..offset], known - line);
        } else {
            offset += end_of_first_lines(b'\n', &self.bytes[offset..], line - known);
        }
        self.last_found.set((line, offset));
        offset
    }

    /// The offset of `line`, whose first token is at `position`. It is found from the nearer end.
    pub(super) fn offset_at(&self, position: usize, line: u64) -> usize {
        if position < self.tokens.len() / 2 {
            return self.offset_of(line);
        }
        start_of_last_lines(b'\n', self.bytes, count(LINE_END, &self.tokens[position..]))
    }

    /// The position of the first token of the first line that starts at or after `offset`.
    pub(crate) fn position_at(&self, offset: usize) -> usize {
        let Some(last) = offset.checked_sub(1) else { return 0 };
        if offset < self.bytes.len() / 2 {
            return end_of_first_lines(
                LINE_END,
                self.tokens,
                count(b'\n', &self.bytes[..last]) + 1,
            );
        }
        start_of_last_lines(LINE_END, self.tokens, count(b'\n', &self.bytes[last..]) - 1)
    }
}

pub(crate) fn out_of_memory() -> Failure {
    Failure::new(FailureCode::OutOfMemory, "there is not enough memory to read the instance")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn respelling_touches_only_line_ends_spaces_and_lines_that_become_ascii() {
        let mut text = Vec::from("1\r2\r\r3\r\r\n4\r\x0C\n5\u{A0}\u{2212}1\n답\u{A0}6\r７\x1A\r");
        respell(&mut text);
        assert_eq!(str::from_utf8(&text), Ok("1\n2\n\n3  \n4\n \n   5 -1\n답\u{A0}6\n  7 \n"));
    }
}
