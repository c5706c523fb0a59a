//! The `puzzled` command.
#![forbid(unsafe_code)]

/// The system's allocator gives the buffer of each large message back at once, and then spends
/// longer on page faults than the solvers do on the boards.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    puzzled::run(std::env::args_os()).into()
}
