//! The output of `solve`.

use super::answer_file::SavedAnswers;
use super::page::{Event, Page, Renderer};
use super::push_json;
use super::record::{Record, RecordWriter};
use crate::exit::{Exit, Outcome};
use crate::input::Input;
use crate::message::Message;
use crate::pipeline::{Boards, Entry, Invalid};
use puzzled_puzzles::{Answers, Grader, Judge};
use std::sync::Arc;

/// The lines for this many results are prepared: unsolvable, then 0 steps and up.
const COMMON_LINES: usize = 32;
const LINE_BYTES: usize = 16;

pub struct SolveRenderer {
    pub is_json: bool,
    pub names_inputs: bool,
    pub saves_answers: bool,
}

impl SolveRenderer {
    fn prefix(&self, input: &Input) -> String {
        match input.path() {
            _ if !self.names_inputs => String::new(),
            Some(_) => input.label() + ": ",
            None => "-: ".into(),
        }
    }
}

impl Renderer for SolveRenderer {
    fn boards(&self, page: &mut Page, input: &Arc<Input>, boards: &Boards) -> Outcome {
        let judge = boards.judge();
        if self.is_json {
            let source = input.name();
            let mut writer = RecordWriter::new(judge, &source);
            page.out
                .reserve(boards.batch.len() * writer.typical_bytes() + boards.results.routes.len());
            for entry in boards.entries() {
                writer.push_open(&mut page.out, &entry);
                page.out.extend_from_slice(b"}\n");
            }
        } else {
            push_lines(&mut page.out, judge, &boards.results, &self.prefix(input), true);
        }
        if self.saves_answers {
            let mut text = Vec::new();
            push_lines(&mut text, judge, &boards.results, "", judge.prints_route());
            page.add(Event::Answers(SavedAnswers { text, are_stored: are_stored(boards) }));
        }
        if !boards.results.failures.is_empty() {
            page.add(Event::Failure);
            for entry in boards.entries() {
                let Err(failure) = entry.result else { continue };
                let error = Message::error(Exit::of(failure), &failure.message);
                page.say(error.at(input.label(), Some(entry.line)));
            }
        }
        Ok(())
    }

    fn invalid(&self, page: &mut Page, input: &Input, invalid: &Invalid) {
        if self.is_json {
            push_json(&mut page.out, &Record::of_invalid(invalid, &input.name()));
        } else {
            page.out.extend(format!("{}error\n", self.prefix(input)).bytes());
        }
        self.message(page, invalid.message(input));
    }

    fn message(&self, page: &mut Page, message: Message) {
        if message.is_error() {
            page.add(Event::Failure);
        }
        page.say(message);
    }

    /// The boards then have no stored answers, so the file is found to differ when they are saved.
    fn bad_answer_file(&self, _: &mut Page, _: Message) {}

    fn other_puzzle(&self, _: &mut Page, _: &Input, _: Judge) {}

    fn end(&self, page: &mut Page, input: Arc<Input>) {
        if self.saves_answers {
            page.add(Event::End(input));
        }
    }
}

/// Whether the judge would accept what the answer file says of these boards.
fn are_stored(boards: &Boards) -> bool {
    let grader = Grader::new(boards.judge()).as_judge(true);
    let is_right = |entry: Entry| {
        let Ok(answer) = entry.result else { return false };
        let grade =
            grader.grade_in(&boards.batch, entry.position, answer.steps, entry.claim.answer, None);
        grade.is_ok_and(|grade| grade.is_optimal())
    };
    boards.answer_file().is_some() && boards.entries().all(is_right)
}

/// Adds the judge's line for each result and, `with_routes`, any route under it.
fn push_lines(out: &mut Vec<u8>, judge: Judge, results: &Answers, prefix: &str, with_routes: bool) {
    let has_routes = with_routes && !results.routes.is_empty();
    if prefix.is_empty() && !has_routes && push_common_lines(out, judge, &results.steps).is_some() {
        return;
    }
    out.reserve(results.routes.len() + results.steps.len() * (prefix.len() + 4));
    let mut push_line = |line: &str| {
        out.extend_from_slice(prefix.as_bytes());
        out.extend_from_slice(line.as_bytes());
        out.push(b'\n');
    };
    let prints_steps = judge.answer(Some(2)) == "2";
    for result in results.iter() {
        let Ok(answer) = result else {
            push_line("error");
            continue;
        };
        match answer.steps {
            Some(steps) if prints_steps => push_line(itoa::Buffer::new().format(steps)),
            steps => push_line(&judge.answer(steps)),
        }
        if let Some(route) = answer.route.filter(|_| has_routes) {
            push_line(route);
        }
    }
}

/// Adds the lines by a copy of fixed size for each, or does nothing unless all are common ones.
fn push_common_lines(out: &mut Vec<u8>, judge: Judge, steps: &[i32]) -> Option<()> {
    let slot = |steps: i32| (steps - Answers::UNSOLVABLE) as u32;
    let last_slot = steps.iter().map(|&steps| slot(steps)).max()?;
    // Each line padded, with its length in the last byte.
    let mut lines = [[0; LINE_BYTES]; COMMON_LINES];
    let mut longest = 0;
    for (slot, line) in (0_u32..).zip(lines.get_mut(..=last_slot as usize)?) {
        let text = judge.answer(slot.checked_sub(1)) + "\n";
        line[..LINE_BYTES - 1].get_mut(..text.len())?.copy_from_slice(text.as_bytes());
        line[LINE_BYTES - 1] = text.len() as u8;
        longest = longest.max(text.len());
    }
    let mut end = out.len();
    out.resize(end + steps.len() * longest + LINE_BYTES, 0);
    let bytes = &mut out[..];
    for &steps in steps {
        let line = &lines[slot(steps) as usize % COMMON_LINES];
        bytes[end..][..LINE_BYTES].copy_from_slice(line);
        end += usize::from(line[LINE_BYTES - 1]);
    }
    out.truncate(end);
    Some(())
}
