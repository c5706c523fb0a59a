//! The output of `solve`.

use super::answer_file::SavedAnswers;
use super::printer::Page;
use super::record::RecordWriter;
use crate::pipeline::{Cases, Part, Stored};
use puzzled_puzzles::{Answers, Judge};

/// The lines for this many results are prepared: unsolvable, then 0 steps and up.
const COMMON_LINES: usize = 32;
const LINE_BYTES: usize = 16;

pub struct SolveRenderer {
    pub is_json: bool,
    pub names_inputs: bool,
    pub saves_answers: bool,
}

impl SolveRenderer {
    pub fn render(&self, part: &Part) -> (Page, SavedAnswers) {
        let prefix = match part.input.path() {
            _ if !self.names_inputs => String::new(),
            Some(_) => part.input.label() + ": ",
            None => "-: ".into(),
        };
        let mut saved = SavedAnswers::default();
        let page = Page::of(part, |page, cases| {
            if self.is_json {
                RecordWriter::push_all(&mut page.out, &part.input.name(), cases);
            } else {
                push_lines(&mut page.out, cases, &prefix, true);
            }
            page.say_failures(&part.input, cases);
            if self.saves_answers {
                let with_routes = cases.judge.is_some_and(Judge::prints_route);
                push_lines(&mut saved.text, cases, "", with_routes);
                saved.differ |= cases.iter().any(|case| !matches!(case.stored(), Stored::Optimal));
            }
        });
        saved.has_failed = page.has_error();
        (page, saved)
    }
}

/// Adds the judge's line for each result and, `with_routes`, any route under it.
fn push_lines(out: &mut Vec<u8>, cases: &Cases, prefix: &str, with_routes: bool) {
    let (Some(judge), results) = (cases.judge, &cases.results) else {
        return out.extend([prefix, "error\n"].concat().bytes());
    };
    let has_routes = with_routes && !results.routes.is_empty();
    if prefix.is_empty() && !has_routes && push_common_lines(out, judge, &results.steps).is_some() {
        return;
    }
    out.reserve(results.routes.len() + results.steps.len() * (2 * prefix.len() + 10));
    let mut push_line = |line: &str| {
        if !prefix.is_empty() {
            out.extend_from_slice(prefix.as_bytes());
        }
        out.extend_from_slice(line.as_bytes());
        out.push(b'\n');
    };
    let prints_steps = judge.answer(Some(2)) == "2";
    for result in results.iter() {
        match result.map(|answer| answer.steps) {
            Ok(Some(steps)) if prints_steps => push_line(itoa::Buffer::new().format(steps)),
            Ok(steps) => push_line(&judge.answer(steps)),
            Err(_) => push_line("error"),
        }
        if let Some(route) = result.ok().and_then(|answer| answer.route).filter(|_| has_routes) {
            push_line(route);
        }
    }
}

/// Adds the lines by a copy of fixed size for each, or does nothing unless all are common ones.
fn push_common_lines(out: &mut Vec<u8>, judge: Judge, steps: &[i32]) -> Option<()> {
    let slot = |steps: i32| (steps - Answers::UNSOLVABLE) as u32;
    // An upper bound, which is quicker to find than the maximum.
    let last_slot = steps.iter().fold(0, |all, &steps| all | slot(steps));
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
