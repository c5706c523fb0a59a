//! An open file or pipe.

use puzzled_puzzles::Source;
use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::fs::File;
use std::io::{self, BufRead, BufReader, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

pub struct Opened {
    file: BufReader<File>,
    is_regular: bool,
    bytes_read: Option<Arc<AtomicU64>>,
}

impl Opened {
    pub fn new(file: File) -> io::Result<Self> {
        let is_regular = file.metadata()?.is_file();
        // A larger pipe means fewer switches between the writer and us.
        #[cfg(target_os = "linux")]
        if !is_regular {
            _ = rustix::pipe::fcntl_setpipe_size(&file, 1 << 20);
        }
        Ok(Self { file: BufReader::new(file), is_regular, bytes_read: None })
    }

    /// Adds what is read to `total`, for a progress bar.
    pub fn counting(self, total: Arc<AtomicU64>) -> Self {
        Self { bytes_read: Some(total), ..self }
    }

    /// The first bytes, which are still there to be read.
    pub fn peek(&mut self) -> &[u8] {
        self.file.fill_buf().unwrap_or_default()
    }
}

impl Read for Opened {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.read(buffer)?;
        if let Some(total) = &self.bytes_read {
            total.fetch_add(count as u64, Ordering::Relaxed);
        }
        Ok(count)
    }
}

impl Source for Opened {
    fn is_ready(&mut self, wait: Duration) -> bool {
        self.is_regular
            || !self.file.buffer().is_empty()
            || poll(
                &mut [PollFd::new(self.file.get_ref(), PollFlags::IN)],
                Timespec::try_from(wait).ok().as_ref(),
            )
            .is_ok_and(|ready| ready > 0)
    }
}
