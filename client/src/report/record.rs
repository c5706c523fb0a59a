//! The JSON object for one instance.

use crate::pipeline::Case;
use puzzled_puzzles::{Failure, Judge};
use serde::Serialize;
use std::borrow::Cow;

#[derive(Serialize)]
pub struct Record<'a> {
    source: &'a str,
    line: u64,
    index: u64,
    puzzle: &'static str,
    #[serde(serialize_with = "judge_name")]
    judge: Judge,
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

fn judge_name<S: serde::Serializer>(judge: &Judge, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(judge.name())
}

impl<'a> Record<'a> {
    pub fn new(judge: Judge, source: &'a str, line: u64, index: u64) -> Self {
        Self {
            source,
            line,
            index,
            puzzle: judge.puzzle(),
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

    pub fn answered(self, steps: Option<u32>, moves: Option<&'a str>) -> Self {
        let status = if steps.is_some() { "solved" } else { "unsolvable" };
        Self { status, answer: Some(self.judge.answer(steps)), steps, moves, ..self }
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
