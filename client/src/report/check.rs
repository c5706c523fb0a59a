//! The verdicts of `check`, as lines, JSON and JUnit test cases.

use super::duplicates::Fingerprint;
use super::junit::{TestCase, TestResult};
use super::page::{Event, Page, Renderer};
use super::paint_verdict;
use super::record::{self, Record, RecordWriter};
use crate::exit::{Exit, Outcome};
use crate::input::Input;
use crate::input::answers::AnswerFile;
use crate::message::Message;
use crate::pipeline::{Boards, Claim, Entry, Invalid, WrongPuzzles};
use crate::wording::printable;
use puzzled_puzzles::{Grade, Grader, Judge, Verdict};
use serde::Serialize;
use std::sync::Arc;

const NO_ANSWER: &str =
    "no stored answer: expected NAME.out, NAME.ans, or a note such as `ans: 4` after the board";

pub struct CheckRenderer {
    is_json: bool,
    is_strict: bool,
    as_judge: bool,
    writes_junit: bool,
    /// How the line of a right answer ends.
    optimal_line_end: String,
}

/// The fields that `check` adds to a record.
#[derive(Serialize)]
struct Graded<'a> {
    id: Option<&'a str>,
    verdict: Option<&'static str>,
    reason: Option<&'a str>,
    illegal_move: Option<usize>,
}

/// What `check` found for one instance. It has neither a grade nor an error if it is merely valid.
struct Finding<'a> {
    index: u64,
    line: u64,
    claim: Claim<'a>,
    grade: Option<Grade>,
    /// The error's code, and the error.
    error: Option<(&'static str, Message)>,
}

/// An input's two names.
struct Names {
    label: String,
    source: String,
}

impl Names {
    fn of(input: &Input) -> Self {
        Self { label: input.label(), source: input.name() }
    }
}

impl CheckRenderer {
    pub fn new(is_json: bool, is_strict: bool, as_judge: bool, writes_junit: bool) -> Self {
        let optimal_line_end = format!(": {}\n", paint_verdict(Verdict::Optimal.name(), true));
        Self { is_json, is_strict, as_judge, writes_junit, optimal_line_end }
    }

    /// The grade of an entry that has a result and a claim.
    #[inline]
    fn grade(&self, boards: &Boards, entry: &Entry) -> Outcome<Option<Grade>> {
        let Claim { answer, moves, is_due, .. } = entry.claim;
        let Some(result) = entry.result.ok().filter(|_| is_due || answer.or(moves).is_some())
        else {
            return Ok(None);
        };
        let grader = Grader::new(boards.judge()).as_judge(self.as_judge);
        Ok(Some(grader.grade_in(&boards.batch, entry.position, result.steps, answer, moves)?))
    }

    fn finding<'a>(
        &self,
        names: &Names,
        boards: &Boards,
        entry: &Entry<'a>,
        mut grade: Option<Grade>,
    ) -> Finding<'a> {
        let error = |exit, cause: &str| {
            Message::error(exit, cause).at(names.label.clone(), Some(entry.line))
        };
        let error = match entry.result {
            Err(failure) => Some((failure.code.name(), error(Exit::of(failure), &failure.message))),
            Ok(_) if grade.is_none() && !self.is_strict => {
                Some(("no_answer", error(Exit::Bad, NO_ANSWER)))
            }
            Ok(_) => None,
        };
        if let Some(grade) = grade.as_mut().filter(|grade| !grade.is_optimal())
            && let Some(name) = boards.answer_file().and_then(AnswerFile::disputed_name)
        {
            grade.reason += &format!(" (in {name})");
        }
        Finding { index: entry.index, line: entry.line, claim: entry.claim, grade, error }
    }

    /// `push_record` adds the instance's JSON record without its closing brace.
    fn add(
        &self,
        page: &mut Page,
        names: &Names,
        finding: Finding,
        push_record: impl FnOnce(&mut Vec<u8>),
    ) {
        let Finding { index, line, claim, grade, error } = finding;
        let (name, is_good) = match (&grade, &error) {
            (Some(grade), _) => (grade.verdict.name(), grade.is_optimal()),
            (None, None) => ("valid", true),
            (None, Some(_)) => ("error", false),
        };
        let reason = grade.as_ref().map(|grade| &*grade.reason).filter(|reason| !reason.is_empty());
        page.has_bad_verdict |= !is_good;
        if self.writes_junit {
            let result = match &error {
                Some((kind, error)) => TestResult::Error { kind, message: &error.text },
                None if is_good => TestResult::Passed,
                None => {
                    TestResult::Failure { kind: name, message: reason.unwrap_or(name), details: "" }
                }
            };
            let source = &names.source;
            page.test_cases.add(&TestCase {
                source,
                line,
                index,
                program: None,
                seconds: None,
                result,
            });
        }
        if let Some((_, error)) = error {
            page.say(error);
        }
        if self.is_json {
            let verdict = grade.as_ref().map(|_| name);
            let illegal_move = grade.as_ref().and_then(|grade| grade.illegal_move);
            push_record(&mut page.out);
            let brace = page.out.len();
            super::push_json(
                &mut page.out,
                &Graded { id: claim.id, verdict, reason, illegal_move },
            );
            page.out[brace] = b',';
        } else {
            page.count_verdict(if name == "error" { "ungraded" } else { name }, 1);
            let reason = reason.map_or(String::new(), |reason| format!(": {}", printable(reason)));
            let text =
                format!("{}:{line}: {}{reason}\n", names.label, paint_verdict(name, is_good));
            page.out.extend_from_slice(text.as_bytes());
        }
    }
}

impl Renderer for CheckRenderer {
    fn boards(&self, page: &mut Page, input: &Arc<Input>, boards: &Boards) -> Outcome {
        let names = Names::of(input);
        let line_start = format!("{}:", names.label);
        let mut records = self.is_json.then(|| RecordWriter::new(boards.judge(), &names.source));
        let mut optimal = 0;
        page.out.reserve(boards.batch.len() * (line_start.len() + 20));
        for entry in boards.entries() {
            let grade = self.grade(boards, &entry)?;
            // Nearly every answer is right, so that line is written with the least work.
            if !self.is_json && !self.writes_junit && grade.as_ref().is_some_and(Grade::is_optimal)
            {
                page.out.extend_from_slice(line_start.as_bytes());
                page.out.extend_from_slice(itoa::Buffer::new().format(entry.line).as_bytes());
                page.out.extend_from_slice(self.optimal_line_end.as_bytes());
                optimal += 1;
            } else {
                let finding = self.finding(&names, boards, &entry, grade);
                self.add(page, &names, finding, |out| {
                    records.iter_mut().for_each(|records| records.push_open(out, &entry));
                });
            }
        }
        page.count_verdict(Verdict::Optimal.name(), optimal);
        if self.is_strict {
            let print = |entry: Entry| (Fingerprint::of(&boards.batch, entry.position), entry.line);
            page.add(Event::Boards(input.clone(), boards.entries().map(print).collect()));
        }
        Ok(())
    }

    fn invalid(&self, page: &mut Page, input: &Input, invalid: &Invalid) {
        let names = Names::of(input);
        let claim = invalid.claim();
        let no_board =
            || Grade::new(Verdict::Unreadable, "the line holds no board to grade against");
        let finding = Finding {
            index: invalid.reply.index,
            line: invalid.reply.line,
            claim,
            grade: claim.is_due.then(no_board),
            error: Some((invalid.refused.failure.code.name(), invalid.message(input))),
        };
        self.add(page, &names, finding, |out| {
            record::push_open(out, &Record::of_invalid(invalid, &names.source));
        });
    }

    fn message(&self, page: &mut Page, message: Message) {
        if self.writes_junit {
            page.test_cases.add_message(&message);
        }
        page.say(message);
    }

    fn bad_answer_file(&self, page: &mut Page, error: Message) {
        self.message(page, error);
    }

    fn other_puzzle(&self, page: &mut Page, input: &Input, found: Judge) {
        if self.writes_junit {
            page.test_cases.add_message(&WrongPuzzles::error(input, found));
        }
    }

    fn end(&self, _: &mut Page, _: Arc<Input>) {}
}
