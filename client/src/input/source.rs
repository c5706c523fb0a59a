//! An open file or pipe.

use crate::sys::files;
use puzzled_puzzles::Source;
use std::collections::VecDeque;
use std::fs::File;
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

pub struct Opened {
    file: File,
    /// Bytes that were looked at, and are still to be read.
    ahead: VecDeque<u8>,
    is_regular: bool,
    bytes_read: Option<Arc<AtomicU64>>,
}

impl Opened {
    pub fn new(file: File) -> io::Result<Self> {
        let is_regular = file.metadata()?.is_file();
        if !is_regular {
            files::enlarge_pipe(&file);
        }
        Ok(Self { file, ahead: VecDeque::new(), is_regular, bytes_read: None })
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
        self.is_regular || !self.ahead.is_empty() || files::is_readable(&self.file, wait)
    }
}
