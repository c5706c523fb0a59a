//! The JSON object for one instance.

use super::to_json;
use crate::pipeline::{Case, Cases};
use puzzled_puzzles::{Failure, Judge};
use serde::Serialize;
use std::borrow::Cow;

#[derive(Serialize)]
pub struct Record<'a> {
    source: &'a str,
    line: u64,
    index: u64,
    puzzle: Option<&'static str>,
    judge: Option<&'static str>,
    #[serde(skip)]
    own_judge: Option<Judge>,
    status: &'static str,
    answer: Option<Cow<'static, str>>,
    steps: Option<u32>,
    moves: Option<&'a str>,
    error: Option<Error<'a>>,
}

#[derive(Serialize)]
struct Error<'a> {
    code: &'static str,
    message: &'a str,
    line: u64,
}

impl<'a> Record<'a> {
    pub fn new(judge: impl Into<Option<Judge>>, source: &'a str, line: u64, index: u64) -> Self {
        let judge = judge.into();
        Self {
            source,
            line,
            index,
            puzzle: judge.map(Judge::puzzle),
            judge: judge.map(Judge::name),
            own_judge: judge,
            status: "invalid",
            answer: None,
            steps: None,
            moves: None,
            error: None,
        }
    }

    fn of(case: &Case<'a>, source: &'a str) -> Self {
        let record = Self::new(case.cases.judge, source, case.line, case.index);
        match case.result {
            Ok(answer) => record.answered(answer.steps, answer.route),
            Err(failure) => record.failed(failure, Some(case.line_at_fault())),
        }
    }

    pub fn answered(self, steps: Option<u32>, moves: Option<&'a str>) -> Self {
        let status = if steps.is_some() { "solved" } else { "unsolvable" };
        let answer = self.own_judge.map(|judge| judge.answer(steps));
        Self { status, answer, steps, moves, ..self }
    }

    /// `line` is the line at fault, if that is not simply the instance's first.
    pub fn failed(self, failure: &'a Failure, line: Option<u64>) -> Self {
        let (code, line) = (failure.code, line.unwrap_or(self.line));
        let error = Some(Error { code: code.name(), message: &failure.message, line });
        Self { status: if code.is_bad_input() { "invalid" } else { "stopped" }, error, ..self }
    }
}

/// Writes the records of cases of one input and one judge, byte for byte as [`Record`] does. All
/// that follows `index` depends on the steps alone, so it is serialised once for each number.
pub struct RecordWriter<'a> {
    source: &'a str,
    /// Up to the value of `line`.
    start: String,
    /// From after `index` up to the value of `moves`: for an unsolvable board, then for 0 steps and
    /// up. Empty until needed.
    middles: Vec<String>,
}

impl<'a> RecordWriter<'a> {
    /// Boards of more steps than this are too rare, and too large, for their records to matter.
    const MOST_STEPS: u32 = 1 << 10;
    const END_WITHOUT_ROUTE: &'static [u8] = br#"null,"error":null"#;

    pub fn new(source: &'a str) -> Self {
        let start = format!(r#"{{"source":{},"line":"#, to_json(&source));
        Self { source, start, middles: Vec::new() }
    }

    /// Adds a line with each case's record.
    pub fn push_all(out: &mut Vec<u8>, source: &'a str, cases: &Cases) {
        let mut writer = Self::new(source);
        out.reserve(cases.len() * (source.len() + 150) + cases.results.routes.len());
        for case in cases.iter() {
            writer.push_open(out, &case);
            out.extend_from_slice(b"}\n");
        }
    }

    /// Adds the record, with any `id`, but without its closing brace, so that more can follow.
    #[inline]
    pub fn push_open(&mut self, out: &mut Vec<u8>, case: &Case) {
        match case.result {
            Ok(answer) if answer.steps < Some(Self::MOST_STEPS) => {
                let slot = answer.steps.map_or(0, |steps| steps as usize + 1);
                if self.middles.get(slot).is_none_or(String::is_empty) {
                    self.prepare(slot, case.cases.judge, answer.steps);
                }
                let mut digits = itoa::Buffer::new();
                out.extend_from_slice(self.start.as_bytes());
                out.extend_from_slice(digits.format(case.line).as_bytes());
                out.extend_from_slice(br#","index":"#);
                out.extend_from_slice(digits.format(case.index).as_bytes());
                out.extend_from_slice(self.middles[slot].as_bytes());
                if let Some(route) = answer.route {
                    _ = serde_json::to_writer(&mut *out, route);
                    out.extend_from_slice(br#","error":null"#);
                } else {
                    out.extend_from_slice(Self::END_WITHOUT_ROUTE);
                }
            }
            _ => {
                out.extend(to_json(&Record::of(case, self.source)).bytes());
                out.pop();
            }
        }
        if let Some(id) = case.id() {
            out.extend_from_slice(br#","id":"#);
            out.extend_from_slice(id.as_bytes());
        }
    }

    #[cold]
    fn prepare(&mut self, slot: usize, judge: Option<Judge>, steps: Option<u32>) {
        let text = to_json(&Record::new(judge, "", 0, 0).answered(steps, None));
        let start = r#"{"source":"","line":0,"index":0"#.len();
        self.middles.resize(self.middles.len().max(slot + 1), String::new());
        self.middles[slot] = text[start..text.len() - Self::END_WITHOUT_ROUTE.len() - 1].into();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use puzzled_puzzles::Answers;

    #[test]
    fn the_fast_writer_gives_the_bytes_of_a_record() {
        let source = "a \"b\"\\\n구슬.in";
        let mut cases = Cases::default();
        cases.results.steps = vec![3, -1, 0, Answers::FAILED, 3, 1023, 1024, 70_000];
        cases.results.failures.push(Failure::invalid("no"));
        for routes in ["", "RRD\n\n\"\nL\nU\nD\n"] {
            cases.results.routes = routes.into();
            for judge in Judge::all() {
                cases.judge = Some(judge);
                let mut out = Vec::new();
                RecordWriter::push_all(&mut out, source, &cases);
                let line = |case| serde_json::to_string(&Record::of(&case, source)).unwrap() + "\n";
                assert_eq!(
                    String::from_utf8(out).unwrap(),
                    cases.iter().map(line).collect::<String>()
                );
            }
        }
    }
}
