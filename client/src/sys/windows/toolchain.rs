//! How compilers are named and called.

/// The size of a program's stack is fixed when it is linked.
pub const C_STACK_FLAGS: &[&str] = &["-Wl,--stack,536870912"];
pub const RUST_STACK_FLAGS: &[&str] = if cfg!(target_env = "msvc") {
    &["-Clink-arg=/STACK:536870912"]
} else {
    &["-Clink-arg=-Wl,--stack,536870912"]
};

/// The variables that tools need, and so the only ones that a source sees.
pub const KEPT_VARIABLES: &str = "PATH PATHEXT COMSPEC SYSTEMROOT SYSTEMDRIVE WINDIR LIB INCLUDE \
    PROGRAMDATA PROGRAMFILES PROGRAMFILES(X86)";
