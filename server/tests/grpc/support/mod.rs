//! Shared with the benchmark.

mod boards;
mod calls;
mod daemon;

pub use boards::*;
pub use calls::*;
pub use daemon::*;
