//! The fields of a JSON record.

use super::objects::{Object, Objects};
use crate::input::opened::Opened;
use crate::input::text::decoded;
use memchr::memmem;
use serde::Deserialize;
use serde_json::value::RawValue;
use std::collections::VecDeque;
use std::io::{BufReader, Read};

/// The fields that a replier fills are kept as JSON, since they may hold anything.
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

#[derive(Default)]
pub struct Record {
    pub input: String,
    pub id: Option<String>,
    pub answer: Option<String>,
    pub moves: Option<String>,
    pub judge: Option<String>,
    /// The puzzle's name or the problem's address, which may tell the judge.
    pub origin: Option<String>,
    /// Whether this is one of a problem's `tests`: a whole input of the judge, with its output.
    pub is_test: bool,
}

/// Each record's line, and the record or what is wrong with it.
pub struct Records {
    objects: Objects<BufReader<Box<dyn Read + Send>>>,
    tests: VecDeque<(u64, Result<Record, String>)>,
}

impl Records {
    pub fn new(opened: Opened) -> Self {
        let text: Box<dyn Read + Send> = Box::new(decoded(opened));
        let objects = Objects::new(BufReader::with_capacity(256 << 10, text));
        Self { objects, tests: VecDeque::new() }
    }

    /// Whether the next record has arrived, so that taking it cannot wait for a pipe.
    pub fn has_arrived(&self) -> bool {
        let buffer = self.objects.source().buffer().trim_ascii_start();
        !self.tests.is_empty() || (self.objects.is_one_a_line() && buffer.contains(&b'\n'))
    }

    /// The object's record, or `None` if it is a list of tests, which are then queued.
    fn parse(&mut self, line: u64, text: &[u8]) -> Result<Option<Record>, String> {
        let place = if self.objects.is_one_a_line() { "on each line" } else { "for each board" };
        let complain = |cause| format!("expected one JSON object with `input` {place}: {cause}");
        let fields = fields_of(text).map_err(complain)?;
        // The reader finds LeetCode's matrices in any JSON, whatever their keys.
        if fields.input.is_none() && fields.tests.is_none() && memmem::find(text, b"[[").is_some() {
            let input = String::from_utf8_lossy(text).into_owned();
            let answer = fields.answer.or(fields.output).map(as_answer);
            return Ok(Some(Record { input, answer, is_test: true, ..Record::default() }));
        }
        let tests = fields.tests.filter(|_| fields.input.is_none());
        let Some(tests) = tests.and_then(items).filter(|tests| !tests.is_empty()) else {
            return record_of(&fields).map(Some).map_err(complain);
        };
        let origin = fields.url.map(as_text);
        let mut line = line;
        let mut counted = 0;
        for test in tests {
            // A raw value is a slice of the text that it was parsed from.
            let offset = test.get().as_ptr().addr() - text.as_ptr().addr();
            line += memchr::memchr_iter(b'\n', &text[counted..offset]).count() as u64;
            counted = offset;
            let record = fields_of(test.get().as_bytes()).and_then(|fields| record_of(&fields));
            let record = record
                .map(|record| Record { origin: origin.clone(), is_test: true, ..record })
                .map_err(|cause| format!("expected an object with `input` in `tests`: {cause}"));
            self.tests.push_back((line, record));
        }
        Ok(None)
    }
}

impl Iterator for Records {
    type Item = (u64, Result<Record, String>);

    fn next(&mut self) -> Option<Self::Item> {
        if self.tests.is_empty() {
            let Object { line, text } = self.objects.next()?;
            if let Some(record) = text.and_then(|text| self.parse(line, &text)).transpose() {
                return Some((line, record));
            }
        }
        self.tests.pop_front()
    }
}

fn fields_of(text: &[u8]) -> Result<Fields<'_>, String> {
    if !text.trim_ascii_start().starts_with(b"{") {
        return Err("this is no object".into());
    }
    serde_json::from_slice(text.trim_ascii_end()).map_err(|error| {
        let cause = error.to_string();
        match error.line() {
            1 => cause.replace("line 1 ", ""),
            _ => format!("{cause} of the object"),
        }
    })
}

fn record_of(fields: &Fields) -> Result<Record, String> {
    let input = fields.input.ok_or("missing field `input`")?;
    Ok(Record {
        // A LeetCode board may be given as the matrix itself.
        input: string_or_json(input),
        id: fields.id.map(as_text),
        answer: fields.answer.or(fields.output).map(as_answer),
        moves: fields.moves.map(as_answer),
        judge: fields.judge.map(as_text),
        origin: fields.puzzle.or(fields.url).map(as_text),
        is_test: false,
    })
}

fn items(value: &RawValue) -> Option<Vec<&RawValue>> {
    value.get().starts_with('[').then(|| serde_json::from_str(value.get()).ok()).flatten()
}

fn string_or_json(value: &RawValue) -> String {
    let string = value.get().starts_with('"').then(|| serde_json::from_str(value.get()).ok());
    string.flatten().unwrap_or_else(|| value.get().to_owned())
}

/// A string's text, a list's items with spaces between them, or else the JSON itself.
fn as_text(value: &RawValue) -> String {
    joined(value, string_or_json)
}

/// Like [`as_text`], but a number is its value: tools that keep numbers as floats write 2 as 2.0.
fn as_answer(value: &RawValue) -> String {
    joined(value, |item| match item.get().parse::<f64>() {
        Ok(number) if number == f64::from(number as i32) => (number as i32).to_string(),
        _ => string_or_json(item),
    })
}

fn joined(value: &RawValue, text_of: impl Fn(&RawValue) -> String) -> String {
    match items(value) {
        Some(items) => items.into_iter().map(text_of).collect::<Vec<_>>().join(" "),
        None => text_of(value),
    }
}
