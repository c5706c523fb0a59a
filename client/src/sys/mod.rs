//! All code that differs between platforms.

pub mod files;
pub mod interrupt;
