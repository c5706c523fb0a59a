//! What one task adds to the output of `solve` or `check`. Any thread can render a page.

use super::answer_file::SavedAnswers;
use super::duplicates::Fingerprint;
use super::junit::TestCases;
use super::summary::Counts;
use crate::exit::Outcome;
use crate::input::Input;
use crate::message::Message;
use crate::pipeline::{Boards, Chunk, Content, Invalid};
use puzzled_puzzles::Judge;
use std::sync::Arc;

#[derive(Default)]
pub struct Page {
    /// For standard output.
    pub out: Vec<u8>,
    /// Each with the length that `out` had when it came.
    pub(super) events: Vec<(usize, Event)>,
    pub(super) instances: usize,
    pub(super) counts: Counts,
    /// Each verdict's name, and how often it was given.
    pub(super) verdicts: Vec<(&'static str, u64)>,
    pub(super) has_bad_verdict: bool,
    pub(super) test_cases: TestCases,
}

/// What must be dealt with in input order.
pub(super) enum Event {
    Message(Message),
    OtherPuzzle(Arc<Input>, Judge),
    /// Some of the current input's answers, to be saved.
    Answers(SavedAnswers),
    /// Something is wrong with the current input, so its answers are not to be saved.
    Failure,
    End(Arc<Input>),
    /// Boards that may have been seen before, each with its line.
    Boards(Arc<Input>, Vec<(Fingerprint, u64)>),
}

/// A command's way of putting results on a page.
pub trait Renderer: Send + Sync + 'static {
    fn boards(&self, page: &mut Page, input: &Arc<Input>, boards: &Boards) -> Outcome;

    fn invalid(&self, page: &mut Page, input: &Input, invalid: &Invalid);

    /// A message that is no one instance's.
    fn message(&self, page: &mut Page, message: Message);

    fn bad_answer_file(&self, page: &mut Page, error: Message);

    fn other_puzzle(&self, page: &mut Page, input: &Input, found: Judge);

    fn end(&self, page: &mut Page, input: Arc<Input>);
}

impl Page {
    /// With `is_counted`, the results are also counted for a summary.
    pub(super) fn render(
        renderer: &impl Renderer,
        chunks: Vec<Chunk>,
        is_counted: bool,
    ) -> Outcome<Self> {
        let mut page = Self::default();
        for Chunk { input, content } in chunks {
            page.instances += content.instances();
            if is_counted {
                page.counts.count(&content);
            }
            match content {
                Content::Boards(boards) => renderer.boards(&mut page, &input, &boards)?,
                Content::Invalid(invalid) => renderer.invalid(&mut page, &input, &invalid),
                Content::Message(message) => renderer.message(&mut page, message),
                Content::BadAnswerFile(error) => renderer.bad_answer_file(&mut page, error),
                Content::OtherPuzzle(found) => {
                    renderer.other_puzzle(&mut page, &input, found);
                    page.add(Event::OtherPuzzle(input, found));
                }
                Content::Skipped => {}
                Content::End => renderer.end(&mut page, input),
            }
        }
        Ok(page)
    }

    pub(super) fn add(&mut self, event: Event) {
        self.events.push((self.out.len(), event));
    }

    pub(super) fn say(&mut self, message: Message) {
        self.add(Event::Message(message));
    }

    pub(super) fn count_verdict(&mut self, name: &'static str, count: u64) {
        match self.verdicts.iter_mut().find(|(own, _)| *own == name) {
            Some((_, total)) => *total += count,
            None if count > 0 => self.verdicts.push((name, count)),
            None => {}
        }
    }
}
