//! Tells a passage that holds a board from the stray numbers of a comment or a string.

use crate::base::text::lines::{End, Line, Lines};
use crate::spec::parse::{Class, Confidence, Parse};

/// How many unconvincing headers of a passage are tried. Each line of a long table may be one, so
/// reading on from all of them would take quadratic time.
const MOST_TRIES: usize = 16;

/// Whether a board starts on some line of `text`, which ends in a line end.
pub(super) fn holds_board<P: Parse>(layout: P::Layout, text: &[u8]) -> bool {
    let mut lines = Lines::new(text, 1, End::Closed);
    let mut tries = 0;
    while let Ok(Some(line)) = lines.look() {
        match header::<P>(layout, line, lines) {
            Some(Header::Convincing) => return true,
            Some(Header::Doubtful) if tries < MOST_TRIES => {
                tries += 1;
                if is_valid_board::<P>(layout, line, lines) {
                    return true;
                }
            }
            _ => {}
        }
    }
    false
}

/// Whether a board starts on the first line of `text`.
pub(super) fn starts_with_board<P: Parse>(layout: P::Layout, text: &[u8]) -> bool {
    let mut lines = Lines::new(text, 1, End::Closed);
    let Ok(Some(line)) = lines.look() else { return false };
    header::<P>(layout, line, lines).is_some_and(|header| {
        header == Header::Convincing || is_valid_board::<P>(layout, line, lines)
    })
}

/// Whether `text` starts with a valid board of several lines, and no further data touches it.
pub(super) fn is_one_board<P: Parse>(layout: P::Layout, text: &[u8]) -> bool {
    let mut lines = Lines::new(text, 1, End::Closed).until_blank();
    let Ok(Some(first)) = lines.look() else { return false };
    let first_end = lines.offset;
    P::read(layout, first, &mut lines).is_ok()
        && lines.offset > first_end
        && !matches!(lines.peek(), Ok(Some(next)) if P::classify(layout, next) == Class::Data)
}

#[derive(PartialEq, Eq)]
enum Header {
    /// Its board may be broken: that must then get its error, and not be skipped as a note.
    Convincing,
    /// It counts only if its board is valid.
    Doubtful,
}

/// What kind of header `line` is, if it is one and has a row under it.
fn header<'a, P: Parse>(layout: P::Layout, line: Line<'a>, rest: Lines<'a>) -> Option<Header> {
    let Ok(Some(promise)) = P::header(layout, line, rest) else { return None };
    let Ok(Some(row)) = rest.peek() else { return None };
    // Two single numbers are too common in comments to mean a board.
    let is_two_numbers = line.numbers::<1>().is_some() && row.numbers::<1>().is_some();
    if P::classify(layout, row) == Class::Note || (is_two_numbers && promise.lines.is_some()) {
        return None;
    }
    let is_convincing =
        promise.confidence >= Confidence::Usual && promise.lines.is_none_or(|lines| lines > 1);
    Some(if is_convincing { Header::Convincing } else { Header::Doubtful })
}

/// Whether the first line of `text` is a whole board.
pub(super) fn is_board_on_one_line<P: Parse>(layout: P::Layout, text: &[u8]) -> bool {
    let mut lines = Lines::new(&text[..line_length(text)], 1, End::Closed);
    matches!(lines.look(), Ok(Some(line)) if is_valid_board::<P>(layout, line, lines))
}

/// Whether a valid board starts with `first`, and is more than a header such as `0 0`.
fn is_valid_board<'a, P: Parse>(layout: P::Layout, first: Line<'a>, mut rest: Lines<'a>) -> bool {
    let first_end = rest.offset;
    P::read(layout, first, &mut rest).is_ok()
        && (rest.offset > first_end || first.fields().nth(2).is_some())
}

/// The length of the first line of `text`, with its end.
pub(super) fn line_length(text: &[u8]) -> usize {
    match memchr::memchr2(b'\n', b'\r', text) {
        Some(at) if text[at..].starts_with(b"\r\n") => at + 2,
        Some(at) => at + 1,
        None => text.len(),
    }
}
