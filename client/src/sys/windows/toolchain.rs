//! How compilers are named and called.

use std::path::Path;

/// What may follow a tool's name in its file name.
pub const TOOL_SUFFIXES: &[&str] = &[".exe", ".bat", ".cmd", ""];

/// The size of a program's stack is fixed when it is linked.
pub const C_STACK_FLAGS: &[&str] = &["-Wl,--stack,536870912"];
pub const RUST_STACK_FLAGS: &[&str] = if cfg!(target_env = "msvc") {
    &["-Clink-arg=/STACK:536870912"]
} else {
    &["-Clink-arg=-Wl,--stack,536870912"]
};

pub const HAS_FORK: bool = false;

/// Whether the system would run this file as it is.
pub fn is_executable(path: &Path) -> bool {
    let is_program = path.extension().is_some_and(|extension| {
        ["exe", "com", "bat", "cmd"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    });
    is_program && path.is_file()
}
