//! Files and pipes.

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use std::fs::{File, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;
use tempfile::NamedTempFile;

/// Standard input, without the buffer of [`io::Stdin`].
pub fn standard_input() -> io::Result<File> {
    io::stdin().as_fd().try_clone_to_owned().map(File::from)
}

/// Asks for a larger pipe, which means fewer switches between the writer and us.
pub fn enlarge_pipe(_pipe: &File) {
    #[cfg(target_os = "linux")]
    let _ = rustix::pipe::fcntl_setpipe_size(_pipe, 1 << 20);
}

/// Whether a read from a pipe or a terminal would return within `wait`.
pub fn is_readable(file: &File, wait: Duration) -> bool {
    poll(&mut [PollFd::new(file, PollFlags::IN)], Timespec::try_from(wait).ok().as_ref())
        .is_ok_and(|ready| ready > 0)
}

/// A temporary file with the permissions of an ordinary new one.
pub fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    tempfile::Builder::new().permissions(Permissions::from_mode(0o666)).tempfile_in(folder)
}
