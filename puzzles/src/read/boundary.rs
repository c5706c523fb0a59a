//! Where an instance starts and ends.
//!
//! The rule is that an instance starts where a board parses. Two things qualify it, because a
//! header can look just like a row, as in snakes. A gap is a blank line or a note.
//!
//! - A board may not swallow another that starts after a gap, nor leave a row of its own
//!   behind: see [`read`].
//! - After an error, a line needs a second sign before it is believed: see [`starts_here`].

use super::typos::{ends_with_two_numbers, is_likely_typo};
use crate::base::text::lines::{Line, Lines, NeedMore, ParseStop};
use crate::spec::parse::{Class, Confidence, Parse};

/// Where a line stands, relative to the instance above it.
#[derive(Clone, Copy)]
pub(super) struct Position {
    /// A blank line or a note comes just before it.
    pub(super) is_after_gap: bool,
    /// The header above promised this line to its own instance.
    pub(super) is_inside: bool,
    /// It is the first line after those that the header above promised.
    pub(super) is_at_end: bool,
}

/// The lines that a board took.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) first_line: u64,
    pub(super) is_one_line: bool,
    pub(super) follows_blank: bool,
}

/// Whether an instance, valid or not, starts with `line`, which could also be part of the last.
pub(super) fn starts_here<P: Parse>(
    layout: P::Layout,
    line: Line,
    rest: Lines,
    position: Position,
) -> Result<bool, NeedMore> {
    let Position { is_after_gap, is_inside, is_at_end } = position;
    let confidence = P::header(layout, line, rest)?.map(|promise| promise.confidence);
    Ok(match confidence {
        Some(Confidence::Certain) => true,
        Some(Confidence::Likely) => is_after_gap || !is_inside || parses::<P>(layout, line, rest)?,
        _ if !is_after_gap && !is_at_end => false,
        // A header has its rows straight under it; a surplus row is the last of its block.
        Some(Confidence::Usual) if is_at_end && !is_last_of_block(line, rest)? => true,
        Some(_) if parses::<P>(layout, line, rest)? => true,
        _ => is_case_count::<P>(layout, line, rest)?,
    })
}

/// Whether a valid board starts with `first`.
pub(super) fn parses<'a, P: Parse>(
    layout: P::Layout,
    first: Line<'a>,
    mut rest: Lines<'a>,
) -> Result<bool, NeedMore> {
    is_ok(read_rows::<P>(layout, first, &mut rest, first.follows_blank))
}

/// Reads the instance that starts with `first`. `is_parted` tells whether anything stands between
/// it and the instance above. After an error, `rest` is past the lines known to belong to it.
pub(super) fn read<'a, P: Parse>(
    layout: P::Layout,
    first: Line<'a>,
    rest: &mut Lines<'a>,
    is_parted: bool,
) -> Result<P, Broken> {
    let start = *rest;
    let board = match read_rows::<P>(layout, first, rest, is_parted) {
        Ok(board) => board,
        Err(stop @ ParseStop::Refused(_)) => return Err(Broken { stop, lines_left: Some(0) }),
        Err(stop) => {
            *rest = start;
            let promise = P::header(layout, first, start)?;
            // A first line that was pasted twice starts one instance, not two.
            let is_whole = promise.is_some_and(|promise| promise.lines == Some(0));
            if !is_whole && start.until_blank().peek()?.is_some_and(|next| next.text == first.text)
            {
                rest.look()?;
            }
            return Err(Broken { stop, lines_left: promise.and_then(|promise| promise.lines) });
        }
    };
    let is_one_line = rest.offset == start.offset;
    let extent =
        Extent { first_line: first.number, is_one_line, follows_blank: first.follows_blank };
    match surplus_row(&board, layout, extent, *rest)? {
        None => Ok(board),
        Some(stop) => {
            rest.look()?;
            Err(Broken { stop, lines_left: None })
        }
    }
}

/// An instance that gave no board.
pub(super) struct Broken {
    pub(super) stop: ParseStop,
    /// How many more lines it should take, if that is known.
    pub(super) lines_left: Option<usize>,
}

impl<Stop: Into<ParseStop>> From<Stop> for Broken {
    fn from(stop: Stop) -> Self {
        Self { stop: stop.into(), lines_left: None }
    }
}

/// The error for a board that has one more row straight after its last. A pipe that pauses there
/// is taken at its word, so that it gets its answer.
pub(super) fn surplus_row<P: Parse>(
    board: &P,
    layout: P::Layout,
    extent: Extent,
    after: Lines,
) -> Result<Option<ParseStop>, NeedMore> {
    let find = || {
        let mut rest = after;
        let Some(next) = rest.look()?.filter(|next| !next.follows_blank) else { return Ok(None) };
        let Some(cause) = board.surplus_row(layout, extent.first_line, next) else {
            return Ok(None);
        };
        let is_header = match P::header(layout, next, rest)? {
            None => false,
            // The last row of a 5x5 jelly board can read as a 2x2 board on one line.
            Some(promise) if promise.lines == Some(0) && !extent.is_one_line => false,
            // Where blank lines part the boards, a header would have one above it too.
            Some(_) if extent.follows_blank && rest.peek()?.is_none() => {
                parses::<P>(layout, next, rest)?
            }
            Some(_) => {
                let position = Position { is_after_gap: false, is_inside: false, is_at_end: true };
                starts_here::<P>(layout, next, rest, position)?
            }
        };
        Ok((!is_header).then(|| next.malformed(cause)))
    };
    after.unless_stalled(find(), None)
}

/// Parses a board, unless it would swallow another that starts after a gap: more likely it
/// lacks a line. It is taken as written, though, if it has a gap above and below it, and
/// its numbers are in the judge's own order.
fn read_rows<'a, P: Parse>(
    layout: P::Layout,
    first: Line<'a>,
    rest: &mut Lines<'a>,
    is_parted: bool,
) -> Result<P, ParseStop> {
    let start = *rest;
    let outcome = P::read(layout, first, rest);
    let may_span_gap = match outcome {
        Ok(_) => rest.blanks > start.blanks,
        // A note of the right width may have stood in for a missing row.
        Err(ParseStop::Refused(_)) => true,
        Err(_) => false,
    };
    if !may_span_gap {
        return outcome;
    }
    let swallowed = first_board_after_gap::<P>(layout, start, rest.offset);
    let Some(line) = rest.unless_stalled(swallowed, None)? else { return outcome };
    if let Ok(board) = &outcome
        && is_parted
        && is_in_judges_order(board, layout, first, start)
        && rest.unless_stalled(is_at_gap::<P>(layout, *rest), true)?
    {
        return outcome;
    }
    Err(first.malformed(format!(
        "{} are missing: the header calls for more than there are before what reads as a new \
         board on line {line}",
        P::ROWS
    )))
}

/// The first line before the offset `end` that follows a gap and starts a board which has
/// no blank line in it and a gap after it.
fn first_board_after_gap<P: Parse>(
    layout: P::Layout,
    mut lines: Lines,
    end: usize,
) -> Result<Option<u64>, NeedMore> {
    let mut follows_note = false;
    while lines.offset < end
        && let Some(line) = lines.look()?
    {
        let mut block = lines.until_blank();
        if (line.follows_blank || follows_note)
            && P::header(layout, line, block)?.is_some()
            && is_ok(P::read(layout, line, &mut block))?
        {
            let ends_here = match block.look()? {
                Some(next) if P::classify(layout, next) == Class::Data => {
                    is_ok(P::read(layout, next, &mut block))?
                }
                _ => true,
            };
            if ends_here {
                return Ok(Some(line.number));
            }
        }
        follows_note = is_note::<P>(layout, line);
    }
    Ok(None)
}

/// Whether the judge would write the board with the same words, whatever the spacing.
fn is_in_judges_order<P: Parse>(
    board: &P,
    layout: P::Layout,
    first: Line,
    mut rest: Lines,
) -> bool {
    let mut exact = String::new();
    let lines = std::iter::once(first).chain(std::iter::from_fn(|| rest.look().ok().flatten()));
    let mut typed = lines.flat_map(Line::fields);
    board.write(layout, &mut exact).is_ok()
        && exact.split_ascii_whitespace().all(|word| typed.next() == Some(word.as_bytes()))
}

/// Whether a blank line, a note or the end of the text comes next.
fn is_at_gap<P: Parse>(layout: P::Layout, lines: Lines) -> Result<bool, NeedMore> {
    let next = lines.until_blank().peek()?;
    Ok(next.is_none_or(|next| is_note::<P>(layout, next)))
}

/// Whether `line` could be a row, and has a blank line under it and more text after that.
fn is_last_of_block(line: Line, rest: Lines) -> Result<bool, NeedMore> {
    Ok(line.fields().nth(1).is_some() && rest.peek()?.is_some_and(|next| next.follows_blank))
}

/// Whether `line` is a single number above a valid board that starts with one too.
fn is_case_count<P: Parse>(
    layout: P::Layout,
    line: Line,
    mut rest: Lines,
) -> Result<bool, NeedMore> {
    if line.numbers::<1>().is_none() {
        return Ok(false);
    }
    match rest.look()? {
        Some(next) if next.numbers::<1>().is_some() && !next.follows_blank => {
            parses::<P>(layout, next, rest)
        }
        _ => Ok(false),
    }
}

/// Whether a line is a note, and not a row with a typo.
pub(super) fn is_note<P: Parse>(layout: P::Layout, line: Line) -> bool {
    P::classify(layout, line) == Class::Note
        && !is_likely_typo(line)
        && !ends_with_two_numbers(line)
}

fn is_ok<P>(outcome: Result<P, ParseStop>) -> Result<bool, NeedMore> {
    match outcome {
        Err(ParseStop::NeedMore) => Err(NeedMore),
        outcome => Ok(outcome.is_ok()),
    }
}
