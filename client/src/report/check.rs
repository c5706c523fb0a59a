//! The verdicts of `check`, as lines, JSON and JUnit test cases.

use super::duplicates::{Boards, fingerprints};
use super::junit::{TestCase, TestCases, TestResult};
use super::printer::Page;
use super::record::RecordWriter;
use super::{paint_verdict, to_json};
use crate::pipeline::{Case, Entry, Part, Stored};
use crate::wording::printable;
use serde::Serialize;
use std::collections::BTreeMap;

pub(super) const NO_ANSWER: &str =
    "no stored answer: expected NAME.out, NAME.ans, or a note such as `ans: 4` after the board";
/// How a case with no verdict is counted.
pub(super) const UNGRADED: &str = "ungraded";
/// How a good case is counted: with a stored answer, and under `--strict` without one.
pub(super) const GOOD: [&str; 2] = ["optimal", "valid"];

pub struct CheckRenderer {
    is_json: bool,
    is_strict: bool,
    writes_junit: bool,
    /// The [`ending`] for each of [`GOOD`].
    good_endings: [String; 2],
}

/// What the verdicts of a part, or of an input, add up to.
#[derive(Default)]
pub struct Tally {
    pub(super) counts: BTreeMap<&'static str, u64>,
    /// The first line of those that lack only a stored answer, and their number.
    pub(super) unanswered: Option<(u64, u64)>,
    /// Whether the text has an error that is no one case's, which may be why answers are missing.
    pub(super) has_fault: bool,
    pub(super) is_provisional: bool,
    pub(super) test_cases: TestCases,
    /// Only under `--strict`.
    pub(super) boards: Boards,
}

/// The fields that `check` adds to a record.
#[derive(Default, Serialize)]
struct Graded<'a> {
    verdict: Option<&'static str>,
    reason: Option<&'a str>,
    illegal_move: Option<usize>,
}

/// What follows a case's line number or, in JSON, its record.
fn ending(is_json: bool, graded: &Graded, name: &str) -> String {
    if is_json {
        return format!(",{}\n", &to_json(graded)[1..]);
    }
    let reason = graded.reason.map_or(String::new(), |reason| format!(": {}", printable(reason)));
    format!(": {}{reason}\n", paint_verdict(name, GOOD.contains(&name)))
}

impl CheckRenderer {
    pub fn new(is_json: bool, is_strict: bool, writes_junit: bool) -> Self {
        let graded =
            |name| Graded { verdict: (name == GOOD[0]).then_some(name), ..Graded::default() };
        let good_endings = GOOD.map(|name| ending(is_json, &graded(name), name));
        Self { is_json, is_strict, writes_junit, good_endings }
    }

    pub fn render(&self, part: &Part) -> (Page, Tally) {
        let mut tally = Tally { is_provisional: part.is_provisional, ..Tally::default() };
        let (source, line_start) = (part.input.name(), part.input.label() + ":");
        let mut good = [0; 2];
        let page = Page::of(part, |page, cases| {
            let mut records = self.is_json.then(|| RecordWriter::new(&source));
            page.out.reserve(cases.len() * (source.len() + if self.is_json { 220 } else { 20 }));
            for case in cases.iter() {
                // Nearly every case is good, so that line is written with the least work.
                let mut add_good = |kind: usize| {
                    good[kind] += 1;
                    self.add_test_case(&mut tally, &source, &case, TestResult::Passed);
                    &self.good_endings[kind]
                };
                let ending = match (case.result, case.stored()) {
                    (Ok(_), Stored::Optimal) => add_good(0),
                    (Ok(_), Stored::Missing) if self.is_strict => add_good(1),
                    _ => &self.add_bad(&mut tally, page, part, &case),
                };
                let out = &mut page.out;
                if let Some(records) = &mut records {
                    records.push_open(out, &case);
                    out.extend_from_slice(if case.id().is_none() { br#","id":null"# } else { b"" });
                } else {
                    out.extend_from_slice(line_start.as_bytes());
                    out.extend_from_slice(itoa::Buffer::new().format(case.line).as_bytes());
                }
                out.extend_from_slice(ending.as_bytes());
            }
            if let Some(batch) = cases.batch.as_ref().filter(|_| self.is_strict) {
                tally.boards.0 = part.input.label().into();
                tally.boards.1.extend(fingerprints(batch).zip(cases.iter().map(|case| case.line)));
            }
        });
        for entry in &part.entries {
            let Entry::Message(message) = entry else { continue };
            tally.has_fault |= message.is_error();
            tally.test_cases.add_message(message);
        }
        tally.counts.extend(GOOD.into_iter().zip(good).filter(|&(_, count)| count > 0));
        (page, tally)
    }

    /// Counts and reports a case with a bad verdict or none, and returns how its line ends.
    #[cold]
    fn add_bad(&self, tally: &mut Tally, page: &mut Page, part: &Part, case: &Case) -> String {
        let (mut graded, mut failure) = (Graded::default(), case.result.err());
        if let Stored::Bad(grade) = case.stored() {
            let (verdict, reason) = (Some(grade.verdict.name()), Some(&*grade.reason));
            graded = Graded { verdict, reason, illegal_move: grade.illegal_move };
        } else if let Stored::Disputed(cause) = case.stored() {
            graded.reason = self.is_json.then_some(&*cause.message);
            failure = Some(&**cause);
        }
        let result = match (failure, graded.verdict.zip(graded.reason)) {
            (Some(failure), _) => {
                // An objection says it once, for the whole input.
                if case.result.is_err() || part.objection.is_none() {
                    page.say(case.error(&part.input, failure));
                }
                TestResult::Error { kind: failure.code.name(), message: &failure.message }
            }
            (None, Some((kind, message))) => TestResult::Failure { kind, message, details: "" },
            (None, None) => {
                tally.unanswered.get_or_insert((case.line, 0)).1 += 1;
                TestResult::Error { kind: "no_answer", message: NO_ANSWER }
            }
        };
        self.add_test_case(tally, &part.input.name(), case, result);
        *tally.counts.entry(graded.verdict.unwrap_or(UNGRADED)).or_default() += 1;
        ending(self.is_json, &graded, graded.verdict.unwrap_or("error"))
    }

    #[inline]
    fn add_test_case(&self, tally: &mut Tally, source: &str, case: &Case, result: TestResult) {
        if self.writes_junit {
            let (line, index, program, seconds) = (case.line, case.index, None, None);
            tally.test_cases.add(&TestCase { source, line, index, program, seconds, result });
        }
    }
}
