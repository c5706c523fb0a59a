//! The one type for a case, and the columns in which many are kept.

use super::solved::Solved;
use crate::exit::Exit;
use crate::input::Input;
use crate::message::Message;
use puzzled_puzzles::{Answer, Answers, Batch, Failure, Grade, Judge, ReadError};
use std::borrow::Cow;

/// One instance of an input, valid or not.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    cases: &'a Cases,
    position: usize,
    /// Among the instances of the input.
    pub index: u64,
    pub line: u64,
    pub result: Result<Answer<'a>, &'a Failure>,
}

/// What became of a case's stored answer.
pub enum Stored {
    Missing,
    Optimal,
    Bad(Box<Grade>),
    /// It gets no verdict, for this reason.
    Disputed(Box<Failure>),
}

/// Consecutive cases of one judge: valid boards, or one that could not be read. They are kept by
/// column, so that a tiny board costs nanoseconds.
#[derive(Default)]
pub struct Cases {
    /// `None` for a JSON record that tells no judge, where none was named.
    pub judge: Option<Judge>,
    pub batch: Option<Batch>,
    pub results: Answers,
    pub(super) first_index: u64,
    /// Empty where the batch has them.
    pub(super) lines: Vec<u64>,
    /// For a case that could not be read, the line at fault and its start, if they are known.
    fault: (Option<u64>, Option<String>),
    /// From JSON records, as JSON.
    pub(super) ids: Column,
    pub(super) moves: Column,
    /// The stored answers from each field and file, with its name. The batch has those of notes.
    pub(super) answers: Vec<(Cow<'static, str>, Column)>,
    /// Whether these are replies, so that silence is itself an answer.
    pub(super) are_replies: bool,
    /// See [`Decision`](crate::input::judge::Decision).
    pub(super) is_judge_guessed: bool,
    /// Empty unless the cases have been graded.
    pub(super) stored: Vec<Stored>,
}

/// A text, or none, for each case.
#[derive(Default)]
pub(super) struct Column {
    /// Each text with a newline after it.
    text: String,
    ends: Vec<usize>,
}

impl Column {
    pub(super) fn push(&mut self, text: Option<&str>) {
        self.push_with(|out| text.map(|text| out.push_str(text)).is_some());
    }

    /// `write` appends the text, and tells whether there is one.
    #[inline]
    pub(super) fn push_with(&mut self, write: impl FnOnce(&mut String) -> bool) {
        if write(&mut self.text) {
            self.text.push('\n');
        }
        self.ends.push(self.text.len());
    }

    #[inline]
    pub(super) fn get(&self, position: usize) -> Option<&str> {
        let end = *self.ends.get(position)?;
        let start = position.checked_sub(1).map_or(0, |before| self.ends[before]);
        (start < end).then(|| &self.text[start..end - 1])
    }

    pub(super) fn is_empty(&self) -> bool {
        self.text.is_empty()
    }
}

impl Cases {
    pub(super) fn of(batch: Batch) -> Self {
        let (judge, first_index) = (Some(batch.judge()), batch.first_index());
        Self { judge, first_index, batch: Some(batch), ..Self::default() }
    }

    pub(super) fn refused(judge: Option<Judge>, line: u64, failure: Failure) -> Self {
        let mut cases = Self { judge, lines: vec![line], ..Self::default() };
        cases.results.steps.push(Answers::FAILED);
        cases.results.failures.push(failure);
        cases
    }

    pub(super) fn unreadable(judge: Judge, index: u64, line: u64, error: ReadError) -> Self {
        let refused = Self::refused(Some(judge), line, error.failure);
        Self { first_index: index, fault: (error.line, error.excerpt), ..refused }
    }

    pub fn len(&self) -> usize {
        self.batch.as_ref().map_or(1, Batch::len)
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Case<'_>> {
        self.results.iter().enumerate().map(|(position, result)| Case {
            cases: self,
            position,
            index: self.first_index + position as u64,
            line: self.line(position),
            result,
        })
    }

    /// Each case, with a copy of its board if it has a result.
    pub fn with_boards(&self) -> impl Iterator<Item = (Case<'_>, Option<Solved>)> {
        let mut boards = self.batch.iter().flat_map(Batch::instances);
        self.iter().map(move |case| {
            let solved = boards.next().zip(case.result.ok());
            (case, solved.map(|(board, answer)| Solved::new(board, answer)))
        })
    }

    #[inline]
    fn line(&self, position: usize) -> u64 {
        let in_batch = || self.batch.as_ref()?.line(position);
        self.lines.get(position).copied().or_else(in_batch).unwrap_or(1)
    }
}

impl<'a> Case<'a> {
    pub fn judge(&self) -> Option<Judge> {
        self.cases.judge
    }

    /// The `id` of its record, as JSON.
    #[inline]
    pub fn id(&self) -> Option<&'a str> {
        self.cases.ids.get(self.position)
    }

    #[inline]
    pub fn stored(&self) -> &'a Stored {
        self.cases.stored.get(self.position).unwrap_or(&Stored::Missing)
    }

    /// The line to blame if there is no result.
    pub fn line_at_fault(&self) -> u64 {
        self.cases.fault.0.unwrap_or(self.line)
    }

    /// The error for a failure of this case.
    pub fn error(&self, input: &Input, failure: &Failure) -> Message {
        Message::error(Exit::of(failure), &failure.message)
            .at(input.label(), Some(self.line_at_fault()))
            .showing(self.cases.fault.1.clone())
    }
}
