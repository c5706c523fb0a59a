//! Looks below a number that is alone on its line, since it may be a count, an answer or a header.

use super::boundary::{self, parses};
use super::typos::is_likely_typo;
use crate::base::text::lines::{LONGEST_GAP, Line, Lines, NeedMore};
use crate::spec::parse::{Class, Confidence, Parse};

/// Whether a case count can stand at some place in the text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum CountIs {
    Required,
    Possible,
    Impossible,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Below {
    /// The start of an instance, of which the number is no part.
    Header,
    /// Data that the number would head.
    Rows,
    /// A note, or the end of the text.
    Nothing,
}

/// `could_be_header` tells whether an instance can start with the number on `line`.
pub(super) fn what_is_below<P: Parse>(
    layout: P::Layout,
    line: Line,
    rest: Lines,
    could_be_header: bool,
    count: CountIs,
) -> Result<Below, NeedMore> {
    let is_note = |line: Line| P::classify(layout, line) == Class::Note;
    let is_data = |line: Line| P::classify(layout, line) == Class::Data || is_likely_typo(line);
    let is_row = |line: Line| line.is_numbers() && line.numbers::<1>().is_none();
    let mut after_next = rest;
    let mut next = after_next.look()?;
    // A row under what looks like a note shows that the note is a mistyped row.
    let has_rows =
        next.is_some_and(is_data) || (could_be_header && after_next.peek()?.is_some_and(is_row));
    let otherwise = if has_rows { Below::Rows } else { Below::Nothing };
    // A title may stand between a count and the first header.
    while count != CountIs::Impossible
        && next.is_some_and(is_note)
        && after_next.offset - rest.offset < LONGEST_GAP
    {
        next = after_next.look()?;
    }
    let Some(next) = next else { return Ok(otherwise) };
    let promise = P::header(layout, next, after_next)?;
    // The judge's own count stays one even if the first header is damaged.
    if promise.is_none() && (count != CountIs::Required || next.numbers::<1>().is_none()) {
        return Ok(otherwise);
    }
    let looks_like_row = promise.is_none_or(|promise| promise.confidence < Confidence::Likely);
    let is_header = if !could_be_header {
        true
    } else if looks_like_row && count == CountIs::Impossible && next.numbers::<2>().is_some() {
        // HackerRank's number of ladders, above a ladder that could be a header in its older layout.
        false
    } else if !parses::<P>(layout, line, rest)? {
        true
    } else if looks_like_row && count != CountIs::Required {
        false
    } else {
        // The number starts a valid board, as any `1` above a jelly board's N does. It is no part
        // of one only if the header below starts a valid board too, or has rows that need it.
        parses::<P>(layout, next, after_next)?
            || rest.unless_stalled(leaves_row::<P>(layout, line, rest), false)?
    };
    Ok(if is_header { Below::Header } else { otherwise })
}

/// Whether the board that starts with `first` is followed by a row that starts no instance.
fn leaves_row<'a, P: Parse>(
    layout: P::Layout,
    first: Line<'a>,
    mut rest: Lines<'a>,
) -> Result<bool, NeedMore> {
    if P::read(layout, first, &mut rest).is_err() {
        return Ok(false);
    }
    // What looks like a note may be a mistyped row, so the line under it is looked at too.
    for _ in 0..2 {
        if let Some(line) = rest.look()?.filter(|&line| !boundary::is_note::<P>(layout, line)) {
            return Ok(P::header(layout, line, rest)?.is_none());
        }
    }
    Ok(false)
}
