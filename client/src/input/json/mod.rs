//! Boards inside JSON: one object a line, an array of objects, or the tests of cph and Competitive
//! Companion.

mod blocks;
mod layout;
mod record;

pub use blocks::{Block, Blocks};
pub use layout::{Layout, has_board, layout};
pub use record::{Record, as_text};
