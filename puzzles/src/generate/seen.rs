//! Keeps a board from being used twice.

use crate::registry::instance::Instance;
use std::collections::HashSet;
use std::hash::{BuildHasher, RandomState};

/// Remembers boards in 16 bytes each.
#[derive(Debug, Default)]
pub(crate) struct Seen {
    hashers: [RandomState; 2],
    hashes: HashSet<[u64; 2]>,
}

impl Seen {
    pub(crate) fn is_new(&mut self, board: &Instance) -> bool {
        self.hashes.insert(self.hashers.each_ref().map(|hasher| hasher.hash_one(board)))
    }
}
