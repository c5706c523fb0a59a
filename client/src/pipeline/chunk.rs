//! What the pipeline hands to a command: pieces of an input, with their results.

use crate::exit::Exit;
use crate::input::Input;
use crate::input::answers::AnswerFile;
use crate::message::Message;
use puzzled_puzzles::{Answer, Answers, Batch, Failure, Judge, ReadError};
use std::sync::Arc;

pub struct Chunk {
    pub input: Arc<Input>,
    pub content: Content,
}

pub enum Content {
    Boards(Boards),
    Invalid(Box<Invalid>),
    /// An error, a warning or a note that is no one instance's.
    Message(Message),
    /// The input's answer file cannot be read, or does not fit it.
    BadAnswerFile(Message),
    /// The input is for this judge, of another puzzle than the one named. It is not read.
    OtherPuzzle(Judge),
    /// A file that a walk found turned out to be no input. Nothing else is said of it.
    Skipped,
    /// The input has no more instances.
    End,
}

/// Consecutive valid instances of one judge.
pub struct Boards {
    pub batch: Batch,
    /// Empty until the boards are solved.
    pub results: Answers,
    pub(super) origin: Origin,
}

pub(super) enum Origin {
    /// Text, with the answers noted in it, by the index of their instance in ascending order.
    Text(Vec<(u64, String)>),
    TextWithAnswers(Arc<AnswerFile>),
    /// JSON: one for each board.
    Records(Vec<Reply>),
}

/// An instance's place in a JSON input, and what its record says of it.
#[derive(Default)]
pub struct Reply {
    pub index: u64,
    pub line: u64,
    pub id: Option<String>,
    pub answer: Option<String>,
    pub moves: Option<String>,
    pub is_due: bool,
}

/// What is said to be a board's solution.
#[derive(Clone, Copy, Default)]
pub struct Claim<'a> {
    pub id: Option<&'a str>,
    pub answer: Option<&'a str>,
    pub moves: Option<&'a str>,
    /// Whether a reply was due, so that silence is itself a reply.
    pub is_due: bool,
}

/// One of [`Boards`].
pub struct Entry<'a> {
    /// In the batch.
    pub position: usize,
    /// Among the instances of the input.
    pub index: u64,
    pub line: u64,
    pub result: Result<Answer<'a>, &'a Failure>,
    pub claim: Claim<'a>,
}

impl Reply {
    fn claim(&self) -> Claim<'_> {
        Claim {
            id: self.id.as_deref(),
            answer: self.answer.as_deref(),
            moves: self.moves.as_deref(),
            is_due: self.is_due,
        }
    }
}

impl Boards {
    pub(super) fn new(batch: Batch, origin: Origin) -> Self {
        Self { batch, results: Answers::default(), origin }
    }

    pub fn judge(&self) -> Judge {
        self.batch.judge()
    }

    pub fn answer_file(&self) -> Option<&AnswerFile> {
        match &self.origin {
            Origin::TextWithAnswers(file) => Some(file),
            _ => None,
        }
    }

    /// The index and the line of the board at `position`.
    #[inline]
    pub fn place(&self, position: usize) -> (u64, u64) {
        match &self.origin {
            Origin::Records(replies) => (replies[position].index, replies[position].line),
            _ => {
                (self.batch.first_index() + position as u64, self.batch.line(position).unwrap_or(1))
            }
        }
    }

    #[inline]
    pub fn entries(&self) -> impl Iterator<Item = Entry<'_>> {
        self.results.iter().enumerate().map(|(position, result)| {
            let (index, line) = self.place(position);
            let claim = match &self.origin {
                Origin::Records(replies) => replies[position].claim(),
                Origin::TextWithAnswers(file) => {
                    Claim { answer: file.get(index), ..Claim::default() }
                }
                Origin::Text(notes) => {
                    let found = notes.binary_search_by_key(&index, |&(own, _)| own);
                    Claim { answer: found.ok().map(|at| &*notes[at].1), ..Claim::default() }
                }
            };
            Entry { position, index, line, result, claim }
        })
    }
}

/// Why an instance has no result.
pub struct Refused {
    pub failure: Failure,
    /// The line at fault, if that is not simply the instance's first.
    pub line: Option<u64>,
    pub excerpt: Option<String>,
}

impl From<ReadError> for Refused {
    fn from(error: ReadError) -> Self {
        Self { failure: error.failure, line: error.line, excerpt: error.excerpt }
    }
}

impl From<Failure> for Refused {
    fn from(failure: Failure) -> Self {
        Self { failure, line: None, excerpt: None }
    }
}

impl Refused {
    /// `line` is the instance's first.
    pub fn message(&self, input: &Input, line: u64) -> Message {
        Message::error(Exit::of(&self.failure), &self.failure.message)
            .at(input.label(), self.line.or(Some(line)))
            .showing(self.excerpt.clone())
    }
}

/// An instance that could not be read.
pub struct Invalid {
    /// `None` for a JSON record that tells no judge, where none was named.
    pub judge: Option<Judge>,
    /// Its place and, for a JSON record, its claim.
    pub reply: Reply,
    pub refused: Refused,
}

impl Invalid {
    pub fn claim(&self) -> Claim<'_> {
        self.reply.claim()
    }

    pub fn message(&self, input: &Input) -> Message {
        self.refused.message(input, self.reply.line)
    }
}

impl Content {
    pub fn instances(&self) -> usize {
        match self {
            Self::Boards(boards) => boards.batch.len(),
            Self::Invalid(_) => 1,
            _ => 0,
        }
    }

    /// Whether this is something wrong with the input's text.
    pub(super) fn is_error(&self) -> bool {
        match self {
            Self::Invalid(_) => true,
            Self::Message(message) => message.is_error(),
            _ => false,
        }
    }
}
