//! Cuts the inputs into tasks, which threads take in turn.

use super::chunk::Chunk;
use super::open::{OpenInput, Piece};
use super::options::ReadOptions;
use crate::input::{Input, Opened};
use puzzled_puzzles::PartBuffer;
use std::iter::Peekable;
use std::sync::Arc;

/// What opening a file costs, as the bytes that could be read in that time.
const BYTES_FOR_OPENING: u64 = 4 << 10;

pub(super) enum Task {
    /// Whole files, not yet opened.
    SmallInputs(Vec<Input>),
    Piece(Piece),
}

impl Task {
    pub(super) fn read(self, options: &ReadOptions, buffer: &mut PartBuffer) -> Vec<Chunk> {
        let inputs = match self {
            Self::Piece(Piece::Read(chunks)) => return chunks,
            Self::Piece(Piece::Part(text, part)) => return text.read_part(part, buffer),
            Self::SmallInputs(inputs) => inputs,
        };
        let mut chunks = Vec::new();
        for input in inputs {
            let mut open = OpenInput::new(Arc::new(input), options);
            while !open.is_finished() {
                chunks.append(&mut Self::Piece(open.next_piece()).read(options, buffer));
            }
        }
        chunks
    }
}

pub(super) struct TaskSource {
    inputs: Peekable<std::vec::IntoIter<Input>>,
    /// An input that takes several tasks.
    current: Option<OpenInput>,
}

impl TaskSource {
    pub(super) fn new(inputs: Vec<Input>) -> Self {
        Self { inputs: inputs.into_iter().peekable(), current: None }
    }

    /// False if that is not yet known.
    pub(super) fn is_finished(&self) -> bool {
        self.current.is_none() && self.inputs.len() == 0
    }

    pub(super) fn next(&mut self, options: &ReadOptions) -> Option<Task> {
        if self.current.is_none() {
            let small = self.small_inputs(options);
            if !small.is_empty() {
                return Some(Task::SmallInputs(small));
            }
            self.current = Some(OpenInput::new(Arc::new(self.inputs.next()?), options));
        }
        let piece = self.current.as_mut()?.next_piece();
        self.current.take_if(|open| open.is_finished());
        Some(Task::Piece(piece))
    }

    fn small_inputs(&mut self, options: &ReadOptions) -> Vec<Input> {
        // A few files may hold hard boards, so the last ones are still spread over the threads.
        let most = (self.inputs.len() / (2 * options.threads)).max(1);
        let is_small =
            |input: &Input| input.text_size().is_some_and(|size| size <= Opened::SMALL_BYTES);
        let mut inputs = Vec::new();
        let mut bytes = 0;
        while inputs.len() < most
            && bytes < options.batch_bytes as u64
            && let Some(input) = self.inputs.next_if(is_small)
        {
            bytes += input.size().unwrap_or(0) + BYTES_FOR_OPENING;
            inputs.push(input);
        }
        inputs
    }
}
