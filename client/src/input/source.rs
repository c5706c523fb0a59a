//! An open file or pipe.

use crate::sys::files;
use puzzled_puzzles::Source;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

enum Handle {
    Regular(File),
    Stream(files::Stream),
}

impl Read for Handle {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Regular(file) => file.read(buffer),
            Self::Stream(stream) => stream.read(buffer),
        }
    }
}

pub struct Opened {
    file: Handle,
    /// Bytes that were looked at, and are still to be read.
    ahead: VecDeque<u8>,
    bytes_read: Option<Arc<AtomicU64>>,
}

impl Opened {
    pub fn new(file: File) -> io::Result<Self> {
        let is_regular = file.metadata()?.is_file();
        let file = if is_regular {
            Handle::Regular(file)
        } else {
            Handle::Stream(files::Stream::new(file))
        };
        Ok(Self { file, ahead: VecDeque::new(), bytes_read: None })
    }

    /// Adds what is read to `total`, for a progress bar.
    pub fn counting(self, total: Arc<AtomicU64>) -> Self {
        Self { bytes_read: Some(total), ..self }
    }

    /// Shows `decide` ever more of the start until it decides. The bytes are still there to be read.
    pub fn peek<T>(&mut self, decide: impl Fn(&[u8]) -> Option<T>) -> Option<T> {
        let mut block = [0; 4 << 10];
        while self.ahead.len() < 64 << 10 {
            let count = self.file.read(&mut block).ok().filter(|&count| count > 0)?;
            self.ahead.extend(&block[..count]);
            if let Some(decision) = decide(self.ahead.make_contiguous()) {
                return Some(decision);
            }
        }
        None
    }
}

impl Read for Opened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count =
            if self.ahead.is_empty() { self.file.read(buffer) } else { self.ahead.read(buffer) }?;
        if let Some(total) = &self.bytes_read {
            total.fetch_add(count as u64, Ordering::Relaxed);
        }
        Ok(count)
    }
}

impl Source for Opened {
    fn is_ready(&mut self, wait: Duration) -> bool {
        match &mut self.file {
            Handle::Regular(_) => true,
            Handle::Stream(stream) => !self.ahead.is_empty() || stream.is_readable(wait),
        }
    }
}
