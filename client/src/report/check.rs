//! The verdicts of `check`, as lines, JSON and JUnit test cases.

use super::duplicates::Fingerprint;
use super::junit::{TestCase, TestCases, TestResult};
use super::paint_verdict;
use super::printer::Page;
use super::record::RecordWriter;
use crate::pipeline::{Case, Entry, Part, Stored};
use crate::wording::printable;
use puzzled_puzzles::Verdict;
use serde::Serialize;
use std::collections::BTreeMap;

pub(super) const NO_ANSWER: &str =
    "no stored answer: expected NAME.out, NAME.ans, or a note such as `ans: 4` after the board";
/// How a case with no verdict is counted.
pub(super) const UNGRADED: &str = "ungraded";

pub struct CheckRenderer {
    is_json: bool,
    is_strict: bool,
    writes_junit: bool,
    /// What follows the line number or the record of a case that is `optimal`, and of a `valid` one.
    good_endings: [Vec<u8>; 2],
}

/// A part's rendering.
#[derive(Default)]
pub struct Checked {
    pub(super) page: Page,
    pub(super) is_provisional: bool,
    pub(super) counts: BTreeMap<&'static str, u64>,
    /// The first line of those that lack only a stored answer, and their number.
    pub(super) unanswered: Option<(u64, u64)>,
    /// Whether the text has an error that is no one case's, which may be why answers are missing.
    pub(super) has_fault: bool,
    pub(super) test_cases: TestCases,
    /// Under `--strict`: the input's label, and each board with its line.
    pub(super) boards: (String, Vec<(Fingerprint, u64)>),
}

/// The fields that `check` adds to a record.
#[derive(Default, Serialize)]
struct Graded<'a> {
    verdict: Option<&'static str>,
    reason: Option<&'a str>,
    illegal_move: Option<usize>,
}

/// What follows a case's line number or, in JSON, its record.
fn ending(is_json: bool, graded: &Graded, name: &str, is_good: bool) -> Vec<u8> {
    if is_json {
        let mut text = Vec::new();
        super::push_json(&mut text, graded);
        text[0] = b',';
        return text;
    }
    let reason = graded.reason.map_or(String::new(), |reason| format!(": {}", printable(reason)));
    format!(": {}{reason}\n", paint_verdict(name, is_good)).into()
}

impl CheckRenderer {
    pub fn new(is_json: bool, is_strict: bool, writes_junit: bool) -> Self {
        let good_endings = [Some(Verdict::Optimal.name()), None].map(|verdict| {
            ending(
                is_json,
                &Graded { verdict, ..Graded::default() },
                verdict.unwrap_or("valid"),
                true,
            )
        });
        Self { is_json, is_strict, writes_junit, good_endings }
    }

    pub fn render(&self, part: &Part) -> Checked {
        let mut checked = Checked { is_provisional: part.is_provisional, ..Checked::default() };
        let (source, line_start) = (part.input.name(), part.input.label() + ":");
        let mut good = [0; 2];
        checked.page = Page::of(part, |page, cases| {
            let mut records = self.is_json.then(|| RecordWriter::new(&source));
            page.out
                .reserve(cases.len() * (line_start.len() + if self.is_json { 220 } else { 20 }));
            for case in cases.iter() {
                // Nearly every case is good, so that line is written with the least work.
                let kind = match (case.result, case.stored()) {
                    (Ok(_), Stored::Optimal) => Ok(0),
                    (Ok(_), Stored::Missing) if self.is_strict => Ok(1),
                    _ => Err(self.add_bad(&mut checked, page, part, &case)),
                };
                let out = &mut page.out;
                if let Some(records) = &mut records {
                    records.push_open(out, &case);
                    out.extend_from_slice(if case.id().is_none() { br#","id":null"# } else { b"" });
                } else {
                    out.extend_from_slice(line_start.as_bytes());
                    out.extend_from_slice(itoa::Buffer::new().format(case.line).as_bytes());
                }
                out.extend_from_slice(
                    kind.as_ref().map_or_else(|ending| ending, |&kind| &self.good_endings[kind]),
                );
                if let Ok(kind) = kind {
                    good[kind] += 1;
                    self.add_test_case(&mut checked, &source, &case, TestResult::Passed);
                }
            }
            if let Some(batch) = cases.batch.as_ref().filter(|_| self.is_strict) {
                checked.boards.0 = part.input.label();
                checked
                    .boards
                    .1
                    .extend(Fingerprint::of_each(batch).zip(cases.iter().map(|case| case.line)));
            }
        });
        for entry in &part.entries {
            let Entry::Message(message) = entry else { continue };
            checked.has_fault |= message.is_error();
            checked.test_cases.add_message(message);
        }
        let good = [Verdict::Optimal.name(), "valid"].into_iter().zip(good);
        checked.counts.extend(good.filter(|&(_, count)| count > 0));
        checked
    }

    /// Counts and reports a case with a bad verdict or none, and returns how its line ends.
    #[cold]
    fn add_bad(&self, checked: &mut Checked, page: &mut Page, part: &Part, case: &Case) -> Vec<u8> {
        let (graded, failure) = match case.stored() {
            Stored::Bad(grade) => {
                let (verdict, reason) = (Some(grade.verdict.name()), Some(&*grade.reason));
                (Graded { verdict, reason, illegal_move: grade.illegal_move }, case.result.err())
            }
            Stored::Disputed(failure) => {
                let reason = self.is_json.then_some(&*failure.message);
                (Graded { reason, ..Graded::default() }, Some(&**failure))
            }
            _ => (Graded::default(), case.result.err()),
        };
        let result = match (failure, graded.verdict.zip(graded.reason)) {
            (Some(failure), _) => {
                // An objection says it once, for the whole input.
                if case.result.is_err() || part.receipt.objection.is_none() {
                    page.say(case.error(&part.input, failure));
                }
                TestResult::Error { kind: failure.code.name(), message: &failure.message }
            }
            (None, Some((kind, message))) => TestResult::Failure { kind, message, details: "" },
            (None, None) => {
                checked.unanswered.get_or_insert((case.line, 0)).1 += 1;
                TestResult::Error { kind: "no_answer", message: NO_ANSWER }
            }
        };
        self.add_test_case(checked, &part.input.name(), case, result);
        *checked.counts.entry(graded.verdict.unwrap_or(UNGRADED)).or_default() += 1;
        ending(self.is_json, &graded, graded.verdict.unwrap_or("error"), false)
    }

    #[inline]
    fn add_test_case(&self, checked: &mut Checked, source: &str, case: &Case, result: TestResult) {
        if self.writes_junit {
            let Case { line, index, .. } = *case;
            checked.test_cases.add(&TestCase {
                source,
                line,
                index,
                program: None,
                seconds: None,
                result,
            });
        }
    }
}
