//! The part of a source that is in memory: whole lines, and their tokens.

use crate::base::buffer::Buffer;
use crate::base::failure::{Failure, FailureCode};
use crate::base::text::tokenised::{End, Place, Text, Tokens, out_of_memory, respell};
use crate::base::vector::Kernels;
use memchr::{memchr, memchr2, memrchr2};
use std::io::{ErrorKind, Read};

/// The longest line: room for the largest monkey board on one.
const LONGEST_LINE: usize = 48 << 20;
const LARGEST_INSTANCE: usize = 256 << 20;
const FIRST_BUFFER: usize = 2 << 10;
/// Lines are tokenised this many bytes at a time, since each byte needs room for a token.
const STRIDE: usize = 64 << 10;

/// Memory that a thread keeps from one [`Part`](super::Part) to the next.
#[derive(Debug, Default)]
pub struct PartBuffer {
    bytes: Buffer<u8>,
    tokens: Tokens,
}

pub(super) struct Window<'a> {
    source: Box<dyn Read + Send + 'a>,
    pub(super) buffer: PartBuffer,
    /// The bytes that have been read, and those among them that are whole lines with tokens.
    pub(super) filled: usize,
    tokenised: usize,
    /// Where in the source the buffer starts.
    pub(super) offset: u64,
    pub(super) end: End,
    /// Why nothing after the tokenised lines can be read.
    pub(super) failure: Option<Failure>,
    /// Whether to leave unusual spaces and line ends as they are.
    pub(super) is_verbatim: bool,
    pub(super) lacks_last_newline: bool,
}

impl<'a> Window<'a> {
    pub(super) fn new(source: impl Read + Send + 'a) -> Self {
        Self {
            source: Box::new(source),
            buffer: PartBuffer::default(),
            filled: 0,
            tokenised: 0,
            offset: 0,
            end: End::Open,
            failure: None,
            is_verbatim: false,
            lacks_last_newline: false,
        }
    }

    /// A window on `source`, which starts at `offset`, in the memory of `buffer`.
    pub(super) fn at(source: impl Read + Send + 'a, offset: u64, mut buffer: PartBuffer) -> Self {
        buffer.tokens.clear();
        Self { buffer, offset, ..Self::new(source) }
    }

    /// Where in the source reading goes on.
    pub(super) fn start(&self) -> u64 {
        self.offset + self.buffer.tokens.start.offset as u64
    }

    /// Goes on from where `ahead` has come to, and leaves it this window's memory. `ahead` began reading
    /// where this one stands, and counted its lines from 1.
    pub(super) fn jump(&mut self, ahead: &mut Self) {
        let (own, other) = (&mut self.buffer.tokens, &mut ahead.buffer.tokens);
        other.start.line += own.start.line - 1;
        other.unnumbered = std::mem::take(&mut own.unnumbered);
        other.unnumbered.retain(|&line| line < own.start.line);
        std::mem::swap(self, ahead);
    }

    pub(super) fn text(&mut self) -> Text<'_> {
        self.buffer.tokens.text(&self.buffer.bytes[..self.tokenised], self.end)
    }

    /// Drops what lies before `kept`, and goes on at `next`.
    pub(super) fn consume(&mut self, kept @ Place { offset, .. }: Place, next: Place) {
        self.buffer.tokens.consume(kept, next);
        if offset > 0 {
            self.buffer.bytes.copy_within(offset..self.filled, 0);
            self.filled -= offset;
            self.tokenised -= offset;
            self.offset += offset as u64;
        }
    }

    /// Reads `wanted` more bytes, or as many as come before a pause, and tokenises the whole lines.
    pub(super) fn fill(&mut self, kernels: Kernels, wanted: usize) {
        if self.end != End::Closed && self.failure.is_none() {
            let read = self.read(wanted);
            self.failure = self.tokenise(kernels).and(read).err();
        }
        if self.failure.is_some() {
            self.end = End::Open;
        }
    }

    fn read(&mut self, wanted: usize) -> Result<(), Failure> {
        let too_large = |what: &str, limit: usize| {
            let cause = format!("{what} is longer than {} MiB", limit >> 20);
            Err(Failure::new(FailureCode::TooLarge, cause))
        };
        if self.filled - self.tokenised > LONGEST_LINE {
            return too_large("a line", LONGEST_LINE);
        } else if self.filled > LARGEST_INSTANCE {
            return too_large("the instance", LARGEST_INSTANCE);
        }
        let (bytes, target) = (&mut self.buffer.bytes, self.filled + wanted);
        self.end = End::Open;
        while self.filled < target && self.end == End::Open {
            if bytes.len() <= self.filled {
                let length = (8 * self.filled).max(FIRST_BUFFER).min(target);
                bytes.grow(length).ok_or_else(out_of_memory)?;
            }
            let end = target.min(bytes.len());
            match self.source.read(&mut bytes[self.filled..end]) {
                Ok(0) => self.end = End::Closed,
                Ok(count) => self.filled += count,
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => self.end = End::Paused,
                Err(error) => return Err(Failure::invalid(format!("cannot read: {error}"))),
            }
        }
        if self.end == End::Closed && bytes[..self.filled].last().is_some_and(|&last| last != b'\n')
        {
            // The read that found the end had room for at least one byte.
            bytes[self.filled] = b'\n';
            self.filled += 1;
            self.lacks_last_newline = true;
        }
        Ok(())
    }

    fn tokenise(&mut self, kernels: Kernels) -> Result<(), Failure> {
        let PartBuffer { bytes, tokens } = &mut self.buffer;
        loop {
            let rest = &mut bytes[self.tokenised..self.filled];
            let length = whole_lines(rest, self.is_verbatim);
            // What has no whole line is searched too, or endless binary data would fill the window.
            let lines = if length == 0 { rest } else { &mut rest[..length] };
            if length > 0 && tokens.add_plain(kernels, lines) {
                self.tokenised += length;
                continue;
            }
            let nul = memchr(0, lines);
            let length = nul.map_or(length, |nul| whole_lines(&lines[..=nul], self.is_verbatim));
            if !self.is_verbatim {
                respell(&mut lines[..length]);
            }
            tokens.add(kernels, &lines[..length])?;
            self.tokenised += length;
            match (length, nul) {
                (0, Some(_)) => {
                    return Err(Failure::invalid(
                        "this is binary data, or UTF-16 with no byte-order mark: it holds a NUL byte",
                    ));
                }
                (0, None) => return Ok(()),
                _ => {}
            }
        }
    }
}

/// The length of about [`STRIDE`] bytes of whole lines at the start of `bytes`, or 0 if it has none.
fn whole_lines(bytes: &[u8], is_lf_only: bool) -> usize {
    let other = if is_lf_only { b'\n' } else { b'\r' };
    // An LF may yet follow the last CRs.
    let bytes = &bytes[..bytes.iter().rposition(|&byte| byte != b'\r').map_or(0, |last| last + 1)];
    let stride = STRIDE.min(bytes.len());
    let later = memchr2(b'\n', other, &bytes[stride..]).map(|at| stride + at);
    let Some(end) = later.or_else(|| memrchr2(b'\n', other, &bytes[..stride])) else { return 0 };
    let after_returns = end + bytes[end..].iter().take_while(|&&byte| byte == b'\r').count();
    after_returns + usize::from(bytes[after_returns] == b'\n')
}
