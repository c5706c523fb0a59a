//! Linux, macOS and the other Unix systems.

#[cfg_attr(
    not(all(target_os = "linux", any(target_arch = "x86_64", target_arch = "aarch64"))),
    path = "unconfined.rs"
)]
mod confinement;
pub mod files;
pub mod pipes;
pub mod process;
pub mod signals;
pub mod toolchain;
mod usage;
