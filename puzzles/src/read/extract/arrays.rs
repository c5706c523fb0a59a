//! Boards that are nested arrays, in code and in prose: `f([[-1,3],[-1,-1]])` or `{{-1, 3}, ...}`.

use super::passage::line_length;
use crate::base::text::fields::{Fields, number, skip_separators};
use crate::base::text::lines::{End, Lines, UNNUMBERED_BREAK};
use crate::spec::parse::Parse;
use std::ops::Range;

/// Puts each array that is a board on lines of its own, in square brackets. An array that is only
/// mentioned in a sentence, or that is computed, as in `[[0] * n]`, loses its brackets.
pub(super) fn extract<P: Parse>(layout: P::Layout, mut text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    while let Some(Range { start, end }) = find_array(text) {
        let line_start = memchr::memrchr2(b'\n', b'\r', &text[..start]).map_or(0, |at| at + 1);
        let before = &text[line_start..start];
        let array = &text[start..end];
        let after = &text[end..][..line_length(&text[end..])];
        out.extend(&text[..line_start]);
        text = &text[end..];
        let is_computed = array.contains(&b'*') || memchr::memmem::find(array, b" for ").is_some();
        let matrix = with_brackets(array, *b"[]");
        if is_computed || is_in_sentence(before, after) {
            out.extend(before);
            out.extend(with_brackets(array, *b"()"));
        } else if parses::<P>(layout, &matrix) || is_mostly_minus_ones(array) {
            out.extend(matrix);
            if !matches!(skip_separators(after.trim_ascii()), [] | [b'}'] | [b'}', b',']) {
                out.extend(UNNUMBERED_BREAK);
            }
        } else if array.starts_with(b"{") {
            // With its `]` and its -1, `int d[][2] = {{-1, 0}}` would pass for a piece of a matrix.
            out.extend(with_brackets(before, *b"()"));
            out.extend(array);
        } else {
            out.extend(before);
            out.extend(array);
        }
    }
    out.extend(text);
    out
}

pub(super) fn holds_board<P: Parse>(layout: P::Layout, text: &[u8]) -> bool {
    find_array(text).is_some_and(|array| parses::<P>(layout, &with_brackets(&text[array], *b"[]")))
}

/// The number of the first line that looks like a row of an array of numbers or strings.
pub(in crate::read) fn first_array_literal(text: &[u8]) -> Option<u64> {
    let mut lines = Lines::new(text, 1, End::Closed);
    while let Ok(Some(line)) = lines.look() {
        let opens_row = |at: usize| {
            matches!(
                line.text[at + 1..].trim_ascii_start(),
                [b'0'..=b'9' | b'-', ..] | [b'"' | b'\'', b'#', ..]
            ) && line.text[at..].contains(&b',')
        };
        if memchr::memchr2_iter(b'[', b'{', line.text).any(opens_row) {
            return Some(line.number);
        }
    }
    None
}

/// The first array of arrays whose brackets close.
fn find_array(text: &[u8]) -> Option<Range<usize>> {
    let mut from = 0;
    loop {
        let start = from + memchr::memchr2(b'[', b'{', &text[from..])?;
        let open = text[start];
        let close = if open == b'[' { b']' } else { b'}' };
        from = start + 1;
        let [inner, first_row @ ..] = text[from..].trim_ascii_start() else { return None };
        // In `{ {{1}} }` the first brace opens a block, and in `{ { x = 1; } }` both do.
        let first_cell =
            first_row.trim_ascii_start().split(|byte| b"]},\r\n".contains(byte)).next();
        let starts_with_number =
            first_cell.and_then(|cell| Fields(cell).next()).and_then(number).is_some();
        if *inner != open || (open == b'{' && !starts_with_number) {
            continue;
        }
        let mut depth = 0;
        for at in memchr::memchr2_iter(open, close, &text[start..]).map(|at| start + at) {
            depth += if text[at] == open { 1 } else { -1 };
            match depth {
                0 => return Some(start..at + 1),
                3 => break,
                _ => {}
            }
        }
    }
}

/// Whether a word stands before an array, and the sentence goes on or ends after it.
fn is_in_sentence(before: &[u8], after: &[u8]) -> bool {
    let is_text = |byte: &&u8| !byte.is_ascii_whitespace() && !matches!(byte, b'`' | b'*');
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    before.iter().rfind(is_text).is_some_and(is_letter)
        && after.iter().find(is_text).is_some_and(|byte| is_letter(byte) || b".,".contains(byte))
}

/// Tells a broken board, which must get its error, from a program's table of directions.
fn is_mostly_minus_ones(array: &[u8]) -> bool {
    let cells = 1 + memchr::memchr_iter(b',', array).count();
    cells > 2 && 2 * memchr::memmem::find_iter(array, b"-1").count() > cells
}

fn with_brackets(array: &[u8], [open, close]: [u8; 2]) -> Vec<u8> {
    let replace = |&byte: &u8| match byte {
        b'[' | b'{' => open,
        b']' | b'}' => close,
        _ => byte,
    };
    array.iter().map(replace).collect()
}

fn parses<P: Parse>(layout: P::Layout, matrix: &[u8]) -> bool {
    let text = [matrix, b"\n"].concat();
    let mut lines = Lines::new(&text, 1, End::Closed);
    matches!(lines.look(), Ok(Some(first)) if P::read(layout, first, &mut lines).is_ok())
}
