//! Boards in string literals, block comments and HTML, whose delimiters share a line with data.
//!
//! The delimiters and the code around them are put on lines of their own, where they are notes:
//!
//! ```text
//! run("2\n1 1\n" +          run("
//!     "1 -1");        =>    2
//!                           1 1
//!                           1 -1
//!                           ");
//! ```

use super::passage::{holds_board, is_one_board, line_length, starts_with_board};
use crate::base::text::fields::skip_separators;
use crate::base::text::lines::{Line, UNNUMBERED_BREAK};
use crate::read::typos::is_likely_typo;
use crate::spec::parse::{Class, Parse};

/// What people write for a line break within a line.
const ESCAPES: [&str; 5] = ["\\r\\n", "\\n", "<br>", "<br/>", "<br />"];
/// What data may follow on its line, besides a quote.
const OPENERS: [&str; 8] = ["/*", "\"(", "<pre>", "<code>", "\">", "<!--", "nput:", "입력:"];
const CLOSERS: [&str; 3] = ["*/", ")\"", "</"];

fn is_quote(byte: u8) -> bool {
    matches!(byte, b'"' | b'\'' | b'`')
}

/// How a row of data ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum RowEnd {
    /// At the end of its line, which takes this many bytes.
    Newline(usize),
    Escape(usize),
    Closer,
}

pub(super) fn extract<P: Parse>(layout: P::Layout, mut text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    while !text.is_empty() {
        let mut length = line_length(text);
        if let Some(start) = data_start::<P>(layout, &text[..length]) {
            let (rows, used) = unquote::<P>(layout, &text[start..]);
            let is_board = match text[..start].last() {
                // Data at the start of a line needs no proof: it would be read in any case.
                None => true,
                // `Input: 1` may be only the title of the board under it.
                Some(b':') => starts_with_board::<P>(layout, &rows),
                Some(_) => holds_board::<P>(layout, &rows),
            };
            if is_board {
                out.extend(&text[..start]);
                if start > 0 {
                    out.extend(UNNUMBERED_BREAK);
                }
                out.extend(rows);
                text = &text[start + used..];
                continue;
            }
            if text[start - 1] != b':' {
                length = start + used;
            }
        } else if let Some(start) = after_title(&text[..length])
            && is_one_board::<P>(layout, &text[start..])
        {
            out.extend(&text[..start]);
            out.extend(UNNUMBERED_BREAK);
            text = &text[start..];
            continue;
        }
        out.extend(&text[..length]);
        text = &text[length..];
    }
    out
}

/// Where a header of two numbers may start after a title, as in `ex) 2 1` or `Test 1: 2 1`. If
/// such a line were skipped, snakes would take the first jump for the header.
pub(super) fn after_title(line: &[u8]) -> Option<usize> {
    let start = 1 + memchr::memrchr2(b':', b')', line)?;
    Line::of(line[start..].trim_ascii()).numbers::<2>().map(|_| start)
}

/// Where data starts in a line that also holds a delimiter.
pub(super) fn data_start<P: Parse>(layout: P::Layout, line: &[u8]) -> Option<usize> {
    if !line.iter().any(|&byte| is_quote(byte) || matches!(byte, b'\\' | b'*' | b'<' | b':')) {
        return None;
    }
    let (row, end) = first_row(line);
    if !matches!(end, RowEnd::Newline(_)) && is_row::<P>(layout, row) {
        return Some(0);
    }
    (1..line.len()).find(|&start| {
        let before = &line[..start];
        let is_opened = is_quote(line[start - 1])
            || OPENERS.iter().any(|opener| before.ends_with(opener.as_bytes()));
        is_opened && starts_with_data::<P>(layout, &line[start..])
    })
}

/// The rows at the start of `text`, each with a line end, and the length of their source.
fn unquote<P: Parse>(layout: P::Layout, text: &[u8]) -> (Vec<u8>, usize) {
    let mut rows = Vec::new();
    let mut used = 0;
    let mut has_escape = false;
    let mut is_at_line_start = false;
    while used < text.len() {
        let (row, end) = first_row(&text[used..]);
        if is_at_line_start && !is_blank(row) && !is_row::<P>(layout, row) {
            break;
        }
        rows.extend(row.strip_suffix(b"\\").unwrap_or(row));
        used += row.len();
        is_at_line_start = matches!(end, RowEnd::Newline(_));
        match end {
            RowEnd::Newline(length) => {
                push_newline(&mut rows, &text[used..][..length]);
                used += length;
            }
            RowEnd::Escape(length) => {
                rows.extend(UNNUMBERED_BREAK);
                used += length;
                has_escape = true;
            }
            RowEnd::Closer => {
                if !is_blank(row) {
                    rows.extend(UNNUMBERED_BREAK);
                }
                let Some(length) = joint::<P>(layout, &text[used..], has_escape) else { break };
                if let Some(at) = memchr::memchr2(b'\n', b'\r', &text[used..][..length]) {
                    let newline = &text[used + at..];
                    push_newline(&mut rows, &newline[..line_length(newline)]);
                }
                used += length;
            }
        }
    }
    (rows, used)
}

/// Ends a row with a real line end, in place of the break that an escape may just have given it.
fn push_newline(rows: &mut Vec<u8>, newline: &[u8]) {
    if rows.ends_with(UNNUMBERED_BREAK) {
        rows.truncate(rows.len() - UNNUMBERED_BREAK.len());
    }
    rows.extend(newline);
}

/// The length of what stands between a closing quote and the data of a literal that continues it,
/// on this line or the next: `" +` and `"`, or `");` and `out.println("`.
fn joint<P: Parse>(layout: P::Layout, text: &[u8], has_escape: bool) -> Option<usize> {
    let quote = text.first().copied().filter(|&byte| is_quote(byte))?;
    let first_line = line_length(text);
    let two_lines = &text[..first_line + line_length(&text[first_line..])];
    let opening = 1 + memchr::memchr(quote, &two_lines[1..])?;
    let between = &text[1..opening];
    // After a literal of several rows, a comma or a new statement starts something else.
    let is_separate = has_escape && between.iter().any(|byte| matches!(byte, b',' | b')' | b'='));
    let is_joined = !is_separate || between.windows(2).any(|pair| pair == b"+=");
    (is_joined && starts_with_row::<P>(layout, &text[opening + 1..])).then_some(opening + 1)
}

/// The text up to the first line end, escape or closing delimiter.
fn first_row(text: &[u8]) -> (&[u8], RowEnd) {
    for (at, &byte) in text.iter().enumerate() {
        let rest = &text[at..];
        let end = match byte {
            b'\n' | b'\r' => Some(RowEnd::Newline(line_length(rest))),
            // An apostrophe within a word closes nothing.
            b'\'' if rest.get(1).is_some_and(u8::is_ascii_alphabetic) => None,
            _ if is_quote(byte) => Some(RowEnd::Closer),
            b'\\' | b'<' | b'*' | b')' => {
                let is_here = |mark: &&&str| rest.starts_with(mark.as_bytes());
                let escape = ESCAPES.iter().find(is_here).map(|mark| RowEnd::Escape(mark.len()));
                escape.or(CLOSERS.iter().find(is_here).map(|_| RowEnd::Closer))
            }
            _ => None,
        };
        if let Some(end) = end {
            return (&text[..at], end);
        }
    }
    (text, RowEnd::Newline(0))
}

/// Whether the first row that is not empty is a header, or at least numbers.
fn starts_with_data<P: Parse>(layout: P::Layout, text: &[u8]) -> bool {
    let row = match first_row(text) {
        ([], RowEnd::Escape(length)) => first_row(&text[length..]).0,
        (row, _) => row,
    };
    !is_blank(row) && P::classify(layout, Line::of(row)) == Class::Data
}

fn starts_with_row<P: Parse>(layout: P::Layout, text: &[u8]) -> bool {
    match first_row(text) {
        ([], RowEnd::Escape(_)) => true,
        (row, _) => is_row::<P>(layout, row),
    }
}

fn is_row<P: Parse>(layout: P::Layout, row: &[u8]) -> bool {
    let line = Line::of(row);
    !is_blank(row) && (P::classify(layout, line) != Class::Note || is_likely_typo(line))
}

/// A backslash before a line end continues a literal, and is no part of it.
fn is_blank(row: &[u8]) -> bool {
    matches!(skip_separators(row), [] | [b'\\'])
}
