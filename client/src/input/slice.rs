//! A stretch of a file, which several threads may read at once.

use crate::sys::files;
use puzzled_puzzles::ReadAt;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub struct FileSlice {
    file: Arc<File>,
    range: Range<u64>,
    /// Where [`Read`] goes on, from the slice's start.
    position: u64,
}

impl FileSlice {
    pub fn new(file: impl Into<Arc<File>>, range: Range<u64>) -> Self {
        Self { file: file.into(), range, position: 0 }
    }

    /// Leaves out the first `count` bytes, which have been read.
    pub fn forget_start(&mut self, count: u64) {
        self.range.start += count;
        self.position -= count;
    }

    pub fn length(&self) -> u64 {
        self.range.end.saturating_sub(self.range.start)
    }
}

impl ReadAt for FileSlice {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        match self.length().saturating_sub(offset).min(buffer.len() as u64) as usize {
            0 => Ok(0),
            count => files::read_at(&self.file, &mut buffer[..count], self.range.start + offset),
        }
    }
}

impl Read for FileSlice {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.read_at(buffer, self.position)?;
        self.position += count as u64;
        Ok(count)
    }
}

impl Seek for FileSlice {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let position = match to {
            SeekFrom::Start(offset) => Some(offset),
            SeekFrom::Current(offset) => self.position.checked_add_signed(offset),
            SeekFrom::End(offset) => self.length().checked_add_signed(offset),
        };
        self.position = position.ok_or(io::ErrorKind::InvalidInput)?;
        Ok(self.position)
    }
}

/// A slice for an archive's parser. That seeks before each member, so the buffer is small.
pub struct Buffered(BufReader<FileSlice>);

impl Buffered {
    pub fn new(file: FileSlice) -> Self {
        Self(BufReader::with_capacity(1 << 10, file))
    }
}

impl Clone for Buffered {
    fn clone(&self) -> Self {
        Self::new(self.0.get_ref().clone())
    }
}

impl Read for Buffered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

impl Seek for Buffered {
    /// Keeps the buffer where it can.
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        let offset = match to {
            SeekFrom::Start(offset) => offset.wrapping_sub(self.0.stream_position()?) as i64,
            SeekFrom::Current(offset) => offset,
            SeekFrom::End(_) => return self.0.seek(to),
        };
        self.0.seek_relative(offset)?;
        self.0.stream_position()
    }
}
