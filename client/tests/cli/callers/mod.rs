//! The callers of a daemon: `puzzle`, the Rust library, and the examples in other languages.

mod certificates;
mod examples;
mod generating;
mod library;
mod mock;
#[cfg(unix)]
mod restarts;
mod retries;
mod several;
