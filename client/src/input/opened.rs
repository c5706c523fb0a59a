//! An open input, whose start can be looked at before it is read.

use super::compression::{decoder, is_compressed};
use crate::sys::files::{Stream, regular_size};
use puzzled_puzzles::ReadAt;
use puzzled_puzzles::internal::utf8_reader;
use std::fs::File;
use std::io::{self, ErrorKind, Read, Seek, SeekFrom};
use std::ops::Range;
use std::time::Duration;
use sync_file::SyncFile;

/// How much of a large input is looked at first.
const HEAD_BYTES: usize = 64 << 10;
/// A pipe that sends nothing for this long has paused.
const PAUSE: Duration = Duration::from_millis(5);

/// Reading gives all the bytes. A pipe tells each pause by failing one read with `WouldBlock`.
#[derive(Default)]
pub struct Opened {
    pub head: Vec<u8>,
    /// How much of the head has been read.
    taken: usize,
    /// The pause or the cut at which the head ends.
    interruption: Option<io::Error>,
    rest: Option<Box<dyn Read + Send>>,
    /// Where all the bytes are, if they are a large stretch of a file.
    pub slice: Option<Slice>,
    pub had_byte_order_mark: bool,
}

/// A stretch of a file, which several threads may read at once.
#[derive(Clone)]
pub struct Slice(pub SyncFile, pub Range<u64>);

impl Opened {
    /// An input up to this size is read in one go, by one thread.
    pub const SMALL_BYTES: u64 = 256 << 10;

    pub(super) fn whole(head: Vec<u8>) -> Self {
        Self { head, ..Self::default() }
    }

    /// `size` is that of a regular file, if it is known.
    pub(super) fn file(mut file: File, size: Option<u64>) -> io::Result<Self> {
        match size.map_or_else(|| regular_size(&file), |size| Ok(Some(size)))? {
            None => Self::stream(Pipe { stream: Stream::new(file), has_paused: true }),
            Some(size @ ..=Self::SMALL_BYTES) => Self::small(file, size),
            Some(size) => {
                // Standard input may have been read in part already.
                let start = file.stream_position()?.min(size);
                Self::slice(Slice(file.into(), start..size))
            }
        }
    }

    pub(super) fn slice(slice: Slice) -> io::Result<Self> {
        let Slice(mut file, range) = slice.clone();
        file.seek(SeekFrom::Start(range.start))?;
        match range.end - range.start {
            size @ ..=Self::SMALL_BYTES => Self::small(file.take(size), size),
            size => Ok(Self { slice: Some(slice), ..Self::stream(file.take(size))? }),
        }
    }

    /// Reads all of `bytes`, which should be `size` long, in one call if they are.
    fn small(mut bytes: impl Read, size: u64) -> io::Result<Self> {
        let mut whole = vec![0; size as usize + 1];
        let count = bytes.read(&mut whole)?;
        whole.truncate(count);
        if count as u64 != size {
            bytes.read_to_end(&mut whole)?;
        }
        Ok(Self::whole(whole))
    }

    fn stream(bytes: impl Read + Send + 'static) -> io::Result<Self> {
        let mut opened = Self { rest: Some(Box::new(bytes)), ..Self::default() };
        // No board is shorter than the bytes that tell a compression or an encoding.
        while opened.read_up_to(HEAD_BYTES)? && opened.head.len() < 4 {}
        Ok(opened)
    }

    /// The bytes inside, if these are compressed. They may pass their limit by `allowance`.
    pub(super) fn decompressed(self, allowance: u64) -> io::Result<Self> {
        if is_compressed(&self.head)? { Self::stream(decoder(self, allowance)?) } else { Ok(self) }
    }

    /// The same text as UTF-8 with no byte-order mark.
    pub(super) fn in_utf8(mut self) -> io::Result<Self> {
        match self.head[..] {
            [0xEF, 0xBB, 0xBF, ..] => _ = self.head.drain(..3),
            [0xFF, 0xFE, ..] | [0xFE, 0xFF, ..] => self = Self::stream(utf8_reader(self))?,
            _ => return Ok(self),
        }
        self.slice.iter_mut().for_each(|Slice(_, range)| range.start += 3);
        Ok(Self { had_byte_order_mark: true, ..self })
    }

    /// Whether this is a pipe that may send more for the head. Its writer may wait for an answer.
    pub(super) fn has_paused(&self) -> bool {
        self.interruption.as_ref().is_some_and(|error| error.kind() == ErrorKind::WouldBlock)
    }

    /// If a pipe has paused within the head, waits for its next pause. Tells whether it did.
    pub(super) fn read_more(&mut self) -> io::Result<bool> {
        self.read_up_to(HEAD_BYTES)
    }

    fn read_up_to(&mut self, length: usize) -> io::Result<bool> {
        self.interruption.take_if(|error| error.kind() == ErrorKind::WouldBlock);
        let room = length.saturating_sub(self.head.len());
        let is_possible = room > 0 && self.interruption.is_none();
        let Some(rest) = self.rest.as_mut().filter(|_| is_possible) else { return Ok(false) };
        self.head.reserve(room.min(HEAD_BYTES));
        match rest.take(room as u64).read_to_end(&mut self.head) {
            Ok(count) => _ = self.rest.take_if(|_| count < room),
            Err(pause) if pause.kind() == ErrorKind::WouldBlock => self.interruption = Some(pause),
            Err(error) if error.kind() != ErrorKind::UnexpectedEof => return Err(error),
            Err(cut) if self.head.is_empty() => return Err(cut),
            Err(cut) => self.interruption = Some(cut),
        }
        Ok(true)
    }

    /// Whether nothing follows the head.
    pub fn is_whole(&self) -> bool {
        self.rest.is_none()
    }

    /// All the bytes, or an error if they are more than `limit`.
    pub(super) fn into_bytes(mut self, limit: u64) -> io::Result<Vec<u8>> {
        while self.read_up_to(limit as usize + 1)? {}
        if self.head.len() as u64 > limit {
            let limit = indicatif::HumanBytes(limit);
            return Err(io::Error::other(format!("it is past the limit of {limit}")));
        }
        self.interruption.map_or(Ok(self.head), Err)
    }
}

impl Read for Opened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.taken < self.head.len() {
            return (&self.head[self.taken..]).read(buffer).inspect(|count| self.taken += count);
        }
        self.interruption.take().map_or(Ok(()), Err)?;
        self.rest.as_mut().map_or(Ok(0), |rest| rest.read(buffer))
    }
}

impl ReadAt for Slice {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let start = self.1.start + offset;
        let count = self.1.end.saturating_sub(start).min(buffer.len() as u64);
        sync_file::ReadAt::read_at(&self.0, &mut buffer[..count as usize], start)
    }
}

struct Pipe {
    stream: Stream,
    /// Whether the pause has been told, so that the next read waits.
    has_paused: bool,
}

impl Read for Pipe {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.has_paused = !self.has_paused && !self.stream.is_readable(PAUSE);
        if self.has_paused { Err(ErrorKind::WouldBlock.into()) } else { self.stream.read(buffer) }
    }
}
