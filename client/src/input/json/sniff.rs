//! Tells JSON records from boards. A LeetCode board is JSON too, and source code has braces.

use super::objects::is_packaging;
use crate::input::detect::complete_lines;
use crate::input::file::Input;
use crate::input::names;
use crate::input::opened::Opened;
use memchr::memmem;
use puzzled_puzzles::Judge;

/// Whether the input holds JSON records, and not boards as text. On a pipe it waits for no more
/// than the first record or the first board.
pub fn holds_records(input: &Input, opened: &mut Opened) -> bool {
    loop {
        if let Some(decision) = decide(opened.head(), opened.has_full_head()) {
            return decision;
        }
        let has_board = || !Judge::detect(complete_lines(opened.head()), true).is_empty();
        if opened.has_full_head() {
            let is_named = |path| names::has_extension(path, &["jsonl", "ndjson"]);
            return input.path().is_some_and(is_named) && !has_board();
        }
        if has_board() {
            return false;
        }
        opened.read_more();
    }
}

/// Whether some object in `head` has an `input`.
pub fn names_input(head: &[u8]) -> bool {
    has_input(&compact(head))
}

fn has_input(compact: &[u8]) -> bool {
    memmem::find(compact, br#""input":"#).is_some()
}

/// The text without white space, a byte-order mark, or the zero bytes of UTF-16.
fn compact(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(u8::is_ascii_graphic).collect()
}

/// A garbled first record decides nothing; a second line of data with no record before it does.
fn decide(head: &[u8], is_final: bool) -> Option<bool> {
    let mut data_lines = 0;
    let mut is_first = true;
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', head).chain([head.len()]) {
        let line = &head[start..end];
        let rest = &head[start..];
        start = end + 1;
        if is_packaging(line) {
            continue;
        }
        let Some(first) = line.iter().find(|byte| byte.is_ascii_graphic()) else { continue };
        if std::mem::take(&mut is_first) && matches!(first, b'{' | b'[') {
            let text = compact(rest);
            if starts_with_object(&text) {
                let has_matrix = memmem::find(&text, b"[[").is_some();
                let is_complete = is_final || (text.ends_with(b"}") && rest.ends_with(b"\n"));
                return if has_input(&text) {
                    Some(true)
                } else {
                    is_complete.then_some(!has_matrix)
                };
            }
        } else if *first == b'{' && names_input(line) {
            return Some(true);
        }
        data_lines += usize::from(matches!(first, b'0'..=b'9' | b'[' | b'#'));
        if data_lines > 1 {
            return Some(false);
        }
    }
    None
}

/// Whether the text starts with `{"key":`, perhaps in an array.
fn starts_with_object(compact: &[u8]) -> bool {
    let text = compact.strip_prefix(b"[").unwrap_or(compact);
    let Some(key) = text.strip_prefix(b"{\"") else { return false };
    memchr::memchr(b'"', key).is_some_and(|end| key.get(end + 1) == Some(&b':'))
}
