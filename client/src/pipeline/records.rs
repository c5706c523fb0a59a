//! Turns JSON records into cases.

use super::case::{Cases, Column};
use super::options::{Pipeline, Purpose};
use super::part::Entry;
use crate::input::json::{Block, Record};
use crate::input::judge::{self, Decision, Named, Sample};
use crate::input::{AnswerStream, Hints};
use crate::wording::counted;
use puzzled_puzzles::{BatchBuilder, Failure, Instance, Item, Judge, Reader};

/// The fields of [`Record::answers`].
const ANSWER_FIELDS: [&str; 2] = ["`answer`", "`output`"];

pub(super) fn entries_of(block: &Block, hints: &Hints, pipeline: &Pipeline) -> Vec<Entry> {
    let mut gatherer = Gatherer { pipeline, hints, entries: Vec::new(), current: None };
    block.each_record(pipeline.is_strict, |line, record| gatherer.add(line, record));
    gatherer.finish_cases();
    gatherer.entries
}

struct Gatherer<'a> {
    pipeline: &'a Pipeline,
    hints: &'a Hints,
    entries: Vec<Entry>,
    /// The valid cases since the last entry.
    current: Option<(Cases, BatchBuilder)>,
}

impl Gatherer<'_> {
    fn add(&mut self, line: u64, record: Result<Record, String>) {
        let (judge, failure) = match &record {
            Err(cause) => (self.pipeline.named.judge(), Failure::invalid(cause)),
            Ok(record) => match self.decide(record) {
                Err(cause) => (None, Failure::invalid(cause)),
                Ok(decision) => match self.add_boards(line, record, decision) {
                    Err(failure) => (Some(decision.judge), failure),
                    Ok(()) => return,
                },
            },
        };
        self.finish_cases();
        let mut cases = Cases::refused(judge, line, failure);
        cases.are_replies = record.as_ref().map_or(true, |record| self.is_reply(record));
        cases.ids.push(record.as_ref().ok().and_then(|record| record.id.as_deref()));
        self.entries.push(Entry::Cases(cases));
    }

    /// A test with no output has no answer yet, but a reply that is empty is a bad one.
    fn is_reply(&self, record: &Record) -> bool {
        matches!(self.pipeline.purpose, Purpose::Check { .. })
            && !self.pipeline.is_strict
            && !record.is_test
    }

    fn decide(&self, record: &Record) -> Result<Decision, String> {
        let last = self.current.as_ref().and_then(|(cases, _)| cases.judge);
        match (self.pipeline.named, record.judge.as_deref()) {
            (Named::Puzzle(judge), Some(own)) => {
                Ok(Decision { is_guess: own != judge.name(), ..judge.into() })
            }
            (Named::Puzzle(judge) | Named::Judge(judge), _) => Ok(judge.into()),
            (Named::Nothing, Some(name)) => last
                .filter(|last| last.name() == name)
                .map_or_else(|| name.parse::<Judge>(), Ok)
                .map(Decision::from)
                .map_err(|cause| format!("in `judge`: {cause}")),
            (Named::Nothing, None) => {
                let hints = self.hints.with_origin(record.origin.as_deref().unwrap_or_default());
                let sample = Sample { text: &record.input, is_whole: true };
                let answer = record.answers.iter().flatten().next();
                judge::by_text(
                    &hints,
                    sample,
                    answer.and_then(|text| text.split_whitespace().next()),
                )
                .map_err(|cause| format!("in `input`: {cause}"))
            }
        }
    }

    fn add_boards(
        &mut self,
        line: u64,
        record: &Record,
        decision: Decision,
    ) -> Result<(), Failure> {
        let text = &*record.input;
        let in_input = |error: puzzled_puzzles::ReadError| {
            let failure = Failure::from(error);
            Failure::new(failure.code, format!("in `input`: {failure}"))
        };
        let mut boards: Vec<Instance> = Vec::new();
        if record.is_test || self.pipeline.is_strict {
            let reader = Reader::new(decision.judge, text);
            for item in if self.pipeline.is_strict { reader.strict() } else { reader } {
                match item {
                    Item::Boards(batch) => boards.extend(batch.instances()),
                    Item::Invalid { error, .. } | Item::Fault(error) => {
                        return Err(in_input(error));
                    }
                    _ => {}
                }
            }
        }
        let is_grading = self.pipeline.purpose.is_grading();
        let answers = record.answers.each_ref().map(|text| text.as_deref().filter(|_| is_grading));
        let (cases, builder) = self.current_for(decision, self.is_reply(record));
        let count = if record.is_test {
            let (count, [first, second]) = (boards.len(), answers);
            let divided = [divide(first, count)?, divide(second, count)?];
            for ((_, column), answers) in cases.answers.iter_mut().zip(divided) {
                (0..count).for_each(|at| column.push(answers.get(at).map(|text| &**text)));
            }
            boards.into_iter().try_for_each(|board| builder.push(board)).map(|()| count)?
        } else {
            builder.push_text(text).map_err(in_input)?;
            cases.answers.iter_mut().zip(answers).for_each(|((_, column), text)| column.push(text));
            1
        };
        for _ in 0..count {
            cases.lines.push(line);
            cases.ids.push(record.id.as_deref());
            cases.moves.push(record.moves.as_deref().filter(|_| is_grading && count == 1));
        }
        Ok(())
    }

    /// The current cases, which are begun anew if they differ in what they have in common.
    fn current_for(&mut self, decision: Decision, are_replies: bool) -> &mut (Cases, BatchBuilder) {
        let wanted = (Some(decision.judge), decision.is_guess, are_replies);
        let common =
            |(cases, _): &(Cases, _)| (cases.judge, cases.is_judge_guessed, cases.are_replies);
        if self.current.as_ref().is_some_and(|current| common(current) != wanted) {
            self.finish_cases();
        }
        self.current.get_or_insert_with(|| {
            let mut cases = Cases::default();
            (cases.judge, cases.is_judge_guessed, cases.are_replies) = wanted;
            cases.answers = ANSWER_FIELDS.map(|name| (name.into(), Column::default())).into();
            (cases, BatchBuilder::new(decision.judge))
        })
    }

    fn finish_cases(&mut self) {
        if let Some((mut cases, builder)) = self.current.take().filter(|(_, own)| !own.is_empty()) {
            cases.batch = Some(builder.finish());
            cases.answers.retain(|(_, column)| !column.is_empty());
            self.entries.push(Entry::Cases(cases));
        }
    }
}

/// The answer to each of a test's `cases`, or none if its output is blank.
fn divide(output: Option<&str>, cases: usize) -> Result<Vec<String>, Failure> {
    let mut stream = AnswerStream::of_text(output.unwrap_or_default().into());
    stream.expect(Some(cases));
    let next = || {
        let mut answer = String::new();
        stream.take(&mut answer).is_ok_and(|is_taken| is_taken).then_some(answer)
    };
    let answers: Vec<String> = std::iter::from_fn(next).collect();
    if answers.is_empty() || answers.len() == cases {
        return Ok(answers);
    }
    let (answers, cases) = (counted(answers.len(), "answer"), counted(cases, "instance"));
    Err(Failure::invalid(format!("the test has {answers} for {cases}")))
}
