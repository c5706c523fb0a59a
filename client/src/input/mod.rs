//! Where boards and stored answers come from.

pub mod answers;
mod find;
pub mod json_lines;
mod source;
pub mod text;

pub use find::{Input, Inputs};
pub use source::Opened;
