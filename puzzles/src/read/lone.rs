//! Looks below a number that is alone on its line, since it may be a count, an answer or a header.

use super::slips::is_likely_slip;
use crate::base::text::lines::{LONGEST_GAP, Line, Lines, NeedMore};
use crate::spec::parse::{Class, Likeness, Parse, reads};

/// What the text so far leads one to expect.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Expect {
    Count,
    CountOrInstance,
    Instance,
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
pub(super) fn what_follows<P: Parse>(
    layout: P::Layout,
    line: Line,
    rest: Lines,
    could_be_header: bool,
    expect: Expect,
) -> Result<Below, NeedMore> {
    let mut after_next = rest;
    let mut next = after_next.look()?;
    let is_data = |line: Line| P::classify(layout, line) == Class::Data || is_likely_slip(line);
    // A row under what looks like a note shows that the note is a mistyped row.
    let is_row = |row: Line| row.is_numbers() && row.numbers::<1>().is_none();
    let has_rows =
        next.is_some_and(is_data) || (could_be_header && after_next.peek()?.is_some_and(is_row));
    // A title may stand between a count and the first header.
    while expect != Expect::Instance
        && next.is_some_and(|next| P::classify(layout, next) == Class::Note)
        && after_next.place.offset - rest.place.offset < LONGEST_GAP
    {
        next = after_next.look()?;
    }
    let Some(next) = next else { return Ok(if has_rows { Below::Rows } else { Below::Nothing }) };
    let is_header = match P::likeness(layout, next, after_next)? {
        Likeness::No => false,
        _ if !could_be_header => true,
        // Without a count to explain it, a pair of numbers under a header is that header's row.
        Likeness::LikeRows { .. }
            if expect == Expect::Instance && next.numbers::<2>().is_some() =>
        {
            false
        }
        _ if !reads::<P>(layout, line, rest)? => true,
        // The number starts a valid instance, so a line that may well be its row is one.
        Likeness::LikeRows { .. } if expect != Expect::Count => false,
        _ => reads::<P>(layout, next, after_next)?,
    };
    Ok(match (is_header, has_rows) {
        (true, _) => Below::Header,
        (false, true) => Below::Rows,
        (false, false) => Below::Nothing,
    })
}
