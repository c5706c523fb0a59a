//! Boards inside JSON: one object a line, an array of objects, or the tests of cph and Competitive
//! Companion.

mod objects;
mod record;
mod sniff;

pub use record::{Record, Records};
pub use sniff::{holds_records, names_input};
