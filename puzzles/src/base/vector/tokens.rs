//! The fast tokeniser: it turns text into one byte for each number or line end.
//!
//! It knows only what judges' files consist of: small numbers, -1, separators and line ends.
//! Anything else becomes a token that no fast path accepts, so the general parser reads that
//! instance.

use super::Vector;

/// Tokens up to this are the number itself.
pub(crate) const LARGEST_NUMBER: u8 = 199;
pub(crate) const MINUS_ONE: u8 = 201;
pub(crate) const LINE_END: u8 = 254;
/// Stands for any other text. So does every value that is not named here.
pub(crate) const ODD: u8 = 255;

/// How many tokens may be read past the last real one. They are all [`ODD`].
pub(crate) const PADDING: usize = 64;

/// The whole lines of a text, as tokens.
pub(crate) struct Tokens<'a> {
    text: &'a [u8],
    /// The tokens, and then the padding.
    pub(crate) padded: &'a [u8],
}

impl<'a> Tokens<'a> {
    #[inline(always)]
    pub(crate) fn scan<V: Vector>(vector: V, text: &'a [u8], store: &'a mut Vec<u8>) -> Self {
        let text = match text {
            [.., b'\n'] => text,
            _ => &text[..memchr::memrchr(b'\n', text).map_or(0, |last| last + 1)],
        };
        if store.len() < text.len() + PADDING {
            *store = vec![0; (text.len() + PADDING).next_power_of_two()];
        }
        let count = vector.enter(
            #[inline(always)]
            || vector.tokenise(text, store),
        );
        store[count..count + PADDING].fill(ODD);
        Self { text, padded: &store[..count + PADDING] }
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.padded.len() - PADDING
    }

    /// Where in the text the line starts whose first token is at `position`.
    pub(crate) fn offset_of(&self, position: usize) -> usize {
        if position == 0 {
            return 0;
        } else if position == self.len() {
            return self.text.len();
        }
        let later_lines = memchr::memchr_iter(LINE_END, &self.padded[position..]).count();
        start_of_last_lines(self.text, later_lines)
    }
}

/// Where the last `count` lines of `text` start. The text ends in a newline.
pub(crate) fn start_of_last_lines(text: &[u8], count: usize) -> usize {
    memchr::memrchr_iter(b'\n', text).nth(count).map_or(0, |newline| newline + 1)
}
