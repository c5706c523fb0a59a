//! Tells JSON records from boards. A LeetCode board is JSON too, and source code has braces.

use puzzled_puzzles::internal::looks_like_data;
use regex::regex;

/// An object that spans lines has no first line this long.
const LONG_LINE: usize = 32 << 10;

#[derive(Clone, Copy, Default)]
pub enum Layout {
    /// One object a line. A garbled line costs only itself.
    #[default]
    Lines,
    /// Objects that span lines, alone or in an array.
    Values,
}

/// Whether a line is a comment or a Markdown fence, as people leave them around JSON.
pub fn is_packaging(line: &[u8]) -> bool {
    match line.trim_ascii_start() {
        [b'#', b' ', next, ..] => !b"#.RBO".contains(next),
        line => line.starts_with(b"//") || line.starts_with(b"```"),
    }
}

/// The layout of the records that `head` starts with, or `Some(None)` if it starts with a board.
/// `None` if it does not tell yet. If `may_be_garbled`, any lines but data may come before them.
pub fn layout(head: &str, may_be_garbled: bool) -> Option<Option<Layout>> {
    let mut end = 0;
    for line in head.split_inclusive('\n') {
        let rest = head[end..].trim_start_matches([' ', '\t']);
        end += line.len();
        if line.trim().is_empty() || is_packaging(line.as_bytes()) {
            continue;
        }
        if opens_object(rest) {
            let is_record = |line: &str| {
                line.starts_with('{') && line.trim_end().ends_with('}') && !line.contains('\r')
            };
            let is_lines =
                rest.starts_with('{') && (line.len() > LONG_LINE || rest.lines().any(is_record));
            return Some(Some(if is_lines { Layout::Lines } else { Layout::Values }));
        }
        if !may_be_garbled || (line.ends_with('\n') && looks_like_data(line.as_bytes())) {
            return Some(None);
        }
    }
    None
}

/// Whether the text starts with `{"key":`, perhaps in an array.
fn opens_object(text: &str) -> bool {
    let key = || {
        let object = text.strip_prefix('[').map_or(text, str::trim_start);
        object.strip_prefix('{')?.trim_start().strip_prefix('"')?.split_once('"')
    };
    key().is_some_and(|(_, rest)| rest.trim_start().starts_with(':'))
}

/// Whether some object in `head` has an `input` of several lines or with a board's start, or a
/// LeetCode matrix.
pub fn has_board(head: &str) -> bool {
    regex!(r#""input"\s*:\s*(?:"? *[0-9\[]|"[^"]*\\n)|\[\s*\[\s*-1\s*,"#).is_match(head)
}
