//! How compilers are named and called.

/// macOS keeps the stack's limit below 64 MiB, but a program may be linked with a larger stack.
pub const C_STACK_FLAGS: &[&str] =
    if cfg!(target_os = "macos") { &["-Wl,-stack_size,0x20000000"] } else { &[] };
pub const RUST_STACK_FLAGS: &[&str] =
    if cfg!(target_os = "macos") { &["-Clink-arg=-Wl,-stack_size,0x20000000"] } else { &[] };

/// The variables that tools need, and so the only ones that a source sees.
pub const KEPT_VARIABLES: &str = "PATH LD_LIBRARY_PATH DEVELOPER_DIR SDKROOT";
