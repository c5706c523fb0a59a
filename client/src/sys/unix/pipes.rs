//! A child's standard output and standard error, read together without blocking.

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::os::fd::OwnedFd;
use std::process::{ChildStderr, ChildStdout};
use std::time::Duration;

/// How long after a child's end its last output may take to arrive.
pub const LATENCY: Duration = Duration::ZERO;

/// Each is `None` once it has ended.
pub struct Pipes([Option<File>; 2]);

impl Pipes {
    pub fn new(stdout: Option<ChildStdout>, stderr: Option<ChildStderr>) -> io::Result<Self> {
        let pipes = [stdout.map(OwnedFd::from), stderr.map(OwnedFd::from)];
        pipes.iter().flatten().try_for_each(|pipe| rustix::io::ioctl_fionbio(pipe, true))?;
        Ok(Self(pipes.map(|pipe| pipe.map(File::from))))
    }

    pub fn are_closed(&self) -> bool {
        self.0.iter().all(Option::is_none)
    }

    /// Waits for output for up to `wait`, and tells whether there was any. `take` gets each block,
    /// with 0 for standard output or 1 for standard error.
    pub fn read(&mut self, wait: Duration, mut take: impl FnMut(usize, &[u8])) -> bool {
        let mut open: Vec<_> =
            self.0.iter().flatten().map(|pipe| PollFd::new(pipe, PollFlags::IN)).collect();
        _ = poll(&mut open, Timespec::try_from(wait).ok().as_ref());
        let mut block = [0; 32 << 10];
        let mut has_read = false;
        for (stream, pipe) in self.0.iter_mut().enumerate() {
            match pipe.as_mut().map(|pipe| pipe.read(&mut block)) {
                Some(Ok(count @ 1..)) => {
                    take(stream, &block[..count]);
                    has_read = true;
                }
                Some(Err(error))
                    if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
                _ => *pipe = None,
            }
        }
        has_read
    }
}
