//! The `puzzle` command.
#![forbid(unsafe_code)]

/// The system's allocator hands each batch's memory back to the kernel, which more than doubles
/// the time of tiny boards.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    puzzled_client::run()
}
