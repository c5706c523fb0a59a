//! The `puzzle` command.
#![forbid(unsafe_code)]

// An allocator that hands each batch's memory back to the system more than doubles the time of
// tiny boards. mimalloc keeps it, but takes a millisecond to start, so glibc is tuned instead.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    raise_trim_threshold();
    puzzled_client::run(std::env::args_os()).into()
}

/// Once glibc has seen a block this large freed, it keeps up to twice as much free memory.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn raise_trim_threshold() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
}
