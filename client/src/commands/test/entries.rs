//! Groups the pipeline's instances into the input of one run each.

use crate::exit::Outcome;
use crate::input::{Input, Inputs};
use crate::message::Message;
use crate::pipeline::{self, Case, Event, Part, Pipeline, Solved, Stored};
use crate::program::Trial;
use crate::report::test::{Places, Refusal};
use puzzled_puzzles::internal::decode;
use puzzled_puzzles::{Failure, Item, Judge, Reader};
use std::sync::Arc;

/// A longer input is written anew from its boards.
const LONGEST_OWN_TEXT: u64 = 1 << 20;

/// The input of one run, and where its cases are from.
#[derive(Clone)]
pub struct PlannedRun {
    pub trial: Trial,
    pub places: Places,
    /// The input's folder within its set.
    pub folder: String,
}

pub enum Entry {
    Run(PlannedRun),
    Refused(Arc<Input>, Box<Refusal>),
    Message(Message),
}

/// The cases so far of the next run.
struct Group {
    input: Arc<Input>,
    boards: Vec<Solved>,
    places: Places,
}

pub fn each_entry(
    pipeline: &Pipeline,
    judge: Judge,
    inputs: Inputs,
    visit: impl FnMut(Entry) -> Outcome,
) -> Outcome {
    let mut planner = Planner { judge, group: None, visit };
    let keep = |part: &mut Part| {
        Ok((part.input.clone(), std::mem::take(&mut part.entries), part.objection.is_some()))
    };
    let outcome = pipeline.run(inputs, keep, |event| match event {
        Event::Part((input, entries, is_void)) => {
            entries.into_iter().try_for_each(|entry| planner.add(&input, entry, is_void))
        }
        Event::Message(message) => (planner.visit)(Entry::Message(message)),
        Event::End(_, None) => planner.close(),
        Event::End(_, Some(objection)) => {
            (planner.visit)(Entry::Message(objection)).and_then(|()| planner.close())
        }
        Event::Pause(_) => Ok(()),
    });
    outcome.map(drop)
}

struct Planner<V> {
    judge: Judge,
    group: Option<Group>,
    visit: V,
}

impl<V: FnMut(Entry) -> Outcome> Planner<V> {
    /// If `is_void`, the stored answers are not these cases'.
    fn add(&mut self, input: &Arc<Input>, entry: pipeline::Entry, is_void: bool) -> Outcome {
        let cases = match entry {
            pipeline::Entry::Cases(cases) => cases,
            pipeline::Entry::Message(message) => return (self.visit)(Entry::Message(message)),
        };
        for (case, solved) in cases.with_boards() {
            if let Err(failure) = case.result {
                let (failure, error) = (failure.clone(), case.error(input, failure));
                let refusal = Refusal { line: case.line, index: case.index, failure, error };
                self.close()?;
                (self.visit)(Entry::Refused(input.clone(), refusal.into()))?;
            }
            let Some(solved) = solved else { continue };
            if let Some(failure) = bad_data(&case).filter(|_| !is_void) {
                (self.visit)(Entry::Message(case.error(input, &failure)))?;
            }
            let group = self.group.get_or_insert_with(|| Group {
                input: input.clone(),
                boards: Vec::new(),
                places: Places::of(input),
            });
            group.boards.push(solved);
            group.places.cases.push((case.line, case.index));
            if group.boards.len() >= self.judge.most_cases().unwrap_or(1) {
                self.close()?;
            }
        }
        Ok(())
    }

    fn close(&mut self) -> Outcome {
        self.group.take().map_or(Ok(()), |group| (self.visit)(group.plan(self.judge)?))
    }
}

/// The program is judged against the solver, so a wrong stored answer is only ever bad data.
fn bad_data(case: &Case) -> Option<Failure> {
    match case.stored() {
        Stored::Missing | Stored::Optimal => None,
        Stored::Disputed(failure) => Some((**failure).clone()),
        Stored::Bad(grade) => Some(Failure::invalid(format!(
            "bad data: the stored answer disagrees with the solver ({})",
            grade.reason
        ))),
    }
}

impl Group {
    fn plan(self, judge: Judge) -> Outcome<Entry> {
        let starts_its_input = matches!(self.places.cases[..], [(_, 0), ..]);
        let own_text = if starts_its_input { self.own_text(judge) } else { None };
        let mut trial = Trial::new(judge, self.boards)?;
        if let Some(text) = own_text {
            trial.input = text;
        }
        Ok(Entry::Run(PlannedRun {
            trial,
            places: self.places,
            folder: self.input.folder_in_set().into(),
        }))
    }

    /// The file's own text, if it is these boards in one of the judge's layouts. A program that was
    /// written for an older layout then gets that one.
    fn own_text(&self, judge: Judge) -> Option<String> {
        let bytes = self.input.size.filter(|&size| size < LONGEST_OWN_TEXT);
        let bytes = bytes.and_then(|_| self.input.read_bytes(LONGEST_OWN_TEXT).ok())?;
        let text = decode(&bytes);
        let text: String =
            text.trim_ascii_end().lines().flat_map(|line| [line.trim_ascii_end(), "\n"]).collect();
        let count = |item| if let Item::Boards(batch) = item { Some(batch.len()) } else { None };
        let found: Option<usize> = Reader::new(judge, text.as_bytes()).strict().map(count).sum();
        (found == Some(self.boards.len())).then_some(text)
    }
}
