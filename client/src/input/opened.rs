//! An open input, whose start can be looked at before it is read.

use super::compression::{Compression, expansion_limit};
use super::slice::FileSlice;
use crate::sys::files::{Stream, regular_size};
use puzzled_puzzles::ReadAt;
use puzzled_puzzles::internal::utf8_reader;
use std::fs::File;
use std::io::{self, Cursor, Read, Seek};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// How much of a large input is looked at first.
const HEAD_BYTES: usize = 64 << 10;
/// A pipe that sends nothing for this long has paused.
const PAUSE: Duration = Duration::from_millis(5);

pub struct Opened {
    head: Vec<u8>,
    /// What follows the head, if anything does.
    rest: Option<Rest>,
    /// How many bytes have been taken, as they are stored.
    pub position: Arc<AtomicU64>,
    pub had_byte_order_mark: bool,
}

enum Rest {
    File(FileSlice),
    Pipe(Pipe),
    Decoder(Box<dyn Read + Send>),
}

impl From<Vec<u8>> for Opened {
    fn from(bytes: Vec<u8>) -> Self {
        Self {
            position: Arc::new((bytes.len() as u64).into()),
            head: bytes,
            rest: None,
            had_byte_order_mark: false,
        }
    }
}

impl Opened {
    /// An input up to this size is read in one go, by one thread.
    pub const SMALL_BYTES: u64 = 256 << 10;

    /// `size` is that of a regular file, if it is known.
    pub(super) fn file(mut file: File, size: Option<u64>) -> io::Result<Self> {
        match size.map_or_else(|| regular_size(&file), |size| Ok(Some(size)))? {
            None => Self::start(Rest::Pipe(Pipe { stream: Stream::new(file), has_paused: true })),
            Some(size @ ..=Self::SMALL_BYTES) => Self::small(file, size),
            Some(size) => {
                // Standard input may have been read in part already.
                let range = file.stream_position()?..size;
                Self::slice(FileSlice::new(file, range))
            }
        }
    }

    pub(super) fn slice(slice: FileSlice) -> io::Result<Self> {
        match slice.length() {
            size @ ..=Self::SMALL_BYTES => Self::small(slice, size),
            _ => Self::start(Rest::File(slice)),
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
        Ok(whole.into())
    }

    fn start(rest: Rest) -> io::Result<Self> {
        let mut opened = Self { rest: Some(rest), ..Vec::new().into() };
        opened.read_more()?;
        Ok(opened)
    }

    /// The bytes inside, if these are compressed.
    pub(super) fn decompressed(mut self) -> io::Result<Self> {
        // No board is shorter than the bytes that tell.
        while self.head.len() < 4 && self.read_more()? {}
        let Some(compression) = Compression::of(&self.head) else { return Ok(self) };
        let (position, compressed) = (self.position.clone(), self.position.clone());
        let decoder = compression.decoder(Unpausing(self.into_read()), move || {
            expansion_limit(compressed.load(Ordering::Relaxed))
        })?;
        Ok(Self { position, ..Self::start(Rest::Decoder(Box::new(decoder)))? })
    }

    /// The same text as UTF-8 with no byte-order mark.
    pub(super) fn in_utf8(mut self) -> io::Result<Self> {
        match (&self.head[..], &mut self.rest) {
            ([0xEF, 0xBB, 0xBF, ..], rest) => {
                self.head.drain(..3);
                if let Some(Rest::File(slice)) = rest {
                    slice.forget_start(3);
                }
            }
            ([0xFF, 0xFE, ..] | [0xFE, 0xFF, ..], _) => {
                let position = self.position.clone();
                let decoder = Rest::Decoder(Box::new(utf8_reader(self.into_read())));
                self = Self { position, ..Self::start(decoder)? };
            }
            _ => return Ok(self),
        }
        Ok(Self { had_byte_order_mark: true, ..self })
    }

    /// Makes the head longer, and tells whether that was possible. It waits for a pipe to send
    /// something, and then until the pipe pauses.
    pub(super) fn read_more(&mut self) -> io::Result<bool> {
        let room = HEAD_BYTES.saturating_sub(self.head.len());
        let Some(rest) = self.rest.as_mut().filter(|_| room > 0) else { return Ok(false) };
        self.head.reserve(room);
        match rest.take(room as u64).read_to_end(&mut self.head) {
            Ok(count) if count < room => self.rest = None,
            Err(error) if error.kind() != io::ErrorKind::WouldBlock => return Err(error),
            _ => {}
        }
        Ok(true)
    }

    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// Whether nothing follows the head.
    pub fn is_whole(&self) -> bool {
        self.rest.is_none()
    }

    /// Whether this is a pipe that may send more for the head. Its writer may wait for an answer.
    pub(super) fn has_paused(&self) -> bool {
        !self.is_whole() && self.head.len() < HEAD_BYTES
    }

    /// The bytes for threads to read side by side, and their length, if that is possible.
    pub fn random_access(&self) -> Option<(Arc<dyn ReadAt>, u64)> {
        let Some(Rest::File(slice)) = &self.rest else { return None };
        Some((Arc::new(Counted(slice.clone(), self.position.clone())), slice.length()))
    }

    /// All the bytes. A pipe tells each pause by failing one read with `WouldBlock`.
    pub fn into_read(mut self) -> Box<dyn Read + Send> {
        if let Some(Rest::Pipe(pipe)) = &mut self.rest {
            pipe.has_paused = false;
        }
        match (Cursor::new(self.head), self.rest) {
            (head, None) => Box::new(head),
            (head, Some(Rest::Decoder(decoder))) => Box::new(head.chain(decoder)),
            (head, Some(rest)) => Box::new(Counted(head.chain(rest), self.position)),
        }
    }

    /// All the bytes, or an error if they are more than `limit`.
    pub fn into_bytes(self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        if Unpausing(self.into_read()).take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
            let limit = indicatif::HumanBytes(limit);
            return Err(io::Error::other(format!("it is past the limit of {limit}")));
        }
        Ok(bytes)
    }
}

impl Read for Rest {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::File(slice) => slice.read(buffer),
            Self::Decoder(decoder) => decoder.read(buffer),
            Self::Pipe(pipe) => {
                pipe.has_paused = !pipe.has_paused && !pipe.stream.is_readable(PAUSE);
                if pipe.has_paused {
                    return Err(io::ErrorKind::WouldBlock.into());
                }
                pipe.stream.read(buffer)
            }
        }
    }
}

struct Pipe {
    stream: Stream,
    /// Whether the pause has been told, so that the next read waits.
    has_paused: bool,
}

/// Waits through a pipe's pauses.
struct Unpausing<R>(R);

impl<R: Read> Read for Unpausing<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.read(buffer) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => self.0.read(buffer),
            outcome => outcome,
        }
    }
}

/// Keeps the position that has been reached.
struct Counted<R>(R, Arc<AtomicU64>);

impl<R: Read> Read for Counted<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer).inspect(|&count| _ = self.1.fetch_add(count as u64, Ordering::Relaxed))
    }
}

impl ReadAt for Counted<FileSlice> {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.1.fetch_max(offset, Ordering::Relaxed);
        self.0.read_at(buffer, offset)
    }
}
