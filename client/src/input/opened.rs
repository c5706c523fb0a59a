//! An open input, whose start can be looked at before it is read.

use super::compression::Compression;
use super::slice::FileSlice;
use crate::sys::files::{Stream, regular_size};
use puzzled_puzzles::{ReadAt, Source};
use std::fs::File;
use std::io::{self, Read, Seek};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// How much is looked at first.
const HEAD_BYTES: usize = 64 << 10;

enum Bytes {
    Pipe(Stream),
    /// Anything that never pauses.
    Steady(Box<dyn Read + Send>),
}

pub struct Opened {
    bytes: Bytes,
    /// The same bytes, if they are a stretch of a large regular file.
    slice: Option<FileSlice>,
    /// What was read ahead, and how much of that has been handed on.
    head: Vec<u8>,
    handed_on: usize,
    /// How the bytes ended, if reading ahead got that far.
    end: Option<io::Result<()>>,
    progress: Option<Arc<AtomicU64>>,
}

impl Opened {
    /// An input up to this size is read in one go, by one thread.
    pub const SMALL_BYTES: u64 = 256 << 10;

    /// `size` is that of a regular file, if it is known.
    pub(super) fn file(
        mut file: File,
        size: Option<u64>,
        progress: Option<Arc<AtomicU64>>,
    ) -> io::Result<Self> {
        if let Some(size) = size.filter(|&size| size <= Self::SMALL_BYTES) {
            return Ok(Self::steady(file, Some(size), progress));
        }
        let Some(size) = regular_size(&file)? else {
            return Ok(Self::new(Bytes::Pipe(Stream::new(file)), progress));
        };
        if size <= Self::SMALL_BYTES {
            Ok(Self::steady(file, Some(size), progress))
        } else {
            // Standard input may have been read in part already.
            let range = file.stream_position()?..size;
            Ok(Self::slice(FileSlice::new(file, range), progress))
        }
    }

    pub(super) fn slice(slice: FileSlice, progress: Option<Arc<AtomicU64>>) -> Self {
        let length = slice.length();
        let opened = Self::steady(slice.clone(), Some(length), progress);
        Self { slice: (length > Self::SMALL_BYTES).then_some(slice), ..opened }
    }

    /// Bytes that never pause. `size` is a hint.
    pub(super) fn steady(
        bytes: impl Read + Send + 'static,
        size: Option<u64>,
        progress: Option<Arc<AtomicU64>>,
    ) -> Self {
        let mut opened = Self::new(Bytes::Steady(Box::new(bytes)), progress);
        // One byte more than the size shows that the end has come.
        opened.read_ahead(match size {
            Some(size) if size <= Self::SMALL_BYTES => size as usize + 1,
            _ => HEAD_BYTES,
        });
        opened
    }

    fn new(bytes: Bytes, progress: Option<Arc<AtomicU64>>) -> Self {
        Self { bytes, slice: None, head: Vec::new(), handed_on: 0, end: None, progress }
    }

    /// The text inside, if the bytes are compressed.
    pub(super) fn decompressed(mut self) -> io::Result<Self> {
        while Compression::needs_more(&self.head) && self.end.is_none() {
            self.read_more();
        }
        Ok(match Compression::of(&self.head) {
            Some(compression) => Self::steady(compression.limited_decoder(self)?, None, None),
            None => self,
        })
    }

    /// Fails if reading ahead did. A small input that is damaged so gives no result at all.
    pub(super) fn undamaged(mut self) -> io::Result<Self> {
        match self.end.take_if(|end| end.is_err()) {
            Some(Err(error)) => Err(error),
            _ => Ok(self),
        }
    }

    /// The bytes that have been read ahead.
    pub fn head(&self) -> &[u8] {
        &self.head
    }

    /// Whether nothing follows the head.
    pub fn is_whole(&self) -> bool {
        self.end.is_some()
    }

    pub fn is_pipe(&self) -> bool {
        matches!(self.bytes, Bytes::Pipe(_))
    }

    /// Whether the head is as long as it is worth making it before a first look.
    pub fn has_full_head(&self) -> bool {
        self.is_whole() || self.head.len() >= HEAD_BYTES
    }

    /// Makes the head longer. For a pipe, it waits for some bytes, and takes all that follow at once.
    pub fn read_more(&mut self) {
        const PAUSE: Duration = Duration::from_millis(2);
        let length = HEAD_BYTES.max(4 * self.head.len());
        self.fill(length, |bytes| bytes.is_ready(PAUSE));
    }

    /// Reads until the head is `length` bytes long, or whole.
    pub fn read_ahead(&mut self, length: usize) {
        self.fill(length, |_| true);
    }

    fn fill(&mut self, length: usize, goes_on: impl Fn(&mut Bytes) -> bool) {
        let mut filled = self.head.len();
        self.head.resize(length.max(filled), 0);
        while filled < length && self.end.is_none() {
            match self.bytes.read(&mut self.head[filled..]) {
                Ok(0) => self.end = Some(Ok(())),
                Ok(count) => filled += count,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                Err(error) => self.end = Some(Err(error)),
            }
            if self.end.is_none() && !goes_on(&mut self.bytes) {
                break;
            }
        }
        self.head.truncate(filled);
    }

    /// The bytes for threads to read side by side, and their length, if that is possible.
    pub fn random_access(&self) -> Option<(Arc<dyn ReadAt>, u64)> {
        let slice = self.slice.clone()?;
        let length = slice.length();
        Some((Arc::new(CountedSlice { slice, progress: self.progress.clone() }), length))
    }
}

fn count(progress: Option<&AtomicU64>, bytes: usize) -> usize {
    if let Some(total) = progress {
        total.fetch_add(bytes as u64, Ordering::Relaxed);
    }
    bytes
}

impl Bytes {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Pipe(pipe) => pipe.read(buffer),
            Self::Steady(bytes) => bytes.read(buffer),
        }
    }

    fn is_ready(&mut self, wait: Duration) -> bool {
        match self {
            Self::Pipe(pipe) => pipe.is_readable(wait),
            Self::Steady(_) => true,
        }
    }
}

impl Read for Opened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = if self.handed_on < self.head.len() {
            let length = (&self.head[self.handed_on..]).read(buffer)?;
            self.handed_on += length;
            if self.handed_on == self.head.len() {
                self.head = Vec::new();
            }
            length
        } else if let Some(end) = &mut self.end {
            std::mem::replace(end, Ok(())).map(|()| 0)?
        } else {
            self.bytes.read(buffer)?
        };
        Ok(count(self.progress.as_deref(), length))
    }
}

impl Source for Opened {
    fn is_ready(&mut self, wait: Duration) -> bool {
        self.handed_on < self.head.len() || self.is_whole() || self.bytes.is_ready(wait)
    }
}

struct CountedSlice {
    slice: FileSlice,
    progress: Option<Arc<AtomicU64>>,
}

impl ReadAt for CountedSlice {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        Ok(count(self.progress.as_deref(), self.slice.read_at(buffer, offset)?))
    }
}
