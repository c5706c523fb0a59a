//! Turns JSON records into cases.

use super::case::{Cases, Entry};
use super::column::Column;
use super::options::{Pipeline, Purpose};
use crate::input::json::{Block, Record, as_text};
use crate::input::judge::{self, Basis, Named};
use crate::input::{AnswerStream, Hints, Input};
use crate::wording::counted;
use puzzled_puzzles::internal::{other_judge, suggestion};
use puzzled_puzzles::{BatchBuilder, Failure, Instance, Item, Judge, Reader};
use serde_json::value::RawValue;

/// Where a record may store an answer.
const SOURCES: [&str; 3] = ["the note", "`answer`", "`output`"];

pub(super) fn entries_of(block: &Block, input: &Input, pipeline: &Pipeline) -> Vec<Entry> {
    let hints = input.hints();
    let mut gatherer = Gatherer { pipeline, hints, entries: Vec::new(), current: None };
    block.each_record(pipeline.is_strict, |line, record| gatherer.add(line, record));
    gatherer.finish_cases();
    gatherer.entries
}

struct Gatherer<'a> {
    pipeline: &'a Pipeline,
    hints: Hints,
    entries: Vec<Entry>,
    /// The valid cases since the last entry.
    current: Option<(Cases, BatchBuilder)>,
}

impl Gatherer<'_> {
    fn add(&mut self, line: u64, record: Result<&Record, &str>) {
        let Pipeline { named, purpose, is_strict, .. } = *self.pipeline;
        // A test with no output has no answer yet, but a reply that is empty is a bad one.
        let is_test = record.is_ok_and(|record| record.is_test);
        let is_reply = matches!(purpose, Purpose::Check { .. }) && !is_strict && !is_test;
        let mut judge =
            if let Named::Puzzle(it) | Named::Judge(it) = named { Some(it) } else { None };
        let added = record.map_err(Failure::invalid).and_then(|record| {
            let (own, basis) = self.decide(record).map_err(Failure::invalid)?;
            judge = Some(own);
            self.add_boards(record, own, basis, is_reply)
        });
        let id = record.ok().and_then(|record| record.id).map(RawValue::get);
        match added {
            Ok((cases, count)) => {
                (cases.lines.len()..count).for_each(|at| {
                    cases.lines.push(line);
                    put_id(cases, at, id);
                });
            }
            Err(failure) => {
                self.finish_cases();
                let mut cases = Cases::refused(judge, line, failure);
                cases.are_replies = is_reply;
                put_id(&mut cases, 0, id);
                self.entries.push(Entry::Cases(cases));
            }
        }
    }

    fn decide(&self, record: &Record) -> Result<(Judge, Basis), String> {
        let last = self.current.as_ref().and_then(|(cases, _)| cases.judge);
        match (self.pipeline.named, record.judge.map(as_text)) {
            (Named::Puzzle(judge), Some(own)) if own != judge.name() => Ok((judge, Basis::Guess)),
            (Named::Puzzle(judge) | Named::Judge(judge), _) => Ok((judge, Basis::Certain)),
            (Named::Nothing, Some(name)) => {
                let judge =
                    last.filter(|last| last.name() == name).map_or_else(|| name.parse(), Ok);
                Ok((judge.map_err(|cause| format!("in `judge`: {cause}"))?, Basis::Certain))
            }
            (Named::Nothing, None) => {
                let origin = record.puzzle.or(record.url).map(as_text).unwrap_or_default();
                let answer = record.answer.or(record.output).map(as_text);
                let answer = answer.as_deref().and_then(|text| text.split_whitespace().next());
                judge::by_text(&self.hints.with_origin(&origin), &record.board, true, answer)
                    .map_err(|cause| format!("in `input`: {cause}"))
            }
        }
    }

    /// Returns the cases that the boards have joined, and how many these are now.
    fn add_boards(
        &mut self,
        record: &Record,
        judge: Judge,
        basis: Basis,
        is_reply: bool,
    ) -> Result<(&mut Cases, usize), Failure> {
        let kind = |(cases, _): &(Cases, _)| (cases.judge, cases.basis, cases.are_replies);
        if self.current.as_ref().map(kind) != Some((Some(judge), basis, is_reply)) {
            self.finish_cases();
        }
        let (cases, builder) = self.current.get_or_insert_with(|| {
            let mut cases = Cases::of(judge, basis, None);
            cases.answers = SOURCES.map(|name| (name.into(), Column::default())).into();
            cases.are_replies = is_reply;
            (cases, BatchBuilder::new(judge))
        });
        let (pipeline, start) = (self.pipeline, builder.len());
        let is_plain = !record.is_test && !pipeline.is_strict && builder.push_plain(&record.board);
        let boards = if is_plain { Vec::new() } else { read(record, judge, pipeline)? };
        if pipeline.purpose.is_grading() {
            let fields = [&record.answer, &record.output];
            let columns = cases.answers[1..].iter_mut().map(|(_, column)| column);
            if record.is_test {
                // Both are divided first, so that a refused record leaves nothing in the columns.
                let [answers, outputs] = fields
                    .map(|field| divide(&field.map(as_text).unwrap_or_default(), boards.len()));
                for (column, texts) in columns.zip([answers?, outputs?]) {
                    (start..).zip(texts).for_each(|(at, text)| column.put(at, &text));
                }
            } else {
                for (column, field) in columns.zip(fields) {
                    field.inspect(|field| column.put(start, &as_text(field)));
                }
            }
            if let Some(moves) = record.moves.filter(|_| boards.len() <= 1) {
                cases.moves.put(start, &as_text(moves));
            }
        }
        for (at, (board, note)) in (start..).zip(boards) {
            builder.push(board)?;
            note.inspect(|note| cases.answers[0].1.put(at, note));
        }
        Ok((cases, builder.len()))
    }

    fn finish_cases(&mut self) {
        if let Some((mut cases, builder)) = self.current.take().filter(|(_, own)| !own.is_empty()) {
            cases.batch = Some(builder.finish());
            self.entries.push(Entry::Cases(cases));
        }
    }
}

#[inline]
fn put_id(cases: &mut Cases, position: usize, id: Option<&str>) {
    match id {
        Some(id) if id.contains('\n') => cases.ids.put(position, &id.replace(['\n', '\r'], " ")),
        Some(id) => cases.ids.put(position, id),
        None => {}
    }
}

/// The boards of a record, each with the answer that is noted beside it.
fn read(
    record: &Record,
    judge: Judge,
    pipeline: &Pipeline,
) -> Result<Vec<(Instance, Option<String>)>, Failure> {
    let mut boards = Vec::new();
    for item in pipeline.configure(Reader::new(judge, &record.board)) {
        if let Item::Boards(batch) = item {
            let notes = (0..).map(|at| batch.noted_answer(at).map(Into::into));
            boards.extend(batch.instances().zip(notes));
        } else if let Item::Invalid { error, .. } | Item::Fault(error) = item {
            let other = other_judge(judge, &record.board, true);
            let hint = other.map_or(String::new(), |other| format!(" ({})", suggestion(other)));
            let failure = Failure::from(error);
            return Err(Failure::new(failure.code, format!("in `input`: {failure}{hint}")));
        }
    }
    match boards.len() {
        0 => Err(Failure::invalid("in `input`: the text holds no instance")),
        2.. if !record.is_test => {
            Err(Failure::invalid("in `input`: the text holds more than one instance"))
        }
        _ => Ok(boards),
    }
}

/// The answer to each of a test's `cases`, or none if its output is blank.
fn divide(output: &str, cases: usize) -> Result<Vec<String>, Failure> {
    let mut stream = AnswerStream::of_text(output);
    stream.expect(Some(cases));
    let answers: Vec<_> = std::iter::from_fn(|| stream.next().map(String::from)).collect();
    if answers.is_empty() || answers.len() == cases {
        return Ok(answers);
    }
    let (answers, cases) = (counted(answers.len(), "answer"), counted(cases, "instance"));
    Err(Failure::invalid(format!("the test has {answers} for {cases}")))
}
