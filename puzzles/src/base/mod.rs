//! Building blocks that know no puzzle.

#[macro_use]
pub(crate) mod vector;

pub(crate) mod bitgrid;
pub(crate) mod budget;
pub(crate) mod buffer;
pub(crate) mod bytes;
pub(crate) mod failure;
pub(crate) mod rng;
pub(crate) mod text;
pub(crate) mod threads;
