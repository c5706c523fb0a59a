//! Boards in line comments: `// 3 5`, `# 3 5`, ` * 3 5`, and Markdown's `> 3 5`.

use super::passage::{holds_board, line_length};
use super::{arrays, constructors, strings};
use crate::base::text::lines::Line;
use crate::spec::parse::{Class, Parse};

/// The most marks in front of one line, as in `## 3 5` or `> // 3 5`.
const MOST_MARKS: usize = 3;

/// Removes the marks from each run of comment lines that holds a board.
pub(super) fn extract<P: Parse>(layout: P::Layout, text: &[u8]) -> Vec<u8> {
    remove_marks::<P>(layout, text, MOST_MARKS)
}

fn remove_marks<P: Parse>(layout: P::Layout, mut text: &[u8], most_marks: usize) -> Vec<u8> {
    let mut out = Vec::with_capacity(text.len());
    while !text.is_empty() {
        let line = &text[..line_length(text)];
        // `#` also starts a row of marbles, but a comment never starts with a row.
        let is_row = matches!(
            P::classify(layout, Line::of(line.trim_ascii())),
            Class::Drawing | Class::Ruler
        );
        let Some((mark, _)) = split_mark(line).filter(|_| !is_row) else {
            out.extend(line);
            text = &text[line.len()..];
            continue;
        };
        let (mut bare, length) = strip_run(mark, text);
        if most_marks > 1 {
            bare = remove_marks::<P>(layout, &bare, most_marks - 1);
        }
        let has_board = if P::is_array(layout) {
            arrays::holds_board::<P>(layout, &constructors::to_braces(&bare))
        } else {
            holds_board::<P>(layout, &strings::extract::<P>(layout, &bare))
        };
        out.extend(if has_board { &bare } else { &text[..length] });
        text = &text[length..];
    }
    out
}

/// The lines at the start of `text` that are blank or have this mark, without it, and their length.
fn strip_run(mark: u8, text: &[u8]) -> (Vec<u8>, usize) {
    let mut bare = Vec::new();
    let mut length = 0;
    while length < text.len() {
        let line = &text[length..][..line_length(&text[length..])];
        match split_mark(line) {
            Some((found, rest)) if found == mark => bare.extend(rest),
            _ if line.trim_ascii().is_empty() => bare.extend(line),
            _ => break,
        }
        length += line.len();
    }
    (bare, length)
}

/// Whether all of `line` is a line comment.
pub(super) fn is_comment(line: &[u8]) -> bool {
    matches!(split_mark(line), Some((b'/' | b'#' | b'-' | b'%', _)))
}

/// The kind of comment mark that a line starts with, and the rest of the line.
fn split_mark(line: &[u8]) -> Option<(u8, &[u8])> {
    match line.trim_ascii_start() {
        [b'/', b'/', b'/', b'/', rest @ ..]
        | [b'/', b'/', b'/' | b'!', rest @ ..]
        | [b'/', b'/', rest @ ..] => Some((b'/', rest)),
        [b'/', b'*', b'*', rest @ ..] | [b'/', b'*', rest @ ..] => Some((b'*', rest)),
        [b'*', b'*' | b'/', ..] | [b'>', b'>', ..] | [b'-', b'-', b'-', ..] => None,
        [b'-', b'-', rest @ ..] => Some((b'-', rest)),
        [mark @ (b'#' | b'*' | b'>' | b'%'), rest @ ..] => Some((*mark, rest)),
        _ => None,
    }
}
