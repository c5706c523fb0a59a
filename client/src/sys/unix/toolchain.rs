//! How compilers are named and called.

/// What may follow a tool's name in its file name.
pub const TOOL_SUFFIXES: &[&str] = &[""];

/// macOS keeps the stack's limit below 64 MiB, but a program may be linked with a larger stack.
pub const C_STACK_FLAGS: &[&str] =
    if cfg!(target_os = "macos") { &["-Wl,-stack_size,0x20000000"] } else { &[] };
pub const RUST_STACK_FLAGS: &[&str] =
    if cfg!(target_os = "macos") { &["-Clink-arg=-Wl,-stack_size,0x20000000"] } else { &[] };

pub const HAS_FORK: bool = true;

/// Whether the system would run this file as it is.
pub fn is_executable(path: &std::path::Path) -> bool {
    use std::os::unix::fs::PermissionsExt;
    path.metadata().is_ok_and(|file| file.is_file() && file.permissions().mode() & 0o111 != 0)
}
