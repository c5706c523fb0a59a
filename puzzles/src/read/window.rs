//! The part of a source that has been read and not yet used, as UTF-8 or other 8-bit text.

use crate::base::text::lines::End;
use encoding_rs::{Decoder, UTF_16BE, UTF_16LE};
use std::io::{self, Read};
use std::time::Duration;

/// How long a pipe may pause before the reader stops waiting to see what follows an instance.
const GRACE: Duration = Duration::from_millis(5);
/// The start of a source is kept up to this size, to guess at its puzzle if it fails.
const HEAD: usize = 1 << 20;
/// The same, once a board was read from it. A short text may start well by chance.
const HEAD_WITH_BOARDS: usize = 64 << 10;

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

pub(super) struct Window<'a> {
    source: Box<dyn Source + 'a>,
    encoding: Encoding,
    buffer: Vec<u8>,
    start: usize,
    filled: usize,
    /// How much to gather at a time, when it is there to be had.
    pub(super) chunk: usize,
    pub(super) end: End,
    /// Whether `buffer` still starts where the source does.
    keeps_head: bool,
    pub(super) has_boards: bool,
    /// How the text differs from the source's bytes, if it does.
    pub(super) repair: Option<&'static str>,
    pub(super) error: Option<io::Error>,
}

impl<'a> Window<'a> {
    pub(super) fn new(source: Box<dyn Source + 'a>) -> Self {
        Self {
            source,
            encoding: Encoding::Unknown,
            buffer: Vec::new(),
            start: 0,
            filled: 0,
            chunk: 256 << 10,
            end: End::Open,
            keeps_head: true,
            has_boards: false,
            repair: None,
            error: None,
        }
    }

    pub(super) fn text(&self) -> &[u8] {
        if matches!(self.encoding, Encoding::Unknown) {
            &[]
        } else {
            &self.buffer[self.start..self.filled]
        }
    }

    pub(super) fn consume(&mut self, count: usize) {
        self.start += count;
    }

    fn head_size(&self) -> usize {
        if self.has_boards { HEAD_WITH_BOARDS } else { HEAD }
    }

    /// The start of the source, if it is still kept, and whether that is all of it.
    pub(super) fn head(&mut self) -> Option<(&[u8], bool)> {
        let size = self.head_size();
        if !self.keeps_head || self.start >= size {
            return None;
        }
        if self.end == End::Open && self.filled <= size {
            self.fill(size + 1 - self.start);
        }
        let is_whole = self.end != End::Open && self.filled <= size;
        (is_whole || !self.has_boards).then(|| (&self.buffer[..self.filled.min(size)], is_whole))
    }

    /// Reads until the text is `wanted` bytes long, or the source pauses or ends. After a pause,
    /// the next call waits for as long as it takes.
    pub(super) fn fill(&mut self, wanted: usize) {
        self.keeps_head &= self.start < self.head_size();
        if !self.keeps_head && self.start > 0 {
            self.buffer.copy_within(self.start..self.filled, 0);
            self.filled -= std::mem::take(&mut self.start);
        }
        let mut must_wait = std::mem::replace(&mut self.end, End::Open) == End::Stalled;
        let target = self.start + wanted.max(self.chunk);
        while self.filled < target || matches!(self.encoding, Encoding::Unknown) {
            let is_short = self.text().len() < wanted;
            // A large text costs more to parse again, so it is worth a longer wait.
            let grace = GRACE + Duration::from_nanos(20 * self.text().len() as u64);
            if !must_wait && !self.source.is_ready(if is_short { grace } else { Duration::ZERO }) {
                self.end = if is_short { End::Stalled } else { End::Open };
                return;
            }
            must_wait = false;
            match self.read_once(target) {
                Ok(0) => return self.close(),
                Ok(_) => {}
                Err(error) if error.kind() == io::ErrorKind::Interrupted => {}
                Err(error) => {
                    // A line cut short must not pass for a whole one.
                    self.filled =
                        self.start + memchr::memrchr(b'\n', self.text()).map_or(0, |at| at + 1);
                    self.error = Some(error);
                    return self.close();
                }
            }
        }
    }

    fn read_once(&mut self, target: usize) -> io::Result<usize> {
        if self.filled == self.buffer.len() {
            // Growing by steps keeps a small file, or a false header, from taking much memory.
            self.buffer.resize((4 * self.filled).clamp(8 << 10, target.max(8 << 10)), 0);
        }
        let limit = self.buffer.len().min(target.max(self.filled + 1));
        let count = self.source.read(&mut self.buffer[self.filled..limit])?;
        self.filled += count;
        match self.encoding {
            Encoding::Unknown if self.filled >= 3 || count == 0 => self.detect_encoding(),
            Encoding::Utf16(_) if count > 0 => self.decode_from(self.filled - count, false),
            _ => {}
        }
        Ok(count)
    }

    fn detect_encoding(&mut self) {
        let utf16 = match self.buffer[..self.filled] {
            [0xFF, 0xFE, ..] | [1..=0x7F, 0, ..] => Some(UTF_16LE),
            [0xFE, 0xFF, ..] | [0, 1..=0x7F, ..] => Some(UTF_16BE),
            _ => None,
        };
        self.encoding = Encoding::Bytes;
        if let Some(encoding) = utf16 {
            self.encoding = Encoding::Utf16(encoding.new_decoder_with_bom_removal());
            self.repair = Some("the file is in UTF-16");
            self.decode_from(0, false);
        } else if self.text().starts_with("\u{FEFF}".as_bytes()) {
            self.repair = Some("the file starts with a byte-order mark");
            self.start = 3;
        }
    }

    /// Replaces the bytes from `from` on by their UTF-8.
    fn decode_from(&mut self, from: usize, is_last: bool) {
        if let Encoding::Utf16(decoder) = &mut self.encoding {
            let raw = self.buffer[from..self.filled].to_vec();
            self.buffer.resize(self.buffer.len().max(from + 2 * raw.len() + 16), 0);
            self.filled = from + decoder.decode_to_utf8(&raw, &mut self.buffer[from..], is_last).2;
        }
    }

    fn close(&mut self) {
        self.decode_from(self.filled, true);
        self.end = End::Closed;
        if self.text().last().is_some_and(|&last| last != b'\n') {
            self.repair.get_or_insert("the last line has no newline");
            self.buffer.truncate(self.filled);
            self.buffer.push(b'\n');
            self.filled += 1;
        }
    }
}
