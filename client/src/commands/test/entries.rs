//! The tests: the pipeline's instances, grouped into the input of one run each, or the judge's
//! suite.

use crate::exit::Outcome;
use crate::input::{Input, Inputs};
use crate::message::Message;
use crate::pipeline::{self, Case, Cases, Event, Part, Pipeline, Solved, Stored};
use crate::program::Trial;
use crate::report::test::Test;
use puzzled_puzzles::internal::decode;
use puzzled_puzzles::{Failure, Item, Judge, Reader};
use std::path::PathBuf;

pub const SUITE_SEED: u64 = 1;
/// A longer input is written anew from its boards.
const LONGEST_OWN_TEXT: u64 = 1 << 20;

pub enum Entry<'a> {
    Test(Test),
    /// An instance with no result to judge a program by.
    Refused(&'a Input, Case<'a>, &'a Failure),
    Message(Message),
}

/// The tests at these paths or, with none, the judge's suite.
pub fn each_test(
    pipeline: &Pipeline,
    judge: Judge,
    paths: &[PathBuf],
    visit: &mut dyn FnMut(Entry) -> Outcome,
) -> Outcome {
    if paths.is_empty() {
        return judge.suite(SUITE_SEED).into_iter().enumerate().try_for_each(|(number, test)| {
            let name = format!("suite/{judge}-{number:04}");
            let cases = (0..test.cases().len() as u64).map(|index| (1, index)).collect();
            let trial =
                Trial::new(judge, pipeline.backend.handle().solve_all(judge, test.cases())?)?;
            let (label, group) = (name.clone(), test.group.unwrap_or_default().into());
            visit(Entry::Test(Test { trial, name, label, group, cases }))
        });
    }
    let mut planner = Planner { judge, waiting: Vec::new(), visit };
    let keep = |part: &mut Part| {
        Ok((part.input.clone(), std::mem::take(&mut part.entries), part.objection.is_some()))
    };
    let outcome = pipeline.run(Inputs::find(paths, true), keep, |event| match event {
        Event::Part((input, entries, is_void)) => entries.into_iter().try_for_each(|it| match it {
            pipeline::Entry::Cases(cases) => planner.add(&input, &cases, is_void),
            pipeline::Entry::Message(message) => (planner.visit)(Entry::Message(message)),
        }),
        Event::Message(message) => (planner.visit)(Entry::Message(message)),
        Event::End(input, objection) => {
            objection.map_or(Ok(()), |objection| (planner.visit)(Entry::Message(objection)))?;
            planner.close(input)
        }
        Event::Pause(_) => Ok(()),
    });
    outcome.map(drop)
}

struct Planner<'a> {
    judge: Judge,
    /// The boards so far of the next test, each with its line and index.
    waiting: Vec<(Solved, (u64, u64))>,
    visit: &'a mut dyn FnMut(Entry) -> Outcome,
}

impl Planner<'_> {
    /// If `is_void`, the stored answers are not these cases'.
    fn add(&mut self, input: &Input, cases: &Cases, is_void: bool) -> Outcome {
        for (case, solved) in cases.with_boards() {
            if let Err(failure) = case.result {
                self.close(input)?;
                (self.visit)(Entry::Refused(input, case, failure))?;
            } else if let Some(failure) = bad_data(&case).filter(|_| !is_void) {
                (self.visit)(Entry::Message(case.error(input, &failure)))?;
            }
            self.waiting.extend(solved.map(|solved| (solved, (case.line, case.index))));
            if self.waiting.len() >= self.judge.most_cases().unwrap_or(1) {
                self.close(input)?;
            }
        }
        Ok(())
    }

    fn close(&mut self, input: &Input) -> Outcome {
        let (boards, cases): (Vec<_>, Vec<_>) = self.waiting.drain(..).unzip();
        let Some(&(_, first_index)) = cases.first() else { return Ok(()) };
        let mut trial = Trial::new(self.judge, boards)?;
        if first_index == 0 {
            trial.input = own_text(self.judge, input, cases.len()).unwrap_or(trial.input);
        }
        let (name, label, group) =
            (input.name().into(), input.label(), input.folder_in_set().into());
        (self.visit)(Entry::Test(Test { trial, name, label, group, cases }))
    }
}

/// The program is judged against the solver, so a wrong stored answer is only ever bad data.
fn bad_data(case: &Case) -> Option<Failure> {
    let cause = "bad data: the stored answer disagrees with the solver";
    match case.stored() {
        Stored::Missing | Stored::Optimal => None,
        Stored::Disputed(failure) => Some((**failure).clone()),
        Stored::Bad(grade) => Some(Failure::invalid(format!("{cause} ({})", grade.reason))),
    }
}

/// The file's own text, if it is just this many boards in one of the judge's layouts. A program
/// that was written for an older layout then gets that one.
fn own_text(judge: Judge, input: &Input, boards: usize) -> Option<String> {
    input.size.filter(|&size| size < LONGEST_OWN_TEXT)?;
    let text = decode(&input.read_bytes(LONGEST_OWN_TEXT).ok()?).into_owned();
    let lines = text.trim_ascii_end().lines();
    let text: String = lines.flat_map(|line| [line.trim_ascii_end(), "\n"]).collect();
    let count = |item| if let Item::Boards(batch) = item { Some(batch.len()) } else { None };
    let found: Option<usize> = Reader::new(judge, text.as_bytes()).strict().map(count).sum();
    (found == Some(boards)).then_some(text)
}
