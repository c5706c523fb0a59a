//! The one reader of text.
//!
//! ```text
//! document -> window -----------> scanner -------------> output
//! (strips     (lines of bytes,    (divides blocks into   (items in order, with
//!  markup)     and their tokens)   boards, by a grammar)   the answers of `notes`)
//! ```
//!
//! Each line is data, a note or blank, and a run of data lines is a block; `blocks` has the rules by
//! which one divides into boards. `parts` reads one file on many threads, and `detect` tries each
//! layout on a text.
#![allow(clippy::unit_arg, reason = "a puzzle with one layout has the unit type for it")]

mod blocks;
mod builder;
mod detect;
mod document;
mod item;
mod notes;
mod output;
mod parts;
mod reader;
mod scanner;
mod strict;
mod window;

pub use builder::BatchBuilder;
pub use detect::{other_judge, suggestion};
pub use document::{Document, looks_like_data};
pub use item::Item;
pub use parts::{Part, Parts, ReadAt};
pub use reader::{Reader, read_while};
pub use window::PartBuffer;
