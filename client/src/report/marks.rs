//! What `grade` prints: one mark for each student, as a table, JSON or CSV.

use super::table::Table;
use super::test::Test;
use super::{print_json, save};
use crate::exit::Outcome;
use crate::program::{Judged, Verdict};
use crate::wording::printable;
use itertools::Itertools;
use puzzled_puzzles::Judge;
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;

#[derive(Serialize)]
pub struct Mark {
    pub student: String,
    /// That of the first test that failed.
    pub verdict: &'static str,
    pub passed: usize,
    pub total: usize,
    pub score: usize,
    /// Whether each group was passed in full.
    pub groups: BTreeMap<String, bool>,
}

pub fn have_mixed_answers(judge: Judge, tests: &[Test]) -> bool {
    !tests.iter().flat_map(|test| &test.trial.boards).map(|it| judge.answer(it.steps)).all_equal()
}

impl Mark {
    /// A test with no run counts as failed.
    pub fn new(student: &str, judge: Judge, tests: &[Test], runs: &[Judged]) -> Self {
        let (mut groups, mut right_answers, mut total) = (BTreeMap::new(), Vec::new(), 0);
        for (at, test) in tests.iter().enumerate() {
            for (case, board) in test.trial.boards.iter().enumerate() {
                let is_right =
                    runs.get(at).is_some_and(|it| it.of_case(case).0 == Verdict::Accepted);
                *groups.entry(test.group.clone()).or_insert(true) &= is_right;
                right_answers.extend(is_right.then(|| judge.answer(board.steps)));
                total += 1;
            }
        }
        // A teacher's folder may hold only one answer, and a constant must not earn its share.
        if have_mixed_answers(judge, tests) && right_answers.iter().all_equal() {
            groups.values_mut().for_each(|is_passed| *is_passed = false);
        }
        let verdict =
            runs.iter().find(|run| !run.is_accepted()).map_or("AC", |it| it.verdict.name());
        let score = 100 * groups.values().filter(|&&is_passed| is_passed).count() / groups.len();
        Self { student: student.into(), verdict, passed: right_answers.len(), total, score, groups }
    }
}

pub struct MarkSheet {
    /// Otherwise the marks are JSON.
    table: Option<Table>,
    csv: String,
}

impl MarkSheet {
    pub fn new(students: &[&str], is_json: bool) -> Self {
        Self { table: (!is_json).then(|| Table::new("student", students)), csv: String::new() }
    }

    pub fn add(&mut self, mark: &Mark) -> Outcome {
        if let Some(table) = self.table.filter(|_| self.csv.is_empty()) {
            table.row("student", "  verdict  passed  total  score")?;
        }
        let Mark { student, verdict, passed, total, score, .. } = mark;
        self.csv += &format!("{},{verdict},{passed},{total},{score}\r\n", text_cell(student));
        let cells = format!("  {verdict:<7} {passed:>7} {total:>6} {score:>6}");
        self.table.map_or_else(|| print_json(mark), |table| table.row(student, &cells))
    }

    /// Without a byte-order mark, Excel reads the file in the system's legacy encoding.
    pub fn save(&self, path: &Path) -> Outcome {
        save(path, format!("\u{FEFF}student,verdict,passed,total,score\r\n{}", self.csv).as_bytes())
    }
}

/// A spreadsheet would compute a cell that starts like a formula, even in quotes.
fn text_cell(text: &str) -> String {
    let text = printable(text).replace('"', "\"\"");
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{text}\"")
}
