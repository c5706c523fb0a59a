//! Linux, macOS and the other Unix systems.

pub mod console;
pub mod files;
mod memory;
pub mod pipes;
pub mod process;
pub mod signals;
pub mod toolchain;
