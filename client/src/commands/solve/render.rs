//! Solves a task, and turns it into the bytes and messages that it adds to the output.

use super::Solve;
use super::feed::{Task, Work};
use crate::exit::{Exit, Outcome};
use crate::input::Input;
use crate::message::Message;
use crate::pipeline::SolverHandle;
use crate::report::{Record, push_json};
use puzzled_puzzles::{Answers, Batch, Detail, Item, Judge};
use std::ops::Range;

/// The lines for this many results are prepared: unsolvable, then 0 steps and up.
const COMMON_LINES: usize = 32;
const LINE_BYTES: usize = 16;

pub struct Piece<'a> {
    pub input: &'a Input,
    pub out: Vec<u8>,
    /// The judge's own output, if it is to be saved.
    pub answers: Vec<u8>,
    pub messages: Vec<Message>,
    pub instances: usize,
    pub has_failed: bool,
    pub is_last: bool,
}

pub struct Renderer {
    judge: Judge,
    detail: Detail,
    is_json: bool,
    names_inputs: bool,
    saves_answers: bool,
    /// Each line padded, with its length in the last byte.
    common_lines: [[u8; LINE_BYTES]; COMMON_LINES],
}

impl Renderer {
    pub fn new(args: &Solve, is_json: bool, names_inputs: bool) -> Self {
        let judge = args.puzzle.judge;
        let detail = match (args.moves || judge.prints_route(), is_json) {
            (true, _) => Detail::Route,
            (false, true) => Detail::Steps,
            (false, false) => Detail::Answer,
        };
        let common_lines = std::array::from_fn(|index| {
            let (text, mut line) =
                (judge.answer((index as u32).checked_sub(1)) + "\n", [0; LINE_BYTES]);
            if text.len() < LINE_BYTES {
                line[..text.len()].copy_from_slice(text.as_bytes());
                line[LINE_BYTES - 1] = text.len() as u8;
            }
            line
        });
        Self { judge, detail, is_json, names_inputs, saves_answers: args.write, common_lines }
    }

    pub fn render<'a>(&self, task: Task<'a>, solver: &mut SolverHandle) -> Outcome<Piece<'a>> {
        let Task { input, work, is_last, .. } = task;
        let mut piece = Piece {
            input,
            out: Vec::new(),
            answers: Vec::new(),
            messages: Vec::new(),
            instances: 0,
            has_failed: false,
            is_last,
        };
        match work {
            Work::Boards(batch, positions) => {
                let answers = solver.solve(&batch, positions.clone(), self.detail)?;
                self.add_boards(&mut piece, &batch, positions, &answers);
            }
            Work::Other(Item::Invalid { index, line, error, .. }) => {
                if self.is_json {
                    push_json(
                        &mut piece.out,
                        &Record::new(self.judge, &input.name(), line, index)
                            .failed(&error.failure, error.line),
                    );
                } else {
                    piece.out = format!("{}error\n", self.prefix(input)).into();
                }
                (piece.instances, piece.has_failed) = (1, true);
                piece.messages.push(Message::bad_text(&error, input.label()));
            }
            Work::Other(item) => {
                piece.has_failed = matches!(item, Item::Fault(_));
                piece.messages.extend(Message::about_source(&item, input.label()));
            }
            Work::Unreadable(message) => (piece.messages, piece.has_failed) = (vec![message], true),
            Work::Nothing => {}
        }
        Ok(piece)
    }

    fn prefix(&self, input: &Input) -> String {
        match &input.path {
            _ if !self.names_inputs => String::new(),
            Some(_) => format!("{}: ", input.label()),
            None => "-: ".into(),
        }
    }

    fn add_boards(
        &self,
        piece: &mut Piece,
        batch: &Batch,
        positions: Range<usize>,
        answers: &Answers,
    ) {
        (piece.instances, piece.has_failed) = (positions.len(), !answers.failures.is_empty());
        let results = || positions.clone().zip(answers.iter());
        if piece.has_failed {
            let failures =
                results().filter_map(|(position, result)| Some((position, result.err()?)));
            let messages = failures.map(|(position, failure)| {
                Message::error(Exit::of(failure), &failure.message)
                    .at(piece.input.label(), batch.line(position))
            });
            piece.messages = messages.collect();
        }
        if self.is_json {
            let source = piece.input.name();
            for (position, result) in results() {
                let record = Record::new(
                    self.judge,
                    &source,
                    batch.line(position).unwrap_or(1),
                    batch.first_index() + position as u64,
                );
                let record = match result {
                    Ok(answer) => record.answered(answer.steps, answer.route),
                    Err(failure) => record.failed(failure, None),
                };
                push_json(&mut piece.out, &record);
            }
        } else {
            piece.out =
                self.lines(answers, &self.prefix(piece.input), self.detail == Detail::Route);
        }
        if self.saves_answers {
            piece.answers = self.lines(answers, "", self.judge.prints_route());
        }
    }

    fn lines(&self, answers: &Answers, prefix: &str, with_routes: bool) -> Vec<u8> {
        if prefix.is_empty()
            && !with_routes
            && let Some(out) = self.common_lines_for(&answers.steps)
        {
            return out;
        }
        let mut out =
            Vec::with_capacity(answers.routes.len() + answers.steps.len() * (prefix.len() + 4));
        let mut push_line = |line: &str| {
            [prefix, line, "\n"].into_iter().for_each(|part| out.extend(part.as_bytes()))
        };
        for result in answers.iter() {
            push_line(&result.map_or("error".into(), |answer| self.judge.answer(answer.steps)));
            result
                .ok()
                .and_then(|answer| answer.route)
                .filter(|_| with_routes)
                .into_iter()
                .for_each(&mut push_line);
        }
        out
    }

    /// The lines for these results if all are common ones, by a copy of fixed size for each.
    fn common_lines_for(&self, steps: &[i32]) -> Option<Vec<u8>> {
        let index = |steps: i32| (steps - Answers::UNSOLVABLE) as u32;
        let length = |line: &[u8; LINE_BYTES]| usize::from(line[LINE_BYTES - 1]);
        let used =
            self.common_lines.get(..=steps.iter().map(|&steps| index(steps)).max()? as usize)?;
        let longest =
            used.iter().map(length).max().filter(|_| used.iter().all(|line| length(line) > 0))?;
        let (mut out, mut end) = (vec![0; steps.len() * longest + LINE_BYTES], 0);
        for &steps in steps {
            let line = &self.common_lines[index(steps) as usize % COMMON_LINES];
            out[end..][..LINE_BYTES].copy_from_slice(line);
            end += length(line);
        }
        out.truncate(end);
        Some(out)
    }
}
