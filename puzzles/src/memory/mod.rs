//! The memory that a process really has, and how its searches share it.

mod pool;
mod usable;

pub use pool::{MemoryShare, SearchMemory};
pub use usable::usable_memory;
