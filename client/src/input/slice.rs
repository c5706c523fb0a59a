//! A stretch of a file, which several threads may read at once.

use crate::sys::files;
use puzzled_puzzles::ReadAt;
use std::fs::File;
use std::io::{self, Read};
use std::ops::Range;
use std::sync::Arc;

#[derive(Clone)]
pub struct FileSlice {
    file: Arc<File>,
    range: Range<u64>,
}

impl FileSlice {
    pub fn new(file: File, range: Range<u64>) -> Self {
        Self { file: Arc::new(file), range }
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
        let count = self.read_at(buffer, 0)?;
        self.range.start += count as u64;
        Ok(count)
    }
}
