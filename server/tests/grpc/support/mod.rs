//! Shared with the benchmark.

mod boards;
mod calls;
mod daemon;
mod http;

pub use boards::*;
pub use calls::*;
pub use daemon::*;
pub use http::*;
