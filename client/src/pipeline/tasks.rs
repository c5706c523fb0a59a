//! Cuts the inputs into tasks, which threads take in turn.

use super::options::Pipeline;
use super::part::Part;
use super::read::{OpenInput, UnreadPart};
use crate::input::{Input, Opened, Unread};
use puzzled_puzzles::PartBuffer;
use std::iter::Peekable;
use std::sync::Arc;

/// What opening a file costs, as the bytes that could be read in that time.
const BYTES_FOR_OPENING: u64 = 4 << 10;

pub(super) enum Task {
    /// Whole files, not yet opened.
    SmallInputs(Vec<Input>),
    Part(UnreadPart),
    Unread(Arc<Input>, Unread),
}

impl Task {
    pub(super) fn read(
        self,
        pipeline: &Pipeline,
        are_several: bool,
        buffer: &mut PartBuffer,
    ) -> Vec<Part> {
        let inputs = match self {
            Self::Part(part) => return vec![part.read(pipeline, buffer)],
            Self::Unread(input, why) => return vec![unread(input, why)],
            Self::SmallInputs(inputs) => inputs,
        };
        let mut parts = Vec::with_capacity(inputs.len());
        for input in inputs.into_iter().map(Arc::new) {
            match OpenInput::new(&input, pipeline, are_several) {
                Ok(mut open) => {
                    while !open.is_finished() {
                        parts.push(open.next_part(pipeline).read(pipeline, buffer));
                    }
                }
                Err(why) => parts.push(unread(input, why)),
            }
        }
        parts
    }
}

fn unread(input: Arc<Input>, why: Unread) -> Part {
    let mut part = Part::new(input, Vec::new());
    part.receipt.end = Some(Err(why));
    part
}

pub(super) struct Tasks {
    inputs: Peekable<std::vec::IntoIter<Input>>,
    /// An input that takes several tasks.
    current: Option<OpenInput>,
    /// How many have been taken.
    pub(super) count: u64,
}

impl Tasks {
    pub(super) fn new(inputs: Vec<Input>) -> Self {
        Self { inputs: inputs.into_iter().peekable(), current: None, count: 0 }
    }

    /// False if that is not yet known.
    pub(super) fn are_all_taken(&self) -> bool {
        self.current.is_none() && self.inputs.len() == 0
    }

    pub(super) fn next(&mut self, pipeline: &Pipeline, are_several: bool) -> Option<Task> {
        if self.current.is_none() {
            let small = self.small_inputs(pipeline);
            if !small.is_empty() {
                return Some(Task::SmallInputs(small));
            }
            let input = Arc::new(self.inputs.next()?);
            match OpenInput::new(&input, pipeline, are_several) {
                Ok(open) => self.current = Some(open),
                Err(why) => return Some(Task::Unread(input, why)),
            }
        }
        let part = self.current.as_mut()?.next_part(pipeline);
        self.current.take_if(|open| open.is_finished());
        Some(Task::Part(part))
    }

    fn small_inputs(&mut self, pipeline: &Pipeline) -> Vec<Input> {
        // A few files may hold hard boards, so the last ones are still spread over the threads.
        let most = (self.inputs.len() / (2 * pipeline.threads)).max(1);
        let is_small =
            |input: &Input| input.text_size().is_some_and(|size| size <= Opened::SMALL_BYTES);
        let mut inputs = Vec::new();
        let mut bytes = 0;
        while inputs.len() < most
            && bytes < pipeline.part_bytes as u64
            && let Some(input) = self.inputs.next_if(is_small)
        {
            bytes += input.size().unwrap_or(0) + BYTES_FOR_OPENING;
            inputs.push(input);
        }
        inputs
    }
}
