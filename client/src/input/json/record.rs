//! The fields of a JSON record.

use memchr::memmem::Finder;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::sync::LazyLock;

/// The fields are kept as JSON, since a replier may put anything in them.
#[derive(Deserialize)]
pub struct Record<'a> {
    /// The text of `input`.
    #[serde(skip)]
    pub board: Cow<'a, [u8]>,
    /// Whether this is one of a problem's `tests`: a whole input of the judge, with its output.
    #[serde(skip)]
    pub is_test: bool,
    #[serde(borrow)]
    input: Option<&'a RawValue>,
    pub id: Option<&'a RawValue>,
    pub answer: Option<&'a RawValue>,
    pub output: Option<&'a RawValue>,
    pub moves: Option<&'a RawValue>,
    pub judge: Option<&'a RawValue>,
    pub puzzle: Option<&'a RawValue>,
    pub url: Option<&'a RawValue>,
    tests: Option<&'a RawValue>,
}

/// Visits the records of the object in `text`, which starts on `line`.
pub fn parse(text: &str, mut line: u64, visit: &mut impl FnMut(u64, Result<Record, String>)) {
    let object = fields_of(text);
    let problem = object.as_ref().ok().filter(|object| object.input.is_none());
    let tests = problem.and_then(|problem| items(problem.tests?)).unwrap_or_default();
    let Some(&Record { judge, puzzle, url, .. }) = problem.filter(|_| !tests.is_empty()) else {
        return visit(line, object.and_then(|record| with_board(record, text)));
    };
    let mut counted = 0;
    for test in tests.into_iter().map(RawValue::get) {
        // A raw value is a slice of the text that it was parsed from.
        let offset = test.as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..offset].matches('\n').count() as u64;
        counted = offset;
        let record = fields_of(test).and_then(|record| with_board(record, test));
        let (puzzle, is_test) = (url.or(puzzle), true);
        visit(line, record.map(|it| Record { judge: it.judge.or(judge), puzzle, is_test, ..it }));
    }
}

/// Reads the usual record, in which a board has no escape but `\n`, several times as fast as
/// [`parse`], which stops at each. The two bytes become CRLF, which needs no moving and no branch,
/// and only the rest of the object is parsed. `buffers` are for these two. `None` if it is not usual.
pub fn parse_quickly(
    text: &str,
    buffers: &mut (Vec<u8>, String),
    visit: impl FnOnce(&Record),
) -> Option<()> {
    static KEY: LazyLock<Finder> = LazyLock::new(|| Finder::new("\"input\":"));
    let value = &text[KEY.find(text.as_bytes())? + KEY.needle().len()..];
    let start = text.len() - value.trim_ascii_start().strip_prefix('"')?.len();
    let end = start + memchr::memchr(b'"', &text.as_bytes()[start..])?;
    let (board, rest) = buffers;
    let pairs = || text.as_bytes()[start - 1..].iter().zip(&text.as_bytes()[start..=end]);
    if pairs().fold(false, |is_odd, (&before, &own)| is_odd | ((before == b'\\') & (own != b'n'))) {
        return None;
    }
    board.clear();
    board.extend(pairs().map(|(&before, &own)| match (before, own) {
        (b'\\', _) => b'\n',
        (_, b'\\') => b'\r',
        _ => own,
    }));
    board.pop();
    rest.clear();
    rest.extend([&text[..start], &text[end..]]);
    // Borrowed, not moved: copying a record that was just written stalls on store forwarding.
    let Ok(record) = &mut serde_json::from_str::<Record>(rest) else { return None };
    // The key that was found may be that of an inner object.
    record.input.filter(|input| input.get().as_ptr() == rest[start - 1..].as_ptr())?;
    record.board = board[..].into();
    visit(record);
    Some(())
}

fn fields_of(text: &str) -> Result<Record<'_>, String> {
    let text = text.trim_ascii_end();
    if !text.trim_ascii_start().starts_with('{') {
        return Err("expected a JSON object with `input`: this is no object".into());
    }
    let mut record: Record = serde_json::from_str(text.strip_suffix(',').unwrap_or(text))
        .map_err(|error| format!("expected a JSON object with `input`: {error} of the object"))?;
    // Beside `tests`, Competitive Companion has an `input` that says where a program reads from.
    record.input.take_if(|input| input.get().starts_with('{'));
    Ok(record)
}

/// `record` has the fields of the object in `text`.
fn with_board<'a>(record: Record<'a>, text: &str) -> Result<Record<'a>, String> {
    let matrices = || matrices_in(&serde_json::from_str(text).unwrap_or_default());
    let board = record.input.map_or_else(matrices, |input| string_or_json(input).into());
    if board.is_empty() && record.input.is_none() {
        return Err("expected a JSON object with `input`: missing field `input`".into());
    }
    Ok(Record { board: board.into_bytes().into(), is_test: record.input.is_none(), ..record })
}

/// LeetCode's boards, whatever their keys, one a line.
fn matrices_in(value: &Value) -> String {
    match value {
        Value::Array(_) if value[0][0].is_number() => format!("{value}\n"),
        Value::Array(items) => items.iter().map(matrices_in).collect(),
        Value::Object(fields) => fields.values().map(matrices_in).collect(),
        _ => String::new(),
    }
}

fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok()).flatten()
}

fn string_or_json(value: &RawValue) -> Cow<'_, str> {
    let json = value.get();
    match json.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) {
        Some(plain) if !plain.contains('\\') => plain.into(),
        _ => serde_json::from_str(json).map_or(json.into(), Cow::Owned),
    }
}

/// A string's text, a list's items with spaces between them, or else the JSON itself.
#[inline(always)]
pub fn as_text(value: &RawValue) -> Cow<'_, str> {
    let bare = value.get().trim_matches('"');
    let is_word = bare.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'-');
    let may_be_float = bare.len() == value.get().len() && bare.contains(['e', 'E']);
    if is_word && !may_be_float { bare.into() } else { any_as_text(value) }
}

fn any_as_text(value: &RawValue) -> Cow<'_, str> {
    // Tools that keep numbers as floats write 2 as 2.0.
    let of_item = |item| match RawValue::get(item) {
        json if json.starts_with('"') || !json.contains(['.', 'e', 'E']) => string_or_json(item),
        json => match json.parse::<f64>() {
            Ok(number) if number == f64::from(number as i32) => (number as i32).to_string().into(),
            _ => json.into(),
        },
    };
    match items(value) {
        Some(items) => items.into_iter().map(of_item).collect::<Vec<_>>().join(" ").into(),
        None => of_item(value),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_quick_parser_agrees_with_the_full_one_or_declines() {
        for (text, is_taken) in [
            (r#"{"id": 1, "input": "1 0\n2 99\n", "answer": 2.0}"#, true),
            (r#"{"input":"구슬\n\n","moves":[1,2]}"#, true),
            (r#"{"input":""}"#, true),
            (r#"{"input":"1\t0\n"}"#, false),
            (r#"{"input":"1\\n"}"#, false),
            (r#"{"input":"a\"b"}"#, false),
            (r#"{"about":{"input":"0 0"},"input":"1 0"}"#, false),
            (r#"{"a\"input":"0 0","input":"1 0"}"#, false),
            (r#"{"input":"0 0","input":"1 0"}"#, false),
            (r#"{"input":"0 0""#, false),
        ] {
            let compare = |quick: &Record| {
                parse(text, 1, &mut |_, full| {
                    let full = full.unwrap();
                    assert!(
                        quick.board.iter().filter(|&&byte| byte != b'\r').eq(full.board.iter())
                    );
                    assert_eq!(
                        [quick.id, quick.answer, quick.moves].map(|field| field.map(RawValue::get)),
                        [full.id, full.answer, full.moves].map(|field| field.map(RawValue::get))
                    );
                })
            };
            let outcome = parse_quickly(text, &mut Default::default(), compare);
            assert_eq!(outcome.is_some(), is_taken, "{text}");
        }
    }
}
