//! Numbers in a program's tables and argument lists, which would otherwise be read as data:
//!
//! ```text
//! search(
//!     0, 0        <- by itself, a snakes board with no jumps
//! );
//! ```

use super::passage::{line_length, starts_with_board};
use crate::base::text::fields::skip_separators;
use crate::base::text::lines::Line;
use crate::spec::parse::Parse;

/// Turns the lines of each list into notes, unless the list starts with a board.
pub(super) fn hide<P: Parse>(layout: P::Layout, mut text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    let mut is_in_list = false;
    // A list's first line of numbers decides for all of it.
    let mut is_hidden = None;
    while !text.is_empty() {
        let (line, rest) = text.split_at(line_length(text));
        if is_in_list && is_numbers(line) {
            let is_table = || line.contains(&b',') && !starts_with_board::<P>(layout, text);
            if *is_hidden.get_or_insert_with(is_table) {
                out.push(b'[');
            }
        }
        out.extend(line);
        if !(is_in_list && code_of(line).ends_with(b",")) {
            is_in_list = opens_list(line);
            is_hidden = None;
        }
        text = rest;
    }
    out
}

/// Whether the next line goes on within a bracket of this one.
pub(super) fn opens_list(line: &[u8]) -> bool {
    let code = code_of(line);
    let count = |brackets: &[u8]| code.iter().filter(|byte| brackets.contains(byte)).count();
    match code.last() {
        Some(b'(' | b'[' | b'{') => true,
        Some(b',') => count(b"([{") > count(b")]}"),
        _ => false,
    }
}

fn is_numbers(line: &[u8]) -> bool {
    let code = code_of(line);
    !skip_separators(code).is_empty() && Line::of(code).is_numbers()
}

/// A line without the comment and the white space at its end.
fn code_of(line: &[u8]) -> &[u8] {
    let comment = line.windows(2).position(|pair| pair == b"//" || pair == b"# ");
    line[..comment.unwrap_or(line.len())].trim_ascii_end()
}
