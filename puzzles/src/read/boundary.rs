//! Where an instance starts and ends.
//!
//! The rule is that an instance starts where a board parses. Two things qualify it, because a
//! header can look just like a row, as in snakes. A gap is a blank line or a note.
//!
//! - A board may not swallow another that starts after a gap, nor leave a row of its own
//!   behind: see [`read`].
//! - After an error, a line that looks like a header must also be in the right place, or start a
//!   valid board: see [`starts_here`].
//!
//! A header *promises* a number of lines: `3` promises three rows of jelly. When an instance is
//! broken, [`read`] hands that promise to `resync`, which passes those lines and no more.

use super::typos::{ends_with_two_numbers, is_likely_typo, last_two_numbers};
use crate::base::failure::Failure;
use crate::base::text::error::ReadError;
use crate::base::text::lines::{Line, Lines, NeedMore, ParseStop};
use crate::spec::parse::{Class, Confidence, Parse};

/// Where a line stands, relative to the instance above it.
#[derive(Clone, Copy, Default)]
pub(super) struct Position {
    /// A blank line or a note comes just before it.
    pub(super) is_after_gap: bool,
    /// The header above promised this line to its own instance.
    pub(super) is_inside: bool,
    /// It is the first line after those that the header above promised.
    pub(super) is_at_end: bool,
    /// It is the promised line that the parser could not take for a row.
    pub(super) is_misfit: bool,
}

/// The lines that a board took.
#[derive(Clone, Copy)]
pub(super) struct Extent {
    pub(super) first_line: u64,
    pub(super) is_one_line: bool,
    pub(super) follows_blank: bool,
}

/// Whether an instance, valid or not, starts with `line`, which could also be part of the last.
///
/// The less a line looks like a header, the more else it needs. It is well placed after a gap, just
/// past the promised lines, or where the parser gave up.
///
/// | Confidence | Starts an instance if |
/// |---|---|
/// | `Certain` | always |
/// | `Likely` | it follows a gap, is past the promised lines, or starts a valid board |
/// | `Usual` | it is just past the promised lines and not the last of its block, or as for `Possible` |
/// | `Possible` | it is well placed, and starts a valid board or is a case count |
/// | no header | it is well placed, and is a case count |
pub(super) fn starts_here<P: Parse>(
    layout: P::Layout,
    line: Line,
    rest: Lines,
    position: Position,
) -> Result<bool, NeedMore> {
    let Position { is_after_gap, is_inside, is_at_end, is_misfit } = position;
    let promise = P::header(layout, line, rest)?;
    let has_rows = promise.is_some_and(|promise| promise.lines != Some(0));
    let is_well_placed = is_after_gap || is_at_end || (is_misfit && has_rows);
    Ok(match promise.map(|promise| promise.confidence) {
        Some(Confidence::Certain) => true,
        Some(Confidence::Likely) => is_after_gap || !is_inside || parses::<P>(layout, line, rest)?,
        _ if !is_well_placed => false,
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
    is_ok(read_rows::<P>(layout, first, &mut rest))
}

/// Reads the instance that starts with `first`. After an error, `rest` is where to look for the
/// next instance.
pub(super) fn read<'a, P: Parse>(
    layout: P::Layout,
    first: Line<'a>,
    rest: &mut Lines<'a>,
) -> Result<Result<P, Broken>, ParseStop> {
    let start = *rest;
    let outcome = read_rows::<P>(layout, first, rest);
    let parsed_until = rest.number;
    let (error, lines_left) = match outcome {
        Ok(board) => {
            let is_one_line = rest.offset == start.offset;
            let extent = Extent {
                first_line: first.number,
                is_one_line,
                follows_blank: first.follows_blank,
            };
            let Some(error) = surplus_row(&board, layout, extent, *rest)? else {
                return Ok(Ok(board));
            };
            // The surplus row is passed. There may be more of them, so nothing is promised.
            rest.look()?;
            (error, None)
        }
        // Every line was there and has been passed, but a value is not allowed.
        Err(ParseStop::Refused(error)) => (*error, Some(0)),
        // The lines are not as promised, so the next instance may start among them.
        Err(ParseStop::Malformed(error)) => {
            *rest = start;
            (*error, P::header(layout, first, start)?.and_then(|promise| promise.lines))
        }
        Err(stop) => return Err(stop),
    };
    let is_double_spaced =
        start.peek()?.is_some_and(|second| second.follows_blank) && lines_left != Some(0);
    Ok(Err(Broken { error, remainder: Remainder { lines_left, parsed_until, is_double_spaced } }))
}

/// An instance that gave no board.
pub(super) struct Broken {
    pub(super) error: ReadError,
    pub(super) remainder: Remainder,
}

/// What is known of the lines that belong to a broken instance.
#[derive(Clone, Copy, Default)]
pub(super) struct Remainder {
    /// The lines that its header still promises. `None` if it made no promise, or that is past.
    pub(super) lines_left: Option<usize>,
    /// The first line that its parser did not look at.
    pub(super) parsed_until: u64,
    /// It has a blank line under its first, so that a blank line does not show its end.
    pub(super) is_double_spaced: bool,
}

/// Whether `first` was pasted twice: a valid board starts with the same line, straight under it.
pub(super) fn is_repeated<P: Parse>(
    layout: P::Layout,
    first: Line,
    mut rest: Lines,
) -> Result<bool, NeedMore> {
    match rest.look()? {
        Some(next) if next.text == first.text => {
            let has_rows =
                P::header(layout, next, rest)?.is_some_and(|promise| promise.lines != Some(0));
            Ok(has_rows && parses::<P>(layout, next, rest)?)
        }
        _ => Ok(false),
    }
}

/// The two numbers at the end of a note, if they are the header of the rows under it. Were they
/// skipped with the note, the first row could pass for the header and give a wrong answer.
pub(super) fn header_in_note<'a, P: Parse>(
    layout: P::Layout,
    note: Line<'a>,
    rest: Lines<'a>,
) -> Result<Option<Line<'a>>, NeedMore> {
    let header = last_two_numbers(note);
    if header.numbers::<2>().is_none() {
        return Ok(None);
    }
    let has_rows_like_it = P::header(layout, header, rest)?
        .is_some_and(|promise| promise.confidence == Confidence::Usual && promise.lines != Some(0));
    let mut below = rest.until_blank();
    if !has_rows_like_it {
        return Ok(None);
    }
    let Some(first_row) = below.look()? else { return Ok(None) };
    let is_header = is_in_judges_order::<P>(layout, header, rest.until_blank())?
        && !is_in_judges_order::<P>(layout, first_row, below)?;
    Ok(is_header.then_some(header))
}

/// The error for a board that has one more row straight after its last. A pipe that pauses there
/// is taken at its word, so that it gets its answer.
pub(super) fn surplus_row<P: Parse>(
    board: &P,
    layout: P::Layout,
    extent: Extent,
    after: Lines,
) -> Result<Option<ReadError>, NeedMore> {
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
                let position = Position { is_at_end: true, ..Position::default() };
                starts_here::<P>(layout, next, rest, position)?
            }
        };
        Ok((!is_header).then(|| next.error(Failure::invalid(cause))))
    };
    after.unless_stalled(find(), None)
}

/// Parses a board, unless it would swallow another that starts after a gap: more likely it lacks a
/// line. It is taken as written, though, if it is just what the judge would write, blank lines aside,
/// and so is whatever touches it below.
fn read_rows<'a, P: Parse>(
    layout: P::Layout,
    first: Line<'a>,
    rest: &mut Lines<'a>,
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
    let swallowed = first_board_within::<P>(layout, start, rest.offset, outcome.is_ok());
    let Some(line) = rest.unless_stalled(swallowed, None)? else { return outcome };
    let is_as_written = || {
        if !is_in_judges_order::<P>(layout, first, start)? {
            return Ok(false);
        }
        let mut below = *rest;
        match below.look()? {
            Some(next) if !next.follows_blank && !is_note::<P>(layout, next) => {
                is_in_judges_order::<P>(layout, next, below)
            }
            _ => Ok(true),
        }
    };
    if rest.unless_stalled(is_as_written(), true)? {
        return outcome;
    }
    Err(first.malformed(format!(
        "{} are missing: the header calls for more than there are before what reads as a new \
         board on line {line}",
        P::ROWS
    )))
}

/// The first line before the offset `end` that starts a board with no blank line in it, and that
/// follows a gap or is unlike a row. `are_valid_rows` tells that the lines parsed as rows.
fn first_board_within<P: Parse>(
    layout: P::Layout,
    mut lines: Lines,
    end: usize,
    are_valid_rows: bool,
) -> Result<Option<u64>, NeedMore> {
    let mut follows_note = false;
    while lines.offset < end
        && let Some(line) = lines.look()?
    {
        let mut block = lines.until_blank();
        let is_candidate = P::header(layout, line, block)?.is_some_and(|promise| {
            // One line that is both a valid row and a whole board is taken for the row.
            let is_row = are_valid_rows && promise.lines == Some(0);
            !is_row
                && (line.follows_blank || follows_note || promise.confidence >= Confidence::Likely)
        });
        if is_candidate && is_ok(P::read(layout, line, &mut block))? {
            // Rows read as a board by chance, but seldom as one that ends where its block does.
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

/// Whether a board starts with `first` that the judge would write with the same words.
fn is_in_judges_order<'a, P: Parse>(
    layout: P::Layout,
    first: Line<'a>,
    mut rest: Lines<'a>,
) -> Result<bool, NeedMore> {
    let board = match P::read(layout, first, &mut { rest }) {
        Ok(board) => board,
        stop => return is_ok(stop),
    };
    let mut exact = String::new();
    let lines = std::iter::once(first).chain(std::iter::from_fn(|| rest.look().ok().flatten()));
    let mut typed = lines.flat_map(Line::fields);
    Ok(board.write(layout, &mut exact).is_ok()
        && exact.split_ascii_whitespace().all(|word| typed.next() == Some(word.as_bytes())))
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
