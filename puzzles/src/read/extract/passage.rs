//! Tells a passage that holds a board from the stray numbers of a comment or a string.

use crate::base::text::lines::{End, Lines};
use crate::spec::parse::{Class, Confidence, Parse};

/// Whether some line is a header with a row under it. The board may be broken: it must then get
/// its error, and not be skipped as a note. `text` ends in a newline.
pub(super) fn holds_board<P: Parse>(layout: P::Layout, text: &[u8]) -> bool {
    let mut lines = Lines::new(text, 1, End::Closed);
    while let Ok(Some(line)) = lines.look() {
        let Ok(Some(promise)) = P::header(layout, line, lines) else { continue };
        let is_row = |next| P::classify(layout, next) != Class::Note;
        let has_row = matches!(lines.peek(), Ok(Some(next)) if is_row(next));
        // Two lines of numbers are too common in comments to mean a board.
        let is_tiny = promise.lines.is_some_and(|lines| lines < 2);
        let is_header = || {
            promise.confidence >= Confidence::Usual || P::read(layout, line, &mut { lines }).is_ok()
        };
        if has_row && !is_tiny && is_header() {
            return true;
        }
        if is_tiny
            && has_row
            && line.fields().nth(1).is_some()
            && P::read(layout, line, &mut { lines }).is_ok()
        {
            return true;
        }
    }
    false
}

/// The length of the first line of `text`, with its end.
pub(super) fn line_length(text: &[u8]) -> usize {
    match memchr::memchr2(b'\n', b'\r', text) {
        Some(at) if text[at..].starts_with(b"\r\n") => at + 2,
        Some(at) => at + 1,
        None => text.len(),
    }
}
