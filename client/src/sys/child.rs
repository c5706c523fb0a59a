//! What a child process may touch, and what it has used, in the same terms on every platform.

use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

/// What a confined child may touch, besides the system's own tools and libraries.
#[derive(Clone, Default)]
#[cfg_attr(not(target_os = "linux"), allow(dead_code, reason = "only Linux confines"))]
pub struct Access {
    pub readable: Vec<PathBuf>,
    pub writable: Vec<PathBuf>,
    /// The most bytes in the files that it writes.
    pub file_bytes: usize,
    /// A compiler runs none of the source's code, and must set the mode of what it builds.
    pub is_compiler: bool,
}

/// All processes of a running child, at one moment.
#[derive(Default)]
pub struct Sample {
    /// Resident bytes.
    pub memory: usize,
    pub cpu_time: Duration,
    /// Whether a thread is known to be on a processor, or to be waiting for one.
    pub is_runnable: bool,
}

/// How a child ended, and what it used.
pub struct Usage {
    pub status: ExitStatus,
    pub cpu_time: Duration,
    /// In bytes.
    pub peak_memory: usize,
    /// Whether the peak is only an upper bound, because it is this process's own.
    pub is_peak_inherited: bool,
}
