//! What the pipeline hands to a command: a stretch of one input, with its cases.

use super::case::Cases;
use crate::input::{Input, Unread};
use crate::message::Message;
use puzzled_puzzles::Judge;
use std::sync::Arc;

pub struct Part {
    pub input: Arc<Input>,
    pub entries: Vec<Entry>,
    /// Whether an objection may still void this part's verdicts.
    pub is_provisional: bool,
    pub receipt: Receipt,
}

#[expect(clippy::large_enum_variant, reason = "nearly all entries are cases")]
pub enum Entry {
    Cases(Cases),
    /// An error or a note that is no one case's.
    Message(Message),
}

/// What a part tells about its file as a whole.
#[derive(Default)]
pub struct Receipt {
    pub objection: Option<Objection>,
    /// On the last part: whether the file was read.
    pub(super) end: Option<Result<(), Unread>>,
    /// On the first part: the judge that the path chose over the default.
    pub(super) judge_from_path: Option<Judge>,
    /// How far the file has been read, in bytes as they are stored.
    pub(super) position: u64,
}

/// Why none of an input's stored answers gets a verdict.
#[derive(Clone)]
pub enum Objection {
    /// An answer file cannot be read, or has another number of answers.
    Misfit(Message),
    /// The answers may be those of another judge.
    OtherJudge(Message),
}

impl Objection {
    pub fn into_message(self) -> Message {
        let (Self::Misfit(message) | Self::OtherJudge(message)) = self;
        message
    }
}

impl Part {
    pub(super) fn new(input: Arc<Input>, entries: Vec<Entry>) -> Self {
        Self { input, entries, is_provisional: false, receipt: Receipt::default() }
    }

    pub(super) fn cases_mut(&mut self) -> impl Iterator<Item = &mut Cases> {
        self.entries.iter_mut().filter_map(|entry| match entry {
            Entry::Cases(cases) => Some(cases),
            Entry::Message(_) => None,
        })
    }
}
