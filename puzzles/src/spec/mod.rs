//! The traits that a puzzle implements, and the search and replay over them.

pub(crate) mod cells;
pub(crate) mod dialect;
pub(crate) mod draw;
pub(crate) mod game;
pub(crate) mod generate;
pub(crate) mod mistakes;
pub(crate) mod pack;
pub(crate) mod parse;
pub(crate) mod positions;
pub(crate) mod puzzle;
pub(crate) mod route;
pub(crate) mod rules;
pub(crate) mod search;
