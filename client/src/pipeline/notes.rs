//! Holds instances back until the answers that are noted after them can no longer come.

use super::chunk::{Content, Origin};
use std::collections::VecDeque;

pub(super) struct AwaitingNotes {
    held: VecDeque<Content>,
    /// The instances in `held`, and one for everything else there.
    size: usize,
    /// How many instances may stand between one and its answer, as under a heading that has the
    /// answers to several.
    reach: usize,
    /// How many of `held` are at or before the last one that has all its answers.
    answered: usize,
}

fn size_of(content: &Content) -> usize {
    content.instances().max(1)
}

impl AwaitingNotes {
    pub(super) fn new(reach: usize) -> Self {
        Self { held: VecDeque::new(), size: 0, reach, answered: 0 }
    }

    pub(super) fn push(&mut self, content: Content) {
        self.size += size_of(&content);
        self.held.push_back(content);
    }

    /// Gives `answer` to the instance at `index`, unless it has one.
    pub(super) fn note(&mut self, index: u64, answer: String) {
        for (at, content) in self.held.iter_mut().enumerate().rev() {
            let Content::Boards(boards) = content else { continue };
            let Some(position) = index.checked_sub(boards.batch.first_index()) else { continue };
            let length = boards.batch.len() as u64;
            if let Origin::Text(notes) = &mut boards.origin
                && position < length
                && let Err(place) = notes.binary_search_by_key(&index, |&(own, _)| own)
            {
                notes.insert(place, (index, answer));
                if position + 1 == length {
                    self.answered = self.answered.max(at + 1);
                }
            }
            return;
        }
    }

    /// The oldest content, if no answer can come for it any more.
    pub(super) fn pop(&mut self, has_ended: bool) -> Option<Content> {
        let first = self.held.front()?;
        let is_ready = has_ended
            || self.answered > 0
            || !matches!(first, Content::Boards(_))
            || self.size - size_of(first) >= self.reach;
        if !is_ready {
            return None;
        }
        self.size -= size_of(first);
        self.answered = self.answered.saturating_sub(1);
        self.held.pop_front()
    }
}
