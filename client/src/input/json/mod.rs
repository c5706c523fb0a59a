//! Boards inside JSON: one object a line, an array of objects, or the tests of cph and Competitive
//! Companion.

mod blocks;
mod layout;
mod record;

pub use blocks::{Block, Blocks};
pub(super) use layout::{has_board, layout};
pub use record::Record;
