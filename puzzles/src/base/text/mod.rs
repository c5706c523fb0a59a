//! Lines, fields and grids of text, for the puzzles' parsers.

pub(crate) mod clean;
pub(crate) mod encoding;
pub(crate) mod error;
pub(crate) mod fields;
pub(crate) mod grid;
pub(crate) mod lines;
