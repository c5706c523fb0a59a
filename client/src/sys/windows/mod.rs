//! Windows.

pub mod files;
pub mod pipes;
pub mod process;
pub mod signals;
pub mod toolchain;
