//! The one type for a case, and the columns and parts in which many are kept.

use super::column::Column;
use super::solved::Solved;
use crate::exit::Exit;
use crate::input::judge::Basis;
use crate::input::{Input, Unread};
use crate::message::Message;
use puzzled_puzzles::{Answer, Answers, Batch, Failure, Grade, Judge, ReadError};
use std::borrow::Cow;
use std::sync::Arc;

/// One instance of an input, valid or not.
#[derive(Clone, Copy)]
pub struct Case<'a> {
    pub cases: &'a Cases,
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
    pub(super) basis: Basis,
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
    /// The stored answers from each field and file, with its name. The batch may have those of notes.
    pub(super) answers: Vec<(Cow<'static, str>, Column)>,
    /// Whether these are replies, so that silence is itself an answer.
    pub(super) are_replies: bool,
    /// Empty unless the cases have been graded.
    pub(super) stored: Vec<Stored>,
}

#[expect(clippy::large_enum_variant, reason = "nearly all entries are cases")]
pub enum Entry {
    Cases(Cases),
    /// An error or a note that is no one case's.
    Message(Message),
}

/// What the pipeline hands to a command: a stretch of one input, with its cases.
#[derive(Default)]
pub struct Part {
    pub input: Arc<Input>,
    pub entries: Vec<Entry>,
    /// Why none of the input's stored answers gets a verdict.
    pub objection: Option<Message>,
    /// Whether an objection may still void this part's verdicts.
    pub is_provisional: bool,
    /// The judge that the input's path chose.
    pub(super) judge_from_path: Option<Judge>,
    /// On the last part: whether the file was read.
    pub(super) end: Option<Result<(), Unread>>,
}

impl Part {
    pub(super) fn cases_mut(&mut self) -> impl Iterator<Item = &mut Cases> {
        let entries = self.entries.iter_mut();
        entries.filter_map(|entry| if let Entry::Cases(cases) = entry { Some(cases) } else { None })
    }
}

impl Cases {
    pub(super) fn of(judge: Judge, basis: Basis, batch: Option<Batch>) -> Self {
        Self { judge: Some(judge), basis, batch, ..Self::default() }
    }

    pub(super) fn refused(judge: Option<Judge>, line: u64, failure: Failure) -> Self {
        let mut cases = Self { judge, lines: vec![line], ..Self::default() };
        cases.results.steps.push(Answers::FAILED);
        cases.results.failures.push(failure);
        cases
    }

    pub(super) fn unreadable(judge: Judge, line: u64, error: ReadError) -> Self {
        let refused = Self::refused(Some(judge), line, error.failure);
        Self { fault: (error.line, error.excerpt), ..refused }
    }

    pub fn len(&self) -> usize {
        self.batch.as_ref().map_or(1, Batch::len)
    }

    #[inline]
    pub fn iter(&self) -> impl Iterator<Item = Case<'_>> {
        self.results.iter().enumerate().map(|(position, result)| {
            let in_batch = || self.batch.as_ref()?.line(position);
            let line = self.lines.get(position).copied().or_else(in_batch).unwrap_or(1);
            Case { cases: self, position, index: self.first_index + position as u64, line, result }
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
}

impl<'a> Case<'a> {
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
        let error = Message::error(Exit::of(failure), &failure.message);
        let excerpt = self.cases.fault.1.clone();
        Message { excerpt, ..error.at(input.label(), Some(self.line_at_fault())) }
    }
}
