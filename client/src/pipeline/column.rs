//! A text, or none, for each of many cases.

use std::ops::Range;

/// No text has this place.
const NOWHERE: Range<usize> = usize::MAX..usize::MAX;

/// The texts share one allocation. The column may end before the cases do.
#[derive(Default)]
pub(super) struct Column {
    texts: String,
    places: Vec<Range<usize>>,
}

impl Column {
    pub(super) fn len(&self) -> usize {
        self.places.len()
    }

    pub(super) fn is_empty(&self) -> bool {
        self.places.is_empty()
    }

    #[inline]
    pub(super) fn get(&self, position: usize) -> Option<&str> {
        self.texts.get(self.places.get(position)?.clone())
    }

    /// Gives `text` to the case at `position`. No later one may have a text yet.
    #[inline]
    pub(super) fn put(&mut self, position: usize, text: &str) {
        if self.places.len() != position {
            self.places.resize(position, NOWHERE);
        }
        self.places.push(self.texts.len()..self.texts.len() + text.len());
        self.texts += text;
    }
}
