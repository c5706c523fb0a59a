//! Instances one at a time, each with the solver's result and any stored answer.

use super::{Input, Opened, answers};
use crate::backend::Lane;
use crate::exit::{Exit, Outcome};
use crate::output::{Message, Record};
use puzzled_puzzles::{Answer, Batch, Detail, Failure, Instance, Item, Judge, ReadError, Reader};

/// A board and its result.
#[derive(Clone)]
pub struct Solved {
    pub board: Instance,
    pub steps: Option<u32>,
    pub route: Option<String>,
}

impl Solved {
    pub fn new(board: Instance, answer: Answer) -> Self {
        Self { board, steps: answer.steps, route: answer.route.map(Into::into) }
    }

    /// What the judge expects a program to print.
    pub fn output(&self, judge: Judge) -> String {
        let route = self.route.as_ref().filter(|_| judge.prints_route());
        format!("{}\n", judge.answer(self.steps))
            + &route.map_or(String::new(), |route| format!("{route}\n"))
    }
}

pub struct Case {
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
    pub fn record<'a>(&'a self, judge: Judge, source: &'a str) -> Record<'a> {
        let record = Record::new(judge, source, self.line, self.index);
        match &self.solved {
            Ok(solved) => record.answered(solved.steps, solved.route.as_deref()),
            Err(refused) => record.failed(&refused.failure, refused.line),
        }
    }

    /// The board and its result, or else says why there is none.
    pub fn solved_or_report(&self, input: &Input) -> Option<&Solved> {
        let report = |Refused { failure, line, excerpt }: &Refused| {
            Message::error(Exit::of(failure), &failure.message)
                .at(input, line.or(Some(self.line)))
                .showing(excerpt.clone())
                .print();
        };
        self.solved.as_ref().inspect_err(|refused| report(refused)).ok()
    }
}

#[derive(Clone, Copy)]
pub struct Reading {
    pub judge: Judge,
    pub detail: Detail,
    pub is_strict: bool,
    pub wants_stored: bool,
}

impl Reading {
    pub fn reader<'a>(&self, source: impl puzzled_puzzles::Source + 'a) -> Reader<'a> {
        let reader = Reader::new(self.judge, source);
        let reader = if self.wants_stored { reader.with_answer_notes() } else { reader };
        if self.is_strict { reader.strict() } else { reader }
    }

    /// Hands each instance of `input` to `visit`, and reports the faults that are no instance's.
    pub fn each_case(
        &self,
        input: &Input,
        source: Opened,
        lane: &mut Lane,
        mut visit: impl FnMut(Case) -> Outcome,
    ) -> Outcome {
        let stored = if self.wants_stored { answers::stored(self.judge, input) } else { Ok(None) };
        let mut stored = stored.map_err(Message::print).ok().flatten().map(Vec::into_iter);
        // A case waits for the next item, which may be a note with its answer.
        let mut waiting = None::<Case>;
        for item in self.reader(source) {
            let cases = match item {
                Item::Boards(batch) => self.solve(&batch, lane)?,
                Item::Invalid { index, line, error, .. } => {
                    vec![Case { index, line, solved: Err(error.into()), stored: None }]
                }
                Item::Answer { answer, .. } => {
                    waiting.as_mut().map(|case| case.stored.get_or_insert(answer));
                    continue;
                }
                other => {
                    Message::about_source(&other, input).into_iter().for_each(Message::print);
                    continue;
                }
            };
            for case in cases {
                let case = Case { stored: stored.as_mut().and_then(Iterator::next), ..case };
                let ready = if self.wants_stored { waiting.replace(case) } else { Some(case) };
                ready.map_or(Ok(()), &mut visit)?;
            }
        }
        waiting.map_or(Ok(()), visit)
    }

    pub fn solve(&self, batch: &Batch, lane: &mut Lane) -> Outcome<Vec<Case>> {
        let answers = lane.solve(batch, 0..batch.len(), self.detail)?;
        let case = |(position, (board, answer)): (usize, (Instance, Result<Answer, &Failure>))| {
            let refused = |failure: &Failure| {
                Box::new(Refused { failure: failure.clone(), line: None, excerpt: None })
            };
            let (index, line) =
                (batch.first_index() + position as u64, batch.line(position).unwrap_or(1));
            Case {
                index,
                line,
                solved: answer.map(|answer| Solved::new(board, answer)).map_err(refused),
                stored: None,
            }
        };
        Ok(batch.instances().zip(answers.iter()).enumerate().map(case).collect())
    }
}
