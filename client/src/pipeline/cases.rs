//! The pipeline's results one instance at a time, for commands that do much with each.

use super::chunk::{Boards, Chunk, Content, Refused};
use super::ordered::Writer;
use super::run::Pipeline;
use super::solved::Solved;
use super::wrong_puzzle::WrongPuzzles;
use crate::exit::{Fatal, Outcome};
use crate::input::{Input, Inputs};
use crate::message::Message;
use puzzled_puzzles::Judge;
use std::sync::mpsc::{SyncSender, sync_channel};

pub struct Case {
    pub judge: Judge,
    pub index: u64,
    pub line: u64,
    pub solved: Result<Solved, Box<Refused>>,
    /// From the answer file, the JSON record, or a note beside the board.
    pub stored: Option<String>,
}

impl Case {
    /// The board and its result, or else the error that says why there is none.
    pub fn result(&self, input: &Input) -> Result<&Solved, Message> {
        self.solved.as_ref().map_err(|refused| refused.message(input, self.line))
    }
}

/// What [`Pipeline::each_case`] finds, in the order of the inputs.
pub enum Event<'a> {
    Case(&'a Input, Case),
    /// An error or a note that is no one instance's.
    Message(Message),
    /// An input has no more instances.
    End,
}

/// Passes chunks on to the thread that visits them.
struct Forwarder(SyncSender<Vec<Chunk>>);

impl Writer for Forwarder {
    type Output = Vec<Chunk>;

    /// Boards take about as much as their text. A task has no more of that than this, unless it is
    /// one large board.
    fn bytes(_: &Vec<Chunk>) -> usize {
        1 << 20
    }

    fn write(&mut self, chunks: Vec<Chunk>) -> Outcome {
        // The visitor has stopped, and has an error of its own to report.
        self.0.send(chunks).map_err(|_| Fatal::Quiet)
    }
}

impl Pipeline {
    /// Solves every instance of `inputs`, and calls `visit` in order on this thread.
    pub fn each_case(
        &self,
        mut inputs: Inputs,
        mut visit: impl FnMut(Event) -> Outcome,
    ) -> Outcome {
        for error in std::mem::take(&mut inputs.errors) {
            visit(Event::Message(error))?;
        }
        let (sender, receiver) = sync_channel(1);
        let pipeline = self.clone();
        let solving = std::thread::Builder::new()
            .spawn(move || pipeline.run(inputs, Ok, Forwarder(sender)).1)
            .map_err(|error| Fatal::bad(format!("cannot start a thread: {error}")))?;
        let mut wrong_puzzles = WrongPuzzles::default();
        for Chunk { input, content } in receiver.into_iter().flatten() {
            let event = match content {
                Content::Boards(boards) => {
                    cases_of(&boards).try_for_each(|case| visit(Event::Case(&input, case)))?;
                    continue;
                }
                Content::Invalid(invalid) => match invalid.judge {
                    Some(judge) => {
                        let (index, line) = (invalid.reply.index, invalid.reply.line);
                        let solved = Err(Box::new(invalid.refused));
                        Event::Case(&input, Case { judge, index, line, solved, stored: None })
                    }
                    None => Event::Message(invalid.message(&input)),
                },
                Content::Message(message) | Content::BadAnswerFile(message) => {
                    Event::Message(message)
                }
                Content::OtherPuzzle(found) => match wrong_puzzles.add(&input, found) {
                    Some(message) => Event::Message(message),
                    None => continue,
                },
                Content::Skipped => continue,
                Content::End => Event::End,
            };
            visit(event)?;
        }
        solving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))?;
        wrong_puzzles.conclusion().map_or(Ok(()), |message| visit(Event::Message(message)))
    }
}

fn cases_of(boards: &Boards) -> impl Iterator<Item = Case> {
    boards.batch.instances().zip(boards.entries()).map(|(board, entry)| Case {
        judge: boards.judge(),
        index: entry.index,
        line: entry.line,
        solved: match entry.result {
            Ok(answer) => Ok(Solved::new(board, answer)),
            Err(failure) => Err(Box::new(failure.clone().into())),
        },
        stored: entry.claim.answer.map(String::from),
    })
}
