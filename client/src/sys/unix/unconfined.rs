//! Stands in for `confinement.rs` where there is no Landlock.

use crate::sys::child::Access;
use rustix::process::Pid;
use std::io;
use std::process::{Child, Command};

pub fn is_available() -> bool {
    false
}

pub fn spawn(_: &mut Command, _: &Access, _: Pid) -> io::Result<Child> {
    Err(io::ErrorKind::Unsupported.into())
}
