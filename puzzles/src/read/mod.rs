//! The one reader of text.
//!
//! ```text
//! bytes -> window -> extract -> scanner -+-> fast: a puzzle's `read_fast`, clean boards in bulk
//!          (UTF-8)   (comments,          |
//!                     strings)           +-> careful: splitter -> boundary -> a puzzle's `read`
//!                                                       |-> notes, single_number: between boards
//!                                                       +-> resync: after an error
//! ```
//!
//! The fast path takes a subset of what the careful path takes, and leaves every message to it.
//! `parts` runs the fast path on many threads, and `detect` tries each puzzle on a text.

mod boundary;
mod builder;
mod detect;
mod extract;
mod item;
mod notes;
mod parts;
mod reader;
mod resync;
mod scanner;
mod single_number;
mod speculate;
mod splitter;
mod strict;
mod typos;
mod window;

pub use builder::BatchBuilder;
pub use item::Item;
pub use parts::{Part, Parts};
pub use reader::Reader;
pub use speculate::{PartBuffer, ReadAt};
pub use window::Source;
