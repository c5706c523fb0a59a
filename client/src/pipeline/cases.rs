//! Instances one at a time, each with the solver's result and any stored answer.

use super::backend::{Backend, SolverHandle};
use super::solved::Solved;
use crate::exit::{Exit, Outcome};
use crate::input::{Input, Inputs, Opened, answers};
use crate::message::Message;
use puzzled_puzzles::{Answer, Batch, Detail, Failure, Instance, Item, Judge, ReadError, Reader};

pub struct Case {
    pub judge: Judge,
    pub index: u64,
    pub line: u64,
    pub solved: Result<Solved, Box<Refused>>,
    /// From the answer file or, with none, from a note after the board.
    pub stored: Option<String>,
}

/// An instance with no result.
pub struct Refused {
    pub failure: Failure,
    pub line: Option<u64>,
    pub excerpt: Option<String>,
}

impl From<ReadError> for Box<Refused> {
    fn from(error: ReadError) -> Self {
        Self::new(Refused { failure: error.failure, line: error.line, excerpt: error.excerpt })
    }
}

impl Case {
    /// The board and its result, or else the error that says why there is none.
    pub fn result(&self, input: &Input) -> Result<&Solved, Message> {
        self.solved.as_ref().map_err(|refused| {
            Message::error(Exit::of(&refused.failure), &refused.failure.message)
                .at(input.label(), refused.line.or(Some(self.line)))
                .showing(refused.excerpt.clone())
        })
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

pub struct Pipeline {
    pub backend: Backend,
    pub judge: Judge,
    /// The least that each result holds.
    pub detail: Detail,
    pub is_strict: bool,
    pub wants_stored: bool,
}

impl Pipeline {
    pub fn new(backend: Backend, judge: Judge, detail: Detail) -> Self {
        Self { backend, judge, detail, is_strict: false, wants_stored: false }
    }

    /// Also finds each instance's stored answer.
    pub fn with_stored_answers(self) -> Self {
        Self { wants_stored: true, ..self }
    }

    /// Solves every instance of `inputs`, and calls `visit` in order on this thread.
    pub fn each_case(&self, inputs: Inputs, mut visit: impl FnMut(Event) -> Outcome) -> Outcome {
        let mut solver = self.backend.handle();
        inputs.errors.into_iter().try_for_each(|error| visit(Event::Message(error)))?;
        for input in &inputs.list {
            match input.open() {
                Ok(source) => self.each_case_of(input, source, &mut solver, &mut visit)?,
                Err(error) => visit(Event::Message(error))?,
            }
            visit(Event::End)?;
        }
        Ok(())
    }

    pub fn reader<'a>(&self, source: impl puzzled_puzzles::Source + 'a) -> Reader<'a> {
        let reader = Reader::new(self.judge, source);
        let reader = if self.wants_stored { reader.with_answer_notes() } else { reader };
        if self.is_strict { reader.strict() } else { reader }
    }

    /// Hands each instance of `input` to `visit`, and the faults that are no instance's.
    pub fn each_case_of(
        &self,
        input: &Input,
        source: Opened,
        solver: &mut SolverHandle,
        mut visit: impl FnMut(Event) -> Outcome,
    ) -> Outcome {
        let stored = if self.wants_stored { answers::stored(self.judge, input) } else { Ok(None) };
        let mut stored = stored
            .or_else(|error| visit(Event::Message(error)).map(|()| None))?
            .map(Vec::into_iter);
        // A case waits for the next item, which may be a note with its answer.
        let mut waiting = None::<Case>;
        for item in self.reader(source) {
            let cases = match item {
                Item::Boards(batch) => self.solve(&batch, solver)?,
                Item::Invalid { index, line, error, .. } => {
                    vec![Case {
                        judge: self.judge,
                        index,
                        line,
                        solved: Err(error.into()),
                        stored: None,
                    }]
                }
                Item::Answer { answer, .. } => {
                    waiting.as_mut().map(|case| case.stored.get_or_insert(answer));
                    continue;
                }
                other => {
                    if let Some(message) = Message::about_source(&other, input.label()) {
                        visit(Event::Message(message))?;
                    }
                    continue;
                }
            };
            for case in cases {
                let case = Case { stored: stored.as_mut().and_then(Iterator::next), ..case };
                let ready = if self.wants_stored { waiting.replace(case) } else { Some(case) };
                ready.map_or(Ok(()), |case| visit(Event::Case(input, case)))?;
            }
        }
        waiting.map_or(Ok(()), |case| visit(Event::Case(input, case)))
    }

    pub fn solve(&self, batch: &Batch, solver: &mut SolverHandle) -> Outcome<Vec<Case>> {
        let answers = solver.solve(batch, 0..batch.len(), self.detail)?;
        let case = |(position, (board, answer)): (usize, (Instance, Result<Answer, &Failure>))| {
            let refused = |failure: &Failure| {
                Box::new(Refused { failure: failure.clone(), line: None, excerpt: None })
            };
            let (index, line) =
                (batch.first_index() + position as u64, batch.line(position).unwrap_or(1));
            Case {
                judge: self.judge,
                index,
                line,
                solved: answer.map(|answer| Solved::new(board, answer)).map_err(refused),
                stored: None,
            }
        };
        Ok(batch.instances().zip(answers.iter()).enumerate().map(case).collect())
    }
}
