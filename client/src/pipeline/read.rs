//! Opens one input, and hands it out in parts that any thread can read.

use super::case::Cases;
use super::options::{Pipeline, Purpose};
use super::part::{Entry, Part};
use super::records;
use super::stored::AnswerFiles;
use crate::input::json::{Block, Blocks};
use crate::input::judge::{self, Decision, Named};
use crate::input::{Contents, Hints, Input, Opened, Unread};
use crate::message::Message;
use parking_lot::{Condvar, Mutex};
use puzzled_puzzles::internal::{other_judge, suggestion};
use puzzled_puzzles::{self as puzzles, Item, Judge, PartBuffer, Parts, Reader};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Text with many errors comes in small items. A part of a stream takes up to this many.
const MOST_ITEMS: usize = 1024;

pub(super) struct OpenInput {
    shared: Arc<Shared>,
    /// What was read while the input was opened.
    first: Option<Vec<Item>>,
    rest: Option<Rest>,
    next_number: u64,
}

enum Rest {
    File(Parts),
    Stream(Box<Reader<'static>>),
    Records(Blocks),
}

/// What the parts of one input have in common.
struct Shared {
    input: Arc<Input>,
    hints: Hints,
    /// `None` for JSON, in which each record has its own.
    decision: Option<Decision>,
    position: Arc<AtomicU64>,
    has_answer_files: bool,
    /// The number of the part whose turn it is to take its answers.
    turn: Mutex<(u64, AnswerFiles)>,
    next_turn: Condvar,
}

/// It may wait for the parts before it, so it must be read at once.
pub(super) struct UnreadPart {
    shared: Arc<Shared>,
    number: u64,
    is_last: bool,
    text: PartText,
}

enum PartText {
    Read(Vec<Item>),
    InFile(puzzles::Part),
    Records(Block),
}

impl OpenInput {
    /// If the input is `among_several`, one of another puzzle is left unread.
    pub(super) fn new(
        input: &Arc<Input>,
        pipeline: &Pipeline,
        among_several: bool,
    ) -> Result<Self, Unread> {
        let contents = Contents::of(input, pipeline.reads_documents)?;
        let files = if pipeline.purpose == Purpose::Solve { &[] } else { input.answer_files() };
        let answers = AnswerFiles::open(files);
        let is_named = match pipeline.named {
            Named::Nothing => false,
            Named::Puzzle(_) => pipeline.purpose == Purpose::Solve,
            Named::Judge(_) => true,
        };
        let hints = Hints::of(input, is_named);
        let (decision, position, first, rest) = match contents {
            Contents::Records(blocks) => {
                (None, blocks.position.clone(), None, Some(Rest::Records(blocks)))
            }
            Contents::Text(opened) if pipeline.is_strict && opened.had_byte_order_mark => {
                let cause =
                    "this is not the judge's layout: the file starts with a byte-order mark";
                return Err(Unread::Error(input.error(cause)));
            }
            Contents::Text(mut opened) => {
                let decision =
                    judge::of_opened(pipeline.named, &hints, &mut opened, answers.first())
                        .map_err(|cause| Unread::Error(input.error(cause)))?;
                let position = opened.position.clone();
                let (first, rest) = start(opened, decision.judge, input, pipeline, among_several)?;
                (Some(decision), position, Some(first), rest)
            }
        };
        let shared = Shared {
            input: input.clone(),
            hints,
            decision,
            position,
            has_answer_files: !files.is_empty(),
            turn: Mutex::new((0, answers)),
            next_turn: Condvar::new(),
        };
        Ok(Self { shared: shared.into(), first, rest, next_number: 0 })
    }

    pub(super) fn is_finished(&self) -> bool {
        self.first.is_none() && self.rest.is_none()
    }

    pub(super) fn next_part(&mut self, pipeline: &Pipeline) -> UnreadPart {
        let text = match self.first.take() {
            Some(items) => PartText::Read(items),
            None => take_text(&mut self.rest, &self.shared.input, pipeline),
        };
        self.next_number += 1;
        let (number, is_last) = (self.next_number - 1, self.is_finished());
        UnreadPart { shared: self.shared.clone(), number, is_last, text }
    }
}

/// Reads a text as far as its first instance, and asks whether it is of another puzzle if an error
/// comes with that.
fn start(
    opened: Opened,
    judge: Judge,
    input: &Input,
    pipeline: &Pipeline,
    among_several: bool,
) -> Result<(Vec<Item>, Option<Rest>), Unread> {
    let is_whole = opened.is_whole();
    let (mut items, rest, head);
    let text = if is_whole {
        (items, rest) = (with_options(Reader::new(judge, opened.head()), pipeline).collect(), None);
        opened.head()
    } else {
        head = opened.head().to_vec();
        let mut all = Some(match opened.random_access() {
            Some((file, length)) => {
                let reader = with_options(Reader::new(judge, &head[..0]), pipeline);
                Rest::File(reader.into_parts(file, length))
            }
            None => {
                let reader = Reader::from_read(judge, opened.into_read());
                Rest::Stream(with_options(reader, pipeline).into())
            }
        });
        items = Vec::new();
        while all.is_some() && items.iter().all(|item| matches!(item, Item::Notice(_))) {
            match take_text(&mut all, input, pipeline) {
                PartText::InFile(part) => items.extend(part.read(&mut PartBuffer::default())),
                PartText::Read(more) => items.extend(more),
                PartText::Records(_) => {}
            }
        }
        rest = all;
        &head
    };
    let first_error = items.iter_mut().find_map(|item| match item {
        Item::Invalid { error, .. } | Item::Fault(error) => Some(error),
        _ => None,
    });
    if let Some(error) = first_error.filter(|_| pipeline.named != Named::Nothing)
        && let Some(other) = other_judge(judge, text, is_whole)
    {
        if among_several {
            return Err(Unread::OtherPuzzle(other));
        }
        error.failure.message += &format!(" ({})", suggestion(other));
    }
    Ok((items, rest))
}

fn with_options<'a>(reader: Reader<'a>, pipeline: &Pipeline) -> Reader<'a> {
    let reader = reader.with_batch_bytes(pipeline.part_bytes);
    let reader = if pipeline.purpose.is_grading() { reader.with_answer_notes() } else { reader };
    if pipeline.is_strict { reader.strict() } else { reader }
}

/// The text of the next part. `rest` becomes `None` with the last.
fn take_text(rest: &mut Option<Rest>, input: &Input, pipeline: &Pipeline) -> PartText {
    let (text, has_ended) = match rest {
        Some(Rest::File(parts)) => match parts.next() {
            Some(part) => (PartText::InFile(part), false),
            None => (PartText::Read(Vec::new()), true),
        },
        Some(Rest::Stream(reader)) => {
            // Asking a pipe for more could keep its writer waiting for an answer.
            let most = if input.size().is_some() { MOST_ITEMS } else { 1 };
            let mut items = Vec::new();
            while items.len() < most && !matches!(items.last(), Some(Item::Boards(_))) {
                let Some(item) = reader.next() else { break };
                items.push(item);
            }
            let has_ended = items.is_empty() || reader.is_finished();
            (PartText::Read(items), has_ended)
        }
        Some(Rest::Records(blocks)) => {
            (PartText::Records(blocks.next(pipeline.part_bytes)), blocks.has_ended)
        }
        None => (PartText::Read(Vec::new()), true),
    };
    rest.take_if(|_| has_ended);
    text
}

impl UnreadPart {
    pub(super) fn read(self, pipeline: &Pipeline, buffer: &mut PartBuffer) -> Part {
        let Self { shared, number, is_last, text } = self;
        let entries = match text {
            PartText::Read(items) => shared.entries_of(items),
            PartText::InFile(part) => shared.entries_of(part.read(buffer)),
            PartText::Records(block) => records::entries_of(&block, &shared.hints, pipeline),
        };
        let mut part = Part::new(shared.input.clone(), entries);
        if shared.has_answer_files || shared.decision.is_none() {
            let mut turn = shared.turn.lock();
            shared.next_turn.wait_while(&mut turn, |(current, _)| *current != number);
            turn.1.hand_out(&mut part, number == 0, is_last);
            turn.0 += 1;
            shared.next_turn.notify_all();
        }
        let is_guess = shared.decision.is_some_and(|decision| decision.is_guess);
        part.is_provisional =
            shared.has_answer_files || (is_guess && shared.input.size().is_some());
        part.receipt.position = shared.position.load(Ordering::Relaxed);
        part.receipt.end = is_last.then_some(Ok(()));
        let chosen = shared.decision.filter(|decision| number == 0 && decision.is_from_path);
        part.receipt.judge_from_path = chosen.map(|decision| decision.judge);
        part
    }
}

impl Shared {
    fn entries_of(&self, items: Vec<Item>) -> Vec<Entry> {
        let Some(Decision { judge, is_guess, .. }) = self.decision else { return Vec::new() };
        let entry = |item| match item {
            Item::Boards(batch) => {
                let mut cases = Cases::of(batch);
                cases.is_judge_guessed = is_guess;
                Some(Entry::Cases(cases))
            }
            Item::Invalid { index, line, error, .. } => {
                Some(Entry::Cases(Cases::unreadable(judge, index, line, error)))
            }
            other => Message::about_source(&other, self.input.label()).map(Entry::Message),
        };
        items.into_iter().filter_map(entry).collect()
    }
}
