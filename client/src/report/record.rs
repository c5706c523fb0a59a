//! The JSON object for one instance.

use crate::pipeline::{Case, Entry, Invalid};
use puzzled_puzzles::{Failure, Judge};
use serde::Serialize;
use std::borrow::Cow;

#[derive(Serialize)]
pub struct Record<'a> {
    source: &'a str,
    line: u64,
    index: u64,
    puzzle: Option<&'static str>,
    #[serde(serialize_with = "judge_name")]
    judge: Option<Judge>,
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

fn judge_name<S: serde::Serializer>(
    judge: &Option<Judge>,
    serializer: S,
) -> Result<S::Ok, S::Error> {
    judge.map(Judge::name).serialize(serializer)
}

impl<'a> Record<'a> {
    pub fn new(judge: impl Into<Option<Judge>>, source: &'a str, line: u64, index: u64) -> Self {
        let judge = judge.into();
        Self {
            source,
            line,
            index,
            puzzle: judge.map(Judge::puzzle),
            judge,
            status: "invalid",
            answer: None,
            steps: None,
            moves: None,
            error: None,
        }
    }

    pub fn of(case: &'a Case, source: &'a str) -> Self {
        let record = Self::new(case.judge, source, case.line, case.index);
        match &case.solved {
            Ok(solved) => record.answered(solved.steps, solved.route.as_deref()),
            Err(refused) => record.failed(&refused.failure, refused.line),
        }
    }

    pub fn of_entry(judge: Judge, entry: &Entry<'a>, source: &'a str) -> Self {
        let record = Self::new(judge, source, entry.line, entry.index);
        match entry.result {
            Ok(answer) => record.answered(answer.steps, answer.route),
            Err(failure) => record.failed(failure, None),
        }
    }

    pub fn of_invalid(invalid: &'a Invalid, source: &'a str) -> Self {
        Self::new(invalid.judge, source, invalid.reply.line, invalid.reply.index)
            .failed(&invalid.refused.failure, invalid.refused.line)
    }

    pub fn answered(self, steps: Option<u32>, moves: Option<&'a str>) -> Self {
        let status = if steps.is_some() { "solved" } else { "unsolvable" };
        Self { status, answer: self.judge.map(|judge| judge.answer(steps)), steps, moves, ..self }
    }

    /// `line` is the line at fault, if that is not simply the instance's first.
    pub fn failed(self, failure: &'a Failure, line: Option<u64>) -> Self {
        let error = Error {
            code: failure.code.name(),
            message: &failure.message,
            line: line.unwrap_or(self.line),
        };
        Self {
            status: if failure.code.is_bad_input() { "invalid" } else { "stopped" },
            error: Some(error),
            ..self
        }
    }
}

/// Writes the records of many boards of one input, byte for byte as [`Record`] does. All that
/// follows `index` depends on the steps alone, so it is serialised once for each number of steps.
pub struct RecordWriter<'a> {
    judge: Judge,
    source: &'a str,
    /// Up to the value of `line`.
    start: Vec<u8>,
    /// The fields after `line` and `index` for an unsolvable board, then for 0 steps and up.
    /// Empty until needed.
    ends: Vec<Vec<u8>>,
}

impl<'a> RecordWriter<'a> {
    /// Boards of more steps than this are too rare, and too large, for their records to matter.
    const MOST_STEPS: usize = 1 << 10;
    /// How each of `ends` ends.
    const NO_ROUTE: &'static [u8] = br#"null,"error":null"#;

    pub fn new(judge: Judge, source: &'a str) -> Self {
        let mut start = br#"{"source":"#.to_vec();
        _ = serde_json::to_writer(&mut start, source);
        start.extend(br#","line":"#);
        Self { judge, source, start, ends: Vec::new() }
    }

    /// About how long a record is.
    pub fn typical_bytes(&self) -> usize {
        self.start.len() + 140
    }

    /// Adds the record without its closing brace, so that more fields can follow.
    #[inline]
    pub fn push_open(&mut self, out: &mut Vec<u8>, entry: &Entry) {
        let slot = |steps: Option<u32>| steps.map_or(0, |steps| steps as usize + 1);
        let Some(answer) =
            entry.result.ok().filter(|answer| slot(answer.steps) <= Self::MOST_STEPS)
        else {
            return push_open(out, &Record::of_entry(self.judge, entry, self.source));
        };
        let slot = slot(answer.steps);
        if self.ends.get(slot).is_none_or(Vec::is_empty) {
            self.prepare(slot, answer.steps);
        }
        let mut digits = itoa::Buffer::new();
        out.extend_from_slice(&self.start);
        out.extend_from_slice(digits.format(entry.line).as_bytes());
        out.extend_from_slice(br#","index":"#);
        out.extend_from_slice(digits.format(entry.index).as_bytes());
        out.extend_from_slice(&self.ends[slot]);
        if let Some(route) = answer.route {
            out.truncate(out.len() - Self::NO_ROUTE.len());
            _ = serde_json::to_writer(&mut *out, route);
            out.extend_from_slice(br#","error":null"#);
        }
    }

    #[cold]
    fn prepare(&mut self, slot: usize, steps: Option<u32>) {
        let mut text = Vec::new();
        push_open(&mut text, &Record::new(self.judge, "", 0, 0).answered(steps, None));
        self.ends.resize(self.ends.len().max(slot + 1), Vec::new());
        self.ends[slot] = text.split_off(br#"{"source":"","line":0,"index":0"#.len());
    }
}

/// Adds `record` without its closing brace.
pub fn push_open(out: &mut Vec<u8>, record: &Record) {
    // A record always serialises, and a vector takes every write.
    _ = serde_json::to_writer(&mut *out, record);
    out.pop();
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pipeline::Claim;
    use puzzled_puzzles::Answers;

    #[test]
    fn the_fast_writer_gives_the_bytes_of_a_record() {
        let source = "a \"b\"\\\n구슬.in";
        let mut results = Answers::default();
        results.steps = vec![3, -1, 0, Answers::FAILED, 3, 1023, 1024, 70_000];
        results.failures.push(Failure::invalid("no"));
        for routes in ["", "RRD\n\n\"\nL\nU\nD\n"] {
            results.routes = routes.into();
            for judge in Judge::all() {
                let mut writer = RecordWriter::new(judge, source);
                for (position, result) in results.iter().enumerate() {
                    let (index, line) = (position as u64, 10_u64.pow(position as u32));
                    let entry = Entry { position, index, line, result, claim: Claim::default() };
                    let mut out = Vec::new();
                    writer.push_open(&mut out, &entry);
                    let expected = serde_json::to_string(&Record::of_entry(judge, &entry, source));
                    assert_eq!(String::from_utf8(out).unwrap() + "}", expected.unwrap());
                }
            }
        }
    }
}
