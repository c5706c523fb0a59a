//! The `puzzle` command.
#![forbid(unsafe_code)]

// An allocator that hands each batch's memory back to the system more than doubles the time of
// tiny boards. mimalloc keeps it, but takes a millisecond to start, so glibc is tuned instead.
#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    // Once glibc has seen a block this large freed, it keeps up to twice as much free memory.
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    drop(std::hint::black_box(Vec::<u8>::with_capacity(8 << 20)));
    puzzled_client::run(std::env::args_os()).into()
}
