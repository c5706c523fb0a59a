//! Where boards and stored answers come from.

pub mod answers;
pub mod cases;
mod find;
pub mod json_lines;
mod source;

pub use find::{Input, find};
pub use source::Opened;
