//! The input for one run, and what is wrong with a program's output for it.

use crate::exit::Outcome;
use crate::pipeline::Solved;
use puzzled_puzzles::{Grader, Judge};

/// The input for one run, and the solver's results for its boards.
#[derive(Clone)]
pub struct Trial {
    pub input: String,
    pub boards: Vec<Solved>,
}

impl Trial {
    pub fn new(judge: Judge, boards: Vec<Solved>) -> Outcome<Self> {
        let instances: Vec<_> = boards.iter().map(|solved| solved.board.clone()).collect();
        Ok(Self { input: judge.input(&instances)?, boards })
    }

    pub fn expected(&self, judge: Judge) -> String {
        self.boards.iter().map(|solved| solved.output(judge)).collect()
    }

    /// What is wrong with each case of `output`.
    pub(super) fn faults_in(&self, judge: Judge, output: &str) -> Outcome<Vec<Option<String>>> {
        let cases = self.boards.iter().map(|solved| (&solved.board, solved.steps));
        let grade = |output: &str| Grader::new(judge).grade_output(cases.clone(), output);
        let grades = grade(output)?;
        let mut reason = None;
        if !grades.iter().all(|grade| grade.is_optimal()) {
            let respaced: String =
                output.split_whitespace().flat_map(|word| [word, "\n"]).collect();
            if grade(&respaced)?.iter().all(|grade| grade.is_optimal()) {
                reason = Some("only the spacing differs");
            }
        }
        let faults = grades
            .into_iter()
            .map(|grade| (!grade.is_optimal()).then(|| reason.map_or(grade.reason, Into::into)));
        Ok(faults.collect())
    }
}
