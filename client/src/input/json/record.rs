//! The fields of a JSON record.

use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;
use std::borrow::Cow;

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
    pub input: Cow<'a, str>,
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
        input,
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
