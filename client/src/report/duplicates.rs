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

/// The same for equal boards of one judge, however they were written.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Fingerprint(u64);

impl Fingerprint {
    pub(super) fn of_each(batch: &Batch) -> impl Iterator<Item = Self> {
        let hasher = FixedState::with_seed(FixedState::default().hash_one(batch.judge().name()));
        batch.instances().map(move |board| Self(hasher.hash_one(board)))
    }
}

#[derive(Default)]
pub(super) struct Duplicates {
    /// Where each board came first: the input's label, and the line.
    first_places: HashMap<Fingerprint, (Arc<str>, u64)>,
    repeats: u64,
}

impl Duplicates {
    /// Returns a warning for each repeat, while they are few.
    pub(super) fn add(&mut self, label: &str, boards: &[(Fingerprint, u64)]) -> Vec<Message> {
        let label: Arc<str> = label.into();
        let mut warnings = Vec::new();
        for &(fingerprint, line) in boards {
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
        let unnamed = self.repeats.checked_sub(MOST_NAMED).filter(|&count| count > 0)?;
        Some(Message::warning(format!(
            "found {} of earlier boards",
            counted(unnamed, "more repeat")
        )))
    }
}
