//! Replies to grade, as one JSON object a line.

use super::text::decoded;
use super::{Input, Opened};
use serde::Deserialize;
use serde_json::value::RawValue;
use std::io::{BufRead, BufReader, Read};

const LONGEST_LINE: u64 = 48 << 20;
/// The most blank lines in a row, in bytes.
const LONGEST_GAP: usize = 4 << 20;

/// One line. The fields that a replier fills are kept as JSON, since they may hold anything.
#[derive(Deserialize)]
struct Line<'a> {
    input: String,
    #[serde(borrow)]
    id: Option<&'a RawValue>,
    answer: Option<&'a RawValue>,
    moves: Option<&'a RawValue>,
}

pub struct Reply {
    pub input: String,
    pub id: Option<String>,
    pub answer: Option<String>,
    pub moves: Option<String>,
}

/// Whether `input` holds JSON lines, and not boards.
pub fn is_json_lines(input: &Input, source: &mut Opened) -> bool {
    let extension = input.path.as_ref().and_then(|path| path.extension());
    // A garbled first reply decides nothing; a second line of data with no object before it does.
    let decide = |start: &[u8]| {
        let text: Vec<u8> = start
            .iter()
            .copied()
            .filter(|&byte| byte.is_ascii_graphic() || byte == b'\n')
            .collect();
        let lines = || text.split(|&byte| byte == b'\n');
        let has_object =
            lines().any(|line| line.starts_with(b"{\"") || line.starts_with(b"[{") || line == b"{");
        (has_object
            || lines().filter(|line| matches!(line, [b'0'..=b'9' | b'[' | b'#', ..])).count() > 1)
            .then_some(has_object)
    };
    extension.is_some_and(|extension| {
        ["jsonl", "ndjson"].iter().any(|known| extension.eq_ignore_ascii_case(known))
    }) || source.peek(decide) == Some(true)
}

/// A string's text, a list's items with spaces between them, or else the JSON itself.
fn as_text(value: &RawValue) -> String {
    let items = || serde_json::from_str::<Vec<&RawValue>>(value.get());
    let string = |value: &RawValue| {
        serde_json::from_str(value.get()).unwrap_or_else(|_| value.get().to_owned())
    };
    items().map_or_else(
        |_| string(value),
        |items| items.into_iter().map(string).collect::<Vec<_>>().join(" "),
    )
}

fn parse(text: &[u8]) -> Result<Reply, String> {
    let complain =
        |cause: String| format!("expected one JSON object with `input` on each line: {cause}");
    if !text.trim_ascii_start().starts_with(b"{") {
        return Err(complain("this is no object".into()));
    }
    let line: Line = serde_json::from_slice(text)
        .map_err(|error| complain(error.to_string().replace("line 1 ", "")))?;
    let [id, answer, moves] = [line.id, line.answer, line.moves].map(|value| value.map(as_text));
    Ok(Reply { input: line.input, id, answer, moves })
}

/// Each line's number, and its reply or what is wrong with it.
pub fn replies(source: Opened) -> impl Iterator<Item = (u64, Result<Reply, String>)> {
    let (mut source, mut text, mut number) = (Some(BufReader::new(decoded(source))), Vec::new(), 0);
    std::iter::from_fn(move || {
        let mut gap = 0;
        let cause = loop {
            text.clear();
            number += 1;
            match source.as_mut()?.take(LONGEST_LINE).read_until(b'\n', &mut text) {
                Ok(0) => return None,
                Ok(length) if length as u64 == LONGEST_LINE => {
                    break format!("the line is longer than {} MiB", LONGEST_LINE >> 20);
                }
                Ok(_) if !text.trim_ascii().is_empty() => {
                    return Some((number, parse(text.trim_ascii_end())));
                }
                Ok(_) if gap > LONGEST_GAP => {
                    break format!("more than {} MiB of blank lines", LONGEST_GAP >> 20);
                }
                Ok(length) => gap += length,
                Err(error) => break format!("cannot read: {error}"),
            }
        };
        source = None;
        Some((number, Err(format!("{cause}; nothing was read from line {number} on"))))
    })
}
