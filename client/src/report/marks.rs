//! What `grade` prints: one mark for each student, as a table, JSON or CSV.

use super::{print, print_json, save};
use crate::exit::Outcome;
use crate::program::{Judged, Trial, Verdict};
use crate::wording::printable;
use puzzled_puzzles::Judge;
use serde::Serialize;
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use unicode_width::UnicodeWidthStr;

const COLUMNS: [&str; 5] = ["student", "verdict", "passed", "total", "score"];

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

pub struct MarkSheet<'a> {
    /// The group of each test, and the answer to each of its cases.
    tests: Vec<(&'a str, Vec<String>)>,
    /// That of the column of names, unless the marks are JSON.
    width: Option<usize>,
    csv: Vec<String>,
}

impl<'a> MarkSheet<'a> {
    pub fn new(
        judge: Judge,
        names: &[&str],
        trials: &[Trial],
        groups: &'a [String],
        is_json: bool,
    ) -> Self {
        let answers = |trial: &Trial| {
            trial.boards.iter().map(|board| judge.answer(board.steps).to_string()).collect()
        };
        let width = names.iter().chain(&COLUMNS[..1]).map(|name| printable(name).width()).max();
        Self {
            tests: groups.iter().map(String::as_str).zip(trials.iter().map(answers)).collect(),
            width: width.filter(|_| !is_json),
            csv: Vec::new(),
        }
    }

    pub fn has_mixed_answers(&self) -> bool {
        self.tests.iter().flat_map(|(_, answers)| answers).collect::<BTreeSet<_>>().len() > 1
    }

    /// A test with no run counts as failed.
    pub fn mark(&self, student: &str, runs: &[Judged]) -> Mark {
        let (mut groups, mut right_answers, mut total) = (BTreeMap::new(), Vec::new(), 0);
        for (test, (group, answers)) in self.tests.iter().enumerate() {
            for (case, answer) in answers.iter().enumerate() {
                let is_right =
                    runs.get(test).is_some_and(|run| run.of_case(case).0 == Verdict::Accepted);
                *groups.entry(group.to_string()).or_insert(true) &= is_right;
                right_answers.extend(is_right.then_some(answer));
                total += 1;
            }
        }
        // A teacher's folder may hold only one answer, and a constant must not earn its share.
        if self.has_mixed_answers() && right_answers.windows(2).all(|pair| pair[0] == pair[1]) {
            groups.values_mut().for_each(|is_passed| *is_passed = false);
        }
        let failure =
            runs.iter().map(|run| run.verdict).find(|&verdict| verdict != Verdict::Accepted);
        Mark {
            student: student.into(),
            verdict: failure.unwrap_or(Verdict::Accepted).name(),
            passed: right_answers.len(),
            total,
            score: 100 * groups.values().filter(|&&is_passed| is_passed).count() / groups.len(),
            groups,
        }
    }

    pub fn add(&mut self, mark: &Mark) -> Outcome {
        if self.csv.is_empty() {
            self.print_row(COLUMNS.map(Into::into))?;
        }
        let Mark { student, verdict, passed, total, score, .. } = mark;
        self.csv.push(format!("{},{verdict},{passed},{total},{score}\r\n", text_cell(student)));
        let [passed, total, score] = [passed, total, score].map(usize::to_string);
        self.print_row([printable(student), verdict.to_string(), passed, total, score])?;
        if self.width.is_none() { print_json(mark) } else { Ok(()) }
    }

    fn print_row(&self, [name, verdict, passed, total, score]: [String; 5]) -> Outcome {
        let Some(width) = self.width else { return Ok(()) };
        let gap = " ".repeat(width - name.width());
        print(format!("{name}{gap}  {verdict:<7} {passed:>7} {total:>6} {score:>6}\n"))
    }

    /// Without a byte-order mark, Excel reads the file in the system's legacy encoding.
    pub fn save(&self, path: &Path) -> Outcome {
        save(path, format!("\u{FEFF}{}\r\n{}", COLUMNS.join(","), self.csv.concat()).as_bytes())
    }
}

/// A spreadsheet would compute a cell that starts like a formula, even in quotes.
fn text_cell(text: &str) -> String {
    let text = printable(text).replace('"', "\"\"");
    let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
    format!("\"{guard}{text}\"")
}
