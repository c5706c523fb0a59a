//! The `puzzle` command.
#![forbid(unsafe_code)]

fn main() -> std::process::ExitCode {
    puzzled_client::run()
}
