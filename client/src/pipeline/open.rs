//! Opens one input: finds its format, its judge and its answers, and hands it out piece by piece.

use super::chunk::{Chunk, Content};
use super::options::{ReadOptions, Stored};
use super::records::RecordReader;
use super::stored;
use super::text::{Text, TextStream};
use crate::input::detect::{self, Undetected};
use crate::input::{Input, Kind, Opened, hints, json};
use crate::message::Message;
use puzzled_puzzles::{Item, Judge, Part, Parts, Reader};
use std::sync::Arc;

/// The next piece of an input.
pub(super) enum Piece {
    Read(Vec<Chunk>),
    /// Still to be read, by any thread.
    Part(Text, Part),
}

/// What is left to read.
enum Body {
    Stream(Box<TextStream>),
    Parts(Text, Parts),
    Records(Box<RecordReader>),
    Nothing,
}

/// Why an input is not read.
enum Unread {
    /// A walk found it, and it turned out to hold no boards.
    NoInput,
    OtherPuzzle(Judge),
    Error(Message),
}

pub(super) struct OpenInput {
    input: Arc<Input>,
    /// What has been read and not yet handed on.
    contents: Vec<Content>,
    body: Body,
    batch_bytes: usize,
}

impl OpenInput {
    pub(super) fn new(input: Arc<Input>, options: &ReadOptions) -> Self {
        let mut contents = Vec::new();
        let body = open(&input, options, &mut contents).unwrap_or_else(|unread| {
            contents = match unread {
                Unread::NoInput => vec![Content::Skipped],
                Unread::OtherPuzzle(judge) => vec![Content::OtherPuzzle(judge), Content::End],
                Unread::Error(error) => vec![Content::Message(error), Content::End],
            };
            Body::Nothing
        });
        Self { input, contents, body, batch_bytes: options.batch_bytes }
    }

    pub(super) fn is_finished(&self) -> bool {
        matches!(self.body, Body::Nothing) && self.contents.is_empty()
    }

    pub(super) fn next_piece(&mut self) -> Piece {
        let out = &mut self.contents;
        let ends_now = match &mut self.body {
            Body::Stream(stream) => stream.read(out),
            Body::Records(records) => records.read(&self.input, self.batch_bytes, out),
            Body::Parts(text, parts) if out.is_empty() => match parts.next() {
                Some(part) => return Piece::Part(text.clone(), part),
                None => true,
            },
            Body::Parts(..) | Body::Nothing => false,
        };
        if ends_now {
            self.body = Body::Nothing;
            out.push(Content::End);
        }
        let chunk = |content| Chunk { input: self.input.clone(), content };
        Piece::Read(out.drain(..).map(chunk).collect())
    }
}

/// Adds any messages to `out`, and all of a small text.
fn open(input: &Arc<Input>, options: &ReadOptions, out: &mut Vec<Content>) -> Result<Body, Unread> {
    let mut opened = input.open(options.progress.clone()).map_err(Unread::Error)?;
    if json::holds_records(input, &mut opened) {
        if input.kind() == Kind::Json && !json::names_input(opened.head()) {
            return Err(Unread::NoInput);
        }
        let records = RecordReader::new(input, opened, options.judge, options.is_strict);
        return Ok(Body::Records(records.into()));
    }
    let judge = judge_of(input, &mut opened, options)?;
    // A small text is asked whether it is of another puzzle only once it has shown an error.
    let is_small = opened.is_whole();
    let spots_other = options.spots_other_puzzles && input.can_be_read_again();
    if spots_other
        && !is_small
        && let Some(other) = detect::other_judge(judge, &opened)
        && fails_early(judge, input)
    {
        return Err(Unread::OtherPuzzle(other));
    }
    let mut text = Text { input: input.clone(), judge, answers: None };
    if options.stored != Stored::None {
        text.answers =
            stored::answer_file(judge, input, &opened, options.threads, out).map(Arc::new);
    }
    if let Some((file, length)) = opened.random_access().filter(|_| !text.wants_notes(options)) {
        let parts = text.reader(opened, options).into_parts(file, length);
        return Ok(Body::Parts(text, parts));
    }
    let mut stream = TextStream::new(text, opened, options);
    if !is_small {
        return Ok(Body::Stream(stream.into()));
    }
    while !stream.read(out) {}
    if spots_other
        && out.iter().any(Content::is_error)
        && let Some(other) =
            input.open(None).ok().and_then(|again| detect::other_judge(judge, &again))
    {
        return Err(Unread::OtherPuzzle(other));
    }
    out.push(Content::End);
    Ok(Body::Nothing)
}

fn judge_of(input: &Input, opened: &mut Opened, options: &ReadOptions) -> Result<Judge, Unread> {
    if input.kind() == Kind::Json && Judge::detect(opened.head(), opened.is_whole()).is_empty() {
        return Err(Unread::NoInput);
    }
    if let Some(judge) = options.judge {
        return Ok(judge);
    }
    detect::judge_of(opened, &hints::of_path(input.path())).map_err(|cause| match cause {
        Undetected::Prose if input.kind() == Kind::Text => Unread::NoInput,
        cause => Unread::Error(input.error(cause.to_string())),
    })
}

/// Whether the first few items of the input hold an error. It keeps a guess that was made from the
/// input's head alone from costing a valid input its results.
fn fails_early(judge: Judge, input: &Input) -> bool {
    input.open(None).is_ok_and(|opened| {
        let mut items = Reader::new(judge, opened).with_batch_bytes(16 << 10).take(8);
        items.any(|item| matches!(item, Item::Invalid { .. } | Item::Fault(_)))
    })
}
