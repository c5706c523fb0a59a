//! Finds the boards of a test set that repeat earlier ones.

use crate::message::Message;
use crate::wording::counted;
use foldhash::HashMap;
use foldhash::quality::FixedState;
use puzzled_puzzles::Batch;
use std::hash::BuildHasher;
use std::sync::Arc;

/// Later boards are compared with the first this many, which bounds the memory.
const MOST_REMEMBERED: usize = 1 << 19;
/// This many repeats get a warning of their own.
const MOST_NAMED: u64 = 20;

/// An input's label, and the fingerprints of some of its boards, each with its line.
pub(super) type Boards = (Arc<str>, Vec<(u64, u64)>);

/// The same for equal boards of one judge, however they were written.
pub(super) fn fingerprints(batch: &Batch) -> impl Iterator<Item = u64> {
    let hasher = FixedState::with_seed(FixedState::default().hash_one(batch.judge().name()));
    batch.instances().map(move |board| hasher.hash_one(board))
}

#[derive(Default)]
pub(super) struct Duplicates {
    /// Where each board came first: the input's label, and the line.
    first_places: HashMap<u64, (Arc<str>, u64)>,
    repeats: u64,
}

impl Duplicates {
    /// Returns a warning for each repeat, while they are few.
    pub(super) fn add(&mut self, (label, boards): Boards) -> Vec<Message> {
        let mut warnings = Vec::new();
        for (fingerprint, line) in boards {
            if let Some((first_label, first_line)) = self.first_places.get(&fingerprint) {
                self.repeats += 1;
                if self.repeats <= MOST_NAMED {
                    let text = format!("this board repeats {first_label}:{first_line}");
                    warnings.push(Message::warning(text).at(label.to_string(), Some(line)));
                }
            } else if self.first_places.len() < MOST_REMEMBERED {
                self.first_places.insert(fingerprint, (label.clone(), line));
            }
        }
        warnings
    }

    pub(super) fn conclusion(&self) -> Option<Message> {
        let more = counted(self.repeats.saturating_sub(MOST_NAMED), "more repeat");
        (self.repeats > MOST_NAMED)
            .then(|| Message::warning(format!("found {more} of earlier boards")))
    }
}
