//! The part of a source that has been read and not yet used, as UTF-8 or other 8-bit text.

use super::extract::Extractor;
use crate::base::text::lines::End;
use crate::registry::judge::Judge;
use encoding_rs::{Decoder, UTF_16BE, UTF_16LE};
use std::io::{self, Read};
use std::time::Duration;

/// How long a pipe may pause before the reader stops waiting to see what follows an instance.
const GRACE: Duration = Duration::from_millis(5);
/// The start of a source is kept up to this size, to guess at the cause of an error.
pub(super) const HEAD: usize = 64 << 10;
const FIRST_BUFFER: usize = 8 << 10;

/// Where a [`Reader`](super::Reader) gets its bytes.
pub trait Source: Read + Send {
    /// Whether a read would return within `wait`. A pipe that says no gets answers to what it
    /// has sent so far.
    fn is_ready(&mut self, _wait: Duration) -> bool {
        true
    }
}

impl Source for &[u8] {}

enum Encoding {
    Unknown,
    Bytes,
    Utf16(Decoder),
}

/// ```text
/// buffer: | used | the text at hand | held back for the extractor | free |
///         0      start              ready                         filled
/// ```
pub(super) struct Window<'a> {
    source: Box<dyn Source + 'a>,
    encoding: Encoding,
    pub(super) extractor: Extractor,
    buffer: Vec<u8>,
    start: usize,
    ready: usize,
    filled: usize,
    /// The number of bytes before the text at hand.
    pub(super) position: u64,
    /// How much to gather at a time, when it is there to be had.
    pub(super) chunk: usize,
    pub(super) end: End,
    /// Whether the source is only the start of a text, so that its end says nothing.
    pub(super) is_cut_short: bool,
    /// How the text differs from the source's bytes, if it does.
    pub(super) repair: Option<&'static str>,
    pub(super) error: Option<io::Error>,
}

impl<'a> Window<'a> {
    pub(super) fn new(judge: Judge, source: Box<dyn Source + 'a>) -> Self {
        Self {
            source,
            encoding: Encoding::Unknown,
            extractor: Extractor::new(judge),
            buffer: Vec::new(),
            start: 0,
            ready: 0,
            filled: 0,
            position: 0,
            chunk: 256 << 10,
            end: End::Open,
            is_cut_short: false,
            repair: None,
            error: None,
        }
    }

    pub(super) fn text(&self) -> &[u8] {
        &self.buffer[self.start..self.ready]
    }

    pub(super) fn consume(&mut self, count: usize) {
        self.start += count;
        self.position += count as u64;
    }

    /// Whether the text is the source's own bytes, so that `position` is an offset in the source.
    pub(super) fn is_verbatim(&self) -> bool {
        matches!(self.encoding, Encoding::Bytes)
            && self.extractor.is_unused()
            && self.error.is_none()
    }

    /// Drops the text at hand, and goes on with `source`, which stands at `position`.
    pub(super) fn skip_to(&mut self, position: u64, source: Box<dyn Source + 'a>) {
        self.source = source;
        self.position = position;
        self.start = 0;
        self.ready = 0;
        self.filled = 0;
        self.end = End::Open;
    }

    /// The start of the source, if it is still kept, and whether that is all of it.
    pub(super) fn head(&mut self) -> Option<(&[u8], bool)> {
        if self.position >= HEAD as u64 {
            return None;
        }
        if self.end == End::Open && self.ready <= HEAD {
            self.fill(HEAD + 1 - self.start);
        }
        let is_whole = self.end != End::Open && self.ready <= HEAD;
        Some((&self.buffer[..self.ready.min(HEAD)], is_whole))
    }

    /// Reads until the text is `wanted` bytes long, or the source pauses or ends. After a pause,
    /// the next call waits for as long as it takes. False if a source that is cut short has ended.
    pub(super) fn fill(&mut self, wanted: usize) -> bool {
        if self.position >= HEAD as u64 && self.start > 0 {
            self.buffer.copy_within(self.start..self.filled, 0);
            self.ready -= self.start;
            self.filled -= self.start;
            self.start = 0;
        }
        let mut must_wait = self.end == End::Stalled;
        if must_wait && self.is_cut_short {
            return false;
        }
        self.end = End::Open;
        let target = wanted.max(self.chunk).max(1);
        while self.end == End::Open && self.text().len() < target {
            let is_short = self.text().len() < wanted;
            // A large text costs more to parse again, so it is worth a longer wait.
            let grace = GRACE + Duration::from_nanos(20 * self.text().len() as u64);
            if must_wait || self.source.is_ready(if is_short { grace } else { Duration::ZERO }) {
                must_wait = false;
                self.read_once(target - self.text().len());
            } else if is_short {
                self.end = End::Stalled;
            } else {
                break;
            }
            self.release();
        }
        true
    }

    /// Reads up to `most` bytes, and notes the end of the source.
    fn read_once(&mut self, most: usize) {
        if self.filled == self.buffer.len() {
            // Growing by steps keeps a small file, or a false header, from taking much memory.
            let length = (4 * self.filled).min(self.filled + most).max(FIRST_BUFFER);
            self.buffer.resize(length, 0);
        }
        let first_new = self.filled;
        let limit = self.buffer.len().min(first_new + most);
        match self.source.read(&mut self.buffer[first_new..limit]) {
            Ok(0) => self.close(),
            Ok(count) => {
                self.filled += count;
                match self.encoding {
                    Encoding::Unknown if self.filled >= 3 => self.detect_encoding(),
                    _ => self.decode_from(first_new, false),
                }
            }
            Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
            Err(error) => {
                // A line cut short must not pass for a whole one.
                let unused = &self.buffer[self.start..self.filled];
                self.filled = self.start + memchr::memrchr(b'\n', unused).map_or(0, |at| at + 1);
                self.ready = self.ready.min(self.filled);
                self.error = Some(error);
                self.close();
            }
        }
    }

    /// Adds to the text at hand whatever the extractor has finished with.
    fn release(&mut self) {
        while !matches!(self.encoding, Encoding::Unknown)
            && let Some((used, replacement)) =
                self.extractor.process(&self.buffer[self.ready..self.filled], self.end)
        {
            let length = replacement.as_ref().map_or(used, Vec::len);
            if let Some(replacement) = replacement {
                self.buffer.splice(self.ready..self.ready + used, replacement);
            }
            self.ready += length;
            self.filled = self.filled + length - used;
        }
    }

    fn detect_encoding(&mut self) {
        let bytes = &self.buffer[..self.filled];
        let utf16 = match bytes {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Some(UTF_16LE),
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Some(UTF_16BE),
            _ => None,
        };
        self.encoding = Encoding::Bytes;
        if let Some(encoding) = utf16 {
            self.encoding = Encoding::Utf16(encoding.new_decoder_with_bom_removal());
            self.repair = Some("the file is in UTF-16");
            self.decode_from(0, false);
        } else if bytes.starts_with("\u{FEFF}".as_bytes()) {
            self.repair = Some("the file starts with a byte-order mark");
            self.ready = 3;
            self.consume(3);
        }
    }

    /// If the source is in UTF-16, replaces the bytes from `from` on by their UTF-8.
    fn decode_from(&mut self, from: usize, is_last: bool) {
        if let Encoding::Utf16(decoder) = &mut self.encoding {
            let raw = self.buffer[from..self.filled].to_vec();
            self.buffer.resize(self.buffer.len().max(from + 2 * raw.len() + 16), 0);
            self.filled = from + decoder.decode_to_utf8(&raw, &mut self.buffer[from..], is_last).2;
        }
    }

    fn close(&mut self) {
        if matches!(self.encoding, Encoding::Unknown) {
            self.detect_encoding();
        }
        self.decode_from(self.filled, true);
        if self.is_cut_short {
            self.end = End::Stalled;
            return;
        }
        self.end = End::Closed;
        if self.filled > self.start && self.buffer[self.filled - 1] != b'\n' {
            self.repair.get_or_insert("the last line has no newline");
            self.buffer.truncate(self.filled);
            self.buffer.push(b'\n');
            self.filled += 1;
        }
    }
}
