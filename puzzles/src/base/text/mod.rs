//! Tokens, lines and grids of text, for the puzzles' grammars.

pub(crate) mod cursor;
pub(crate) mod encoding;
pub(crate) mod error;
pub(crate) mod grid;
mod lines;
pub(crate) mod tokenised;
pub(crate) mod writing;
