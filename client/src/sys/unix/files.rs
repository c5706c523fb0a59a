//! Files and pipes.

use std::fs::{File, Permissions};
use std::io::{self, Read};
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;
use tempfile::NamedTempFile;

/// Standard input, without the buffer of [`io::Stdin`].
pub fn standard_input() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}

/// The size of a regular file, or `None` for a pipe, terminal or device.
pub fn regular_size(file: &File) -> io::Result<Option<u64>> {
    let metadata = file.metadata()?;
    Ok(metadata.is_file().then_some(metadata.len()))
}

/// A temporary file with the permissions of an ordinary new one.
pub fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)
}

/// A pipe or a terminal.
pub struct Stream(File);

impl Stream {
    pub fn new(file: File) -> Self {
        // A larger pipe means fewer switches between the writer and us.
        #[cfg(target_os = "linux")]
        let _ = rustix::pipe::fcntl_setpipe_size(&file, 1 << 20);
        Self(file)
    }

    /// Whether a read would return within `wait`.
    pub fn is_readable(&mut self, wait: Duration) -> bool {
        use rustix::event::{PollFd, PollFlags, Timespec, poll};
        #[cfg(target_os = "macos")]
        if io::IsTerminal::is_terminal(&self.0) {
            return is_terminal_readable(&self.0, wait);
        }
        poll(&mut [PollFd::new(&self.0, PollFlags::IN)], Timespec::try_from(wait).ok().as_ref())
            .is_ok_and(|ready| ready > 0)
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.0.read(buffer)
    }
}

/// On macOS `poll` does not work on a terminal, and `select` does.
#[cfg(target_os = "macos")]
fn is_terminal_readable(terminal: &File, wait: Duration) -> bool {
    use nix::sys::select::{FD_SETSIZE, FdSet, select};
    use nix::sys::time::{TimeVal, TimeValLike};
    use std::os::fd::AsRawFd;
    if terminal.as_raw_fd() as usize >= FD_SETSIZE {
        return false;
    }
    let mut readable = FdSet::new();
    readable.insert(terminal.as_fd());
    let mut wait = TimeVal::microseconds(wait.as_micros() as i64);
    select(None, &mut readable, None, None, &mut wait).is_ok_and(|ready| ready > 0)
}
