//! Reads boards that are written as text: in parts where the file allows it, else as a stream.

use super::chunk::{Boards, Chunk, Content, Invalid, Origin, Reply};
use super::notes::AwaitingNotes;
use super::options::{ReadOptions, Stored};
use crate::input::answers::AnswerFile;
use crate::input::{Input, Opened};
use crate::message::Message;
use puzzled_puzzles::{Item, Judge, Part, PartBuffer, Reader, Source};
use std::io::{self, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

/// How many instances may stand between one and the note with its answer. A pipe's results wait
/// that long, so its reach is no more than a judge's case count needs.
const NOTE_REACH: usize = 4096;
const NOTE_REACH_IN_PIPE: usize = 64;
/// Text with many notes or errors comes in small items. A task takes up to this many.
const MOST_ITEMS: usize = 1024;

/// What the items of one input have in common.
#[derive(Clone)]
pub(super) struct Text {
    pub(super) input: Arc<Input>,
    pub(super) judge: Judge,
    pub(super) answers: Option<Arc<AnswerFile>>,
}

impl Text {
    /// Whether answers are to be taken from notes. A note belongs to what came before it, so such
    /// a text is read as a stream.
    pub(super) fn wants_notes(&self, options: &ReadOptions) -> bool {
        options.stored == Stored::FilesOrNotes && self.answers.is_none()
    }

    pub(super) fn reader(
        &self,
        source: impl Source + 'static,
        options: &ReadOptions,
    ) -> Reader<'static> {
        let mut reader = Reader::new(self.judge, source).with_batch_bytes(options.batch_bytes);
        if options.stored == Stored::FilesOrNotes {
            reader = reader.with_answer_notes();
        }
        if options.is_strict { reader.strict() } else { reader }
    }

    pub(super) fn read_part(&self, part: Part, buffer: &mut PartBuffer) -> Vec<Chunk> {
        let contents = part.read(buffer).into_iter().filter_map(|item| self.content(item));
        contents.map(|content| Chunk { input: self.input.clone(), content }).collect()
    }

    /// A note with an answer is no content of its own.
    fn content(&self, item: Item) -> Option<Content> {
        match item {
            Item::Boards(batch) => {
                let origin = match &self.answers {
                    Some(answers) => Origin::TextWithAnswers(answers.clone()),
                    None => Origin::Text(Vec::new()),
                };
                Some(Content::Boards(Boards::new(batch, origin)))
            }
            Item::Invalid { index, line, error, .. } => {
                let reply = Reply { index, line, ..Reply::default() };
                let invalid = Invalid { judge: Some(self.judge), reply, refused: error.into() };
                Some(Content::Invalid(invalid.into()))
            }
            other => Message::about_source(&other, self.input.label()).map(Content::Message),
        }
    }
}

/// A text that is read from start to end, by one thread at a time.
pub(super) struct TextStream {
    text: Text,
    reader: Reader<'static>,
    notes: Option<AwaitingNotes>,
    is_pipe: bool,
    /// The bytes that the reader has taken since the last task.
    bytes_taken: Arc<AtomicUsize>,
    batch_bytes: usize,
}

impl TextStream {
    pub(super) fn new(text: Text, opened: Opened, options: &ReadOptions) -> Self {
        let is_pipe = opened.is_pipe();
        let reach = match (is_pipe, options.is_strict) {
            (false, _) => NOTE_REACH,
            (true, false) => NOTE_REACH_IN_PIPE,
            // The judge's own layout has no headings with several answers.
            (true, true) => 1,
        };
        let bytes_taken = Arc::new(AtomicUsize::new(0));
        Self {
            reader: text.reader(Metered(opened, bytes_taken.clone()), options),
            notes: text.wants_notes(options).then(|| AwaitingNotes::new(reach)),
            text,
            is_pipe,
            bytes_taken,
            batch_bytes: options.batch_bytes,
        }
    }

    /// Adds enough for one task to `out`, or what a pipe has sent. Returns whether the text has ended.
    pub(super) fn read(&mut self, out: &mut Vec<Content>) -> bool {
        self.bytes_taken.store(0, Ordering::Relaxed);
        for _ in 0..MOST_ITEMS {
            let item = self.reader.next();
            let has_ended = item.is_none() || self.reader.is_finished();
            if let Some(notes) = &mut self.notes {
                if let Some(Item::Answer { index, answer, .. }) = item {
                    notes.note(index, answer);
                } else if let Some(content) = item.and_then(|item| self.text.content(item)) {
                    notes.push(content);
                }
                out.extend(std::iter::from_fn(|| notes.pop(has_ended)));
            } else {
                out.extend(item.and_then(|item| self.text.content(item)));
            }
            let is_enough =
                self.is_pipe || self.bytes_taken.load(Ordering::Relaxed) >= self.batch_bytes / 2;
            if has_ended || (is_enough && !out.is_empty()) {
                return has_ended;
            }
        }
        false
    }
}

/// Counts the bytes that are read.
struct Metered(Opened, Arc<AtomicUsize>);

impl Read for Metered {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1.fetch_add(count, Ordering::Relaxed);
        Ok(count)
    }
}

impl Source for Metered {
    fn is_ready(&mut self, wait: Duration) -> bool {
        self.0.is_ready(wait)
    }
}
