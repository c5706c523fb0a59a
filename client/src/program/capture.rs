//! One output of a program, kept in flat memory.

use std::fs::File;
use std::io::{ErrorKind, Read};
use std::os::fd::OwnedFd;

/// The most that a program may write to either output.
pub const LIMIT: usize = 64 << 20;
const KEPT_START: usize = 1 << 20;
const KEPT_END: usize = 4 << 10;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Keep {
    Start,
    End,
}

pub struct Capture {
    /// `None` once it has ended.
    pub pipe: Option<File>,
    keep: Keep,
    kept: Vec<u8>,
    total: usize,
    /// Whether anything but white space was dropped after the start.
    has_dropped_text: bool,
}

impl Capture {
    pub fn new(pipe: Option<impl Into<OwnedFd>>, keep: Keep) -> std::io::Result<Self> {
        let pipe = pipe.map(|pipe| File::from(pipe.into()));
        pipe.iter().try_for_each(|pipe| rustix::io::ioctl_fionbio(pipe, true))?;
        Ok(Self { pipe, keep, kept: Vec::new(), total: 0, has_dropped_text: false })
    }

    pub fn is_past_limit(&self) -> bool {
        self.total > LIMIT
    }

    /// Takes one block if there is one, and tells whether there was.
    pub fn read_some(&mut self) -> bool {
        let mut block = [0; 32 << 10];
        let count = match self.pipe.as_mut().map(|pipe| pipe.read(&mut block)) {
            Some(Ok(count @ 1..)) => count,
            Some(Err(error))
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) =>
            {
                return false;
            }
            _ => {
                self.pipe = None;
                return false;
            }
        };
        self.total += count;
        let room = if self.keep == Keep::Start { KEPT_START - self.kept.len() } else { count };
        let (kept, dropped) = block[..count].split_at(room.min(count));
        self.kept.extend(kept);
        self.has_dropped_text |= !dropped.trim_ascii().is_empty();
        if self.keep == Keep::End {
            self.kept.drain(..self.kept.len().saturating_sub(KEPT_END));
        }
        true
    }

    pub fn text(self) -> String {
        String::from_utf8_lossy(&self.kept).into_owned()
            + if self.has_dropped_text { "\n..." } else { "" }
    }
}
