//! Where boards and stored answers come from.

mod answers;
pub mod cases;
mod find;
pub mod json_lines;
mod source;
pub mod text;

pub use find::{Input, find};
pub use source::Opened;
