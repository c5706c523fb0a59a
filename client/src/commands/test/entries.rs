//! Groups the pipeline's instances into the input of one run each.

use crate::exit::{Exit, Outcome};
use crate::input::{Input, Inputs};
use crate::message::Message;
use crate::pipeline::{Case, Event, Pipeline, Solved};
use crate::program::Trial;
use crate::report::test::Places;
use puzzled_puzzles::{Item, Judge, Reader};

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
    /// An instance with no result to judge a program by.
    Refused(Input, Box<Case>),
    Message(Message),
}

/// The cases so far of the next run.
struct Group {
    input: Input,
    boards: Vec<Solved>,
    places: Places,
}

pub fn each_entry(
    pipeline: &Pipeline,
    judge: Judge,
    inputs: Inputs,
    mut visit: impl FnMut(Entry) -> Outcome,
) -> Outcome {
    let mut group = None::<Group>;
    let close = |group: &mut Option<Group>| group.take().map(|group| group.plan(judge)).transpose();
    pipeline.each_case(inputs, |event| {
        let (input, case) = match event {
            Event::Message(message) => return visit(Entry::Message(message)),
            Event::End => return close(&mut group)?.map_or(Ok(()), &mut visit),
            Event::Case(input, case) => (input, case),
        };
        if case.judge != judge {
            let cause = format!("this instance is for judge {}, not {judge}", case.judge);
            let error = Message::error(Exit::Bad, cause).at(input.label(), Some(case.line));
            return visit(Entry::Message(error));
        }
        if let Some(error) = bad_stored_answer(input, &case)? {
            visit(Entry::Message(error))?;
        }
        let Ok(solved) = case.solved else {
            close(&mut group)?.map_or(Ok(()), &mut visit)?;
            return visit(Entry::Refused(input.clone(), case.into()));
        };
        let open = group.get_or_insert_with(|| Group {
            input: input.clone(),
            boards: Vec::new(),
            places: Places::of(input),
        });
        open.boards.push(solved);
        open.places.cases.push((case.line, case.index));
        if open.boards.len() < judge.most_cases().unwrap_or(1) {
            return Ok(());
        }
        close(&mut group)?.map_or(Ok(()), &mut visit)
    })
}

/// The program is judged against the solver, so a wrong stored answer is only ever bad data.
fn bad_stored_answer(input: &Input, case: &Case) -> Outcome<Option<Message>> {
    let (Ok(solved), Some(stored)) = (&case.solved, &case.stored) else { return Ok(None) };
    let grade = case.judge.grade(&solved.board, solved.steps, Some(stored), None)?;
    if grade.is_optimal() {
        return Ok(None);
    }
    let cause = format!("bad data: the stored answer disagrees with the solver ({})", grade.reason);
    Ok(Some(Message::error(Exit::Bad, cause).at(input.label(), Some(case.line))))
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
        let text = self.input.small_text()?;
        let text: String =
            text.trim_ascii_end().lines().flat_map(|line| [line.trim_ascii_end(), "\n"]).collect();
        let count = |item| if let Item::Boards(batch) = item { Some(batch.len()) } else { None };
        let found: Option<usize> = Reader::new(judge, text.as_bytes()).strict().map(count).sum();
        (found == Some(self.boards.len())).then_some(text)
    }
}
