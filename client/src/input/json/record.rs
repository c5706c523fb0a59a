//! The fields of a JSON record.

use memchr::memmem::Finder;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;
use std::sync::LazyLock;

/// They are kept as JSON, since a replier may put anything in them.
#[derive(Deserialize)]
struct Fields<'a> {
    #[serde(borrow)]
    input: Option<&'a RawValue>,
    id: Option<&'a RawValue>,
    answer: Option<&'a RawValue>,
    output: Option<&'a RawValue>,
    moves: Option<&'a RawValue>,
    judge: Option<&'a RawValue>,
    puzzle: Option<&'a RawValue>,
    url: Option<&'a RawValue>,
    tests: Option<&'a RawValue>,
}

pub struct Record<'a> {
    pub input: Cow<'a, [u8]>,
    /// As JSON, on one line.
    pub id: Option<Cow<'a, str>>,
    /// The fields `answer` and `output`.
    pub answers: [Option<Cow<'a, str>>; 2],
    pub moves: Option<Cow<'a, str>>,
    pub judge: Option<Cow<'a, str>>,
    /// The puzzle's name or the problem's address, which may tell the judge.
    pub origin: Option<Cow<'a, str>>,
    /// Whether this is one of a problem's `tests`: a whole input of the judge, with its output.
    pub is_test: bool,
}

/// Visits the records of the object in `text`, which starts on `line`.
pub fn parse(text: &str, mut line: u64, visit: &mut impl FnMut(u64, Result<Record, String>)) {
    let complain = |cause: String| format!("expected a JSON object with `input`: {cause}");
    let fields = match fields_of(text) {
        Ok(fields) => fields,
        Err(cause) => return visit(line, Err(complain(cause))),
    };
    // Beside `tests`, Competitive Companion has an `input` that says where a program reads from.
    let has_board = fields.input.is_some_and(|input| !input.get().starts_with('{'));
    let tests = fields.tests.filter(|_| !has_board).and_then(items).unwrap_or_default();
    if tests.is_empty() {
        return visit(line, record_of(&fields, text).map_err(complain));
    }
    let mut counted = 0;
    for test in tests.into_iter().map(RawValue::get) {
        // A raw value is a slice of the text that it was parsed from.
        let offset = test.as_ptr().addr() - text.as_ptr().addr();
        line += text[counted..offset].matches('\n').count() as u64;
        counted = offset;
        let record = fields_of(test).and_then(|own| record_of(&own, test)).map(|record| Record {
            judge: record.judge.or(fields.judge.map(as_text)),
            origin: fields.url.or(fields.puzzle).map(as_text),
            is_test: true,
            ..record
        });
        visit(line, record.map_err(complain));
    }
}

/// Reads the usual record, in which a board has no escape but `\n`, several times as fast as
/// [`parse`], which stops at each. The two bytes become CRLF, which needs no moving and no branch,
/// and only the rest of the object is parsed. `buffers` are for these two.
pub fn parse_quickly<'a>(text: &str, buffers: &'a mut (Vec<u8>, String)) -> Option<Record<'a>> {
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
    let fields = fields_of(rest).ok()?;
    // The key that was found may be that of an inner object.
    fields.input.filter(|input| input.get().as_ptr() == rest[start - 1..].as_ptr())?;
    Some(Record { input: board[..].into(), ..record_of(&fields, rest).ok()? })
}

fn fields_of(text: &str) -> Result<Fields<'_>, String> {
    if !text.trim_ascii_start().starts_with('{') {
        return Err("this is no object".into());
    }
    let text = text.trim_ascii_end();
    serde_json::from_str(text.strip_suffix(',').unwrap_or(text)).map_err(|error| {
        match error.line() {
            1 => error.to_string().replace("line 1 ", ""),
            _ => format!("{error} of the object"),
        }
    })
}

fn record_of<'a>(fields: &Fields<'a>, text: &str) -> Result<Record<'a>, String> {
    let (input, is_test) = match fields.input.filter(|input| !input.get().starts_with('{')) {
        Some(input) => (string_or_json(input), false),
        None => match matrices_in(&serde_json::from_str(text).unwrap_or_default()) {
            matrices if matrices.is_empty() => return Err("missing field `input`".into()),
            matrices => (matrices.into(), true),
        },
    };
    let on_one_line = |id: &'a RawValue| match id.get() {
        id if id.contains('\n') => id.replace(['\n', '\r'], " ").into(),
        id => id.into(),
    };
    Ok(Record {
        input: match input {
            Cow::Borrowed(text) => text.as_bytes().into(),
            Cow::Owned(text) => text.into_bytes().into(),
        },
        id: fields.id.map(on_one_line),
        answers: [fields.answer.map(as_text), fields.output.map(as_text)],
        moves: fields.moves.map(as_text),
        judge: fields.judge.map(as_text),
        origin: fields.puzzle.or(fields.url).map(as_text),
        is_test,
    })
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
fn as_text(value: &RawValue) -> Cow<'_, str> {
    fn of_item(item: &RawValue) -> Cow<'_, str> {
        // Tools that keep numbers as floats write 2 as 2.0.
        let number = Some(item.get())
            .filter(|json| !json.starts_with('"') && json.contains(['.', 'e', 'E']));
        match number.and_then(|json| json.parse::<f64>().ok()) {
            Some(number) if number == f64::from(number as i32) => {
                (number as i32).to_string().into()
            }
            _ => string_or_json(item),
        }
    }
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
            let mut buffers = Default::default();
            let quick = parse_quickly(text, &mut buffers);
            assert_eq!(quick.is_some(), is_taken, "{text}");
            let Some(quick) = quick else { continue };
            parse(text, 1, &mut |_, full| {
                let full = full.unwrap();
                assert!(quick.input.iter().filter(|&&byte| byte != b'\r').eq(full.input.iter()));
                assert_eq!(
                    (&quick.id, &quick.answers, &quick.moves),
                    (&full.id, &full.answers, &full.moves)
                );
            });
        }
    }
}
