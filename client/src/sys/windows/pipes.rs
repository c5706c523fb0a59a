//! A child's standard output and standard error. Pipes cannot be polled, so each has a thread.

use std::io::Read;
use std::process::{ChildStderr, ChildStdout};
use std::sync::mpsc::{Receiver, RecvTimeoutError, SyncSender, sync_channel};
use std::time::Duration;

/// How long after a child's end its last output may take to arrive.
pub const LATENCY: Duration = Duration::from_secs(5);

pub struct Pipes {
    blocks: Receiver<(usize, Vec<u8>)>,
    are_closed: bool,
}

fn forward(mut pipe: impl Read + Send + 'static, stream: usize, to: SyncSender<(usize, Vec<u8>)>) {
    std::thread::spawn(move || {
        let mut block = [0; 32 << 10];
        while let Ok(count @ 1..) = pipe.read(&mut block)
            && to.send((stream, block[..count].to_vec())).is_ok()
        {}
    });
}

impl Pipes {
    pub fn new(stdout: Option<ChildStdout>, stderr: Option<ChildStderr>) -> Self {
        let (sender, blocks) = sync_channel(16);
        stdout.into_iter().for_each(|pipe| forward(pipe, 0, sender.clone()));
        stderr.into_iter().for_each(|pipe| forward(pipe, 1, sender.clone()));
        Self { blocks, are_closed: false }
    }

    pub fn are_closed(&self) -> bool {
        self.are_closed
    }

    /// Waits for output for up to `wait`, and tells whether there was any. `take` gets each block,
    /// with 0 for standard output or 1 for standard error.
    pub fn read(&mut self, wait: Duration, mut take: impl FnMut(usize, &[u8])) -> bool {
        let block = self.blocks.recv_timeout(wait);
        self.are_closed = block == Err(RecvTimeoutError::Disconnected);
        block.map(|(stream, block)| take(stream, &block)).is_ok()
    }
}
