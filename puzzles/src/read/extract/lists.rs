//! Numbers in a program's tables and argument lists, which would otherwise be read as data:
//!
//! ```text
//! search(
//!     0, 0        <- by itself, a snakes board with no jumps
//! );
//! ```

use super::passage::{holds_board, is_board_on_one_line, line_length};
use crate::base::text::fields::skip_separators;
use crate::base::text::lines::Line;
use crate::spec::parse::{Class, Parse};

/// A line that starts with this is not all numbers, so the reader takes it for a note.
const NOTE_MARK: u8 = b'[';

/// Turns the numbers of each list into notes, unless they hold a board. A list is a run of lines
/// with commas, under a line that ends in an opening bracket or a comma.
pub(super) fn hide<P: Parse>(layout: P::Layout, mut text: &[u8]) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    let mut expects_element = false;
    while let Some(line) = lines(text).next() {
        let mut length = line.len();
        if expects_element && is_numbers(line) {
            let is_element = |line: &&[u8]| {
                let is_data = P::classify(layout, Line::of(line.trim_ascii())) != Class::Note;
                is_data || is_numbers(line) || without_comment(line).is_empty()
            };
            length = lines(text).take_while(is_element).map(<[u8]>::len).sum();
            write_list::<P>(layout, &text[..length], &mut out);
        } else {
            out.extend(line);
        }
        if let Some(last) = without_comment(line).last() {
            expects_element = b"([{,".contains(last);
        }
        text = &text[length..];
    }
    out
}

/// Whether a line ends in an opening bracket, or in a comma while one of its brackets is open.
pub(super) fn opens_list(line: &[u8]) -> bool {
    let code = without_comment(line);
    let count = |brackets: &[u8]| code.iter().filter(|byte| brackets.contains(byte)).count();
    match code.last() {
        Some(b'(' | b'[' | b'{') => true,
        Some(b',') => count(b"([{") > count(b")]}"),
        _ => false,
    }
}

fn write_list<P: Parse>(layout: P::Layout, list: &[u8], out: &mut Vec<u8>) {
    let mut bare = Vec::new();
    for line in lines(list) {
        bare.extend(if is_numbers(line) { without_comment(line) } else { line.trim_ascii() });
        bare.push(b'\n');
    }
    // Without commas it is no list, but text in brackets, such as a raw string of C++.
    let is_kept = !bare.contains(&b',')
        || holds_board::<P>(layout, &bare)
        || is_board_on_one_line::<P>(layout, &bare);
    for line in lines(list) {
        if !is_kept && is_numbers(line) {
            out.push(NOTE_MARK);
        }
        out.extend(line);
    }
}

/// Each line, with its end.
fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let line;
        (line, text) = text.split_at(line_length(text));
        (!line.is_empty()).then_some(line)
    })
}

fn is_numbers(line: &[u8]) -> bool {
    let code = without_comment(line);
    !skip_separators(code).is_empty() && Line::of(code).is_numbers()
}

/// A line up to its first `//`, `/*` or `#` that starts a word, without white space at its ends.
fn without_comment(line: &[u8]) -> &[u8] {
    let starts_comment = |&at: &usize| {
        matches!(line[..at].last(), None | Some(b' ' | b'\t' | b','))
            && matches!(line[at..], [b'#', ..] | [b'/', b'/' | b'*', ..])
    };
    let comment = memchr::memchr2_iter(b'/', b'#', line).find(starts_comment);
    line[..comment.unwrap_or(line.len())].trim_ascii()
}
