//! All code that differs between platforms. `unix` and `windows` offer the same items.

mod child;
pub mod interrupt;
pub mod shell;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

#[cfg(unix)]
use unix as platform;
#[cfg(windows)]
use windows as platform;

pub use child::Access;
pub use platform::{files, pipes, process, toolchain};
