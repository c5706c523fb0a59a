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
    /// Each board's position in `lines`. A small table is a quick one.
    positions: HashMap<u64, u32>,
    /// The line on which each board came first.
    lines: Vec<u64>,
    /// Each input's label, after the position of its first board.
    labels: Vec<(usize, Arc<str>)>,
    repeats: u64,
}

impl Duplicates {
    /// Returns a warning for each repeat, while they are few.
    pub(super) fn add(&mut self, (label, boards): Boards) -> Vec<Message> {
        let mut warnings = Vec::new();
        if self.lines.len() < MOST_REMEMBERED && !boards.is_empty() {
            self.labels.push((self.lines.len(), label.clone()));
        }
        for (fingerprint, line) in boards {
            if let Some(&first) = self.positions.get(&fingerprint) {
                self.repeats += 1;
                if self.repeats <= MOST_NAMED {
                    let text = format!("this board repeats {}", self.place(first as usize));
                    warnings.push(Message::warning(text).at(label.to_string(), Some(line)));
                }
            } else if self.lines.len() < MOST_REMEMBERED {
                self.positions.insert(fingerprint, self.lines.len() as u32);
                self.lines.push(line);
            }
        }
        warnings
    }

    fn place(&self, position: usize) -> String {
        let later_labels = self.labels.partition_point(|&(first, _)| first <= position);
        format!("{}:{}", self.labels[later_labels - 1].1, self.lines[position])
    }

    pub(super) fn conclusion(&self) -> Option<Message> {
        let more = counted(self.repeats.saturating_sub(MOST_NAMED), "more repeat");
        (self.repeats > MOST_NAMED)
            .then(|| Message::warning(format!("found {more} of earlier boards")))
    }
}
