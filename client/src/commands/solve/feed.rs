//! Cuts all the inputs into numbered tasks.

use crate::input::Input;
use crate::message::Message;
use puzzled_puzzles::{Batch, Item, Judge, Reader};
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::AtomicU64;

/// Boards of more weight than this are shared between threads, however short their text.
const TASK_WEIGHT: usize = 1 << 19;
/// A call costs more than a turn at the reader, so a daemon is sent more at a time.
const REMOTE_BATCH_BYTES: usize = 512 << 10;

pub struct Task<'a> {
    pub turn: u64,
    pub input: &'a Input,
    pub work: Work,
    /// Whether this is the last task of its input.
    pub is_last: bool,
}

pub enum Work {
    Boards(Arc<Batch>, Range<usize>),
    Other(Item),
    Unreadable(Message),
    Nothing,
}

pub struct Feed<'a> {
    judge: Judge,
    inputs: &'a [Input],
    is_remote: bool,
    /// Of the first of `inputs`.
    reader: Option<Reader<'static>>,
    /// A batch, and the first of its boards that is in no task yet.
    unshared: Option<(Arc<Batch>, usize)>,
    turn: u64,
    bytes_read: Arc<AtomicU64>,
}

impl<'a> Feed<'a> {
    pub fn new(judge: Judge, inputs: &'a [Input], is_remote: bool) -> Self {
        Self {
            judge,
            inputs,
            is_remote,
            reader: None,
            unshared: None,
            turn: 0,
            bytes_read: Arc::default(),
        }
    }

    pub fn bytes_read(&self) -> Arc<AtomicU64> {
        self.bytes_read.clone()
    }

    pub fn is_finished(&self) -> bool {
        self.inputs.is_empty()
    }

    fn next_work(&mut self, input: &Input) -> Work {
        if let Some((batch, start)) = self.unshared.take() {
            return self.share(batch, start);
        }
        let reader = match &mut self.reader {
            Some(reader) => reader,
            none => match input.open() {
                Ok(source) => {
                    let reader = Reader::new(self.judge, source.counting(self.bytes_read.clone()));
                    none.insert(if self.is_remote {
                        reader.with_batch_bytes(REMOTE_BATCH_BYTES)
                    } else {
                        reader
                    })
                }
                Err(message) => return Work::Unreadable(message),
            },
        };
        match reader.next() {
            Some(Item::Boards(batch)) => self.share(batch.into(), 0),
            Some(other) => Work::Other(other),
            None => Work::Nothing,
        }
    }

    fn share(&mut self, batch: Arc<Batch>, start: usize) -> Work {
        // A daemon shares a batch between its own threads. Many boards in little text are tiny.
        let is_whole = self.is_remote || batch.len() > TASK_WEIGHT / 128;
        let end = if is_whole {
            batch.len()
        } else {
            start + batch.count_within(start..batch.len(), TASK_WEIGHT)
        };
        self.unshared = (end < batch.len()).then(|| (batch.clone(), end));
        Work::Boards(batch, start..end)
    }
}

impl<'a> Iterator for Feed<'a> {
    type Item = Task<'a>;

    fn next(&mut self) -> Option<Task<'a>> {
        let (input, later) = self.inputs.split_first()?;
        let work = self.next_work(input);
        let is_last =
            self.unshared.is_none() && self.reader.as_ref().is_none_or(Reader::is_finished);
        if is_last {
            (self.inputs, self.reader) = (later, None);
        }
        self.turn += 1;
        Some(Task { turn: self.turn - 1, input, work, is_last })
    }
}
