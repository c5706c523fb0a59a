//! One module for each command.

pub mod check;
pub mod generate;
pub mod show;
pub mod solve;
pub mod stress;
pub mod test;

use std::hash::{BuildHasher, RandomState};

/// A seed that is short to type, and exact as a JSON number in any language.
fn new_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}
