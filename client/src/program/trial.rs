//! The input for one run, and what is wrong with a program's output for it.

use super::verdict::{Judged, Verdict};
use crate::exit::Outcome;
use crate::pipeline::Solved;
use itertools::Itertools;
use puzzled_puzzles::{Grade, Grader, Instance, Judge};

/// What is wrong with an output whose words are right.
pub const SPACING: &str = "only the spacing differs";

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

    pub fn instances(&self) -> Vec<Instance> {
        self.boards.iter().map(|solved| solved.board.clone()).collect()
    }

    pub fn expected(&self, judge: Judge) -> String {
        self.boards.iter().map(|solved| solved.output(judge)).collect()
    }

    /// Gives a run that ended well the verdict on its output.
    pub fn judge_output(&self, judge: Judge, run: &mut Judged) -> Outcome {
        let cases = self.boards.iter().map(|solved| (&solved.board, solved.steps));
        let grade = |output: &str| Grader::new(judge).grade_output(cases.clone(), output);
        let fault = |grade: Grade| (!grade.is_optimal()).then_some(grade.reason);
        run.faults = grade(&run.stdout)?.into_iter().map(fault).collect();
        (run.verdict, run.reason, run.case) = (Verdict::Accepted, String::new(), 0);
        let Some(case) = run.faults.iter().position(Option::is_some) else { return Ok(()) };
        if grade(&run.stdout.split_whitespace().join("\n"))?.iter().all(Grade::is_optimal) {
            run.faults.iter_mut().flatten().for_each(|fault| *fault = SPACING.into());
        }
        (run.verdict, run.reason, run.case) =
            (Verdict::WrongAnswer, run.of_case(case).1.into(), case);
        if self.boards.len() > 1 {
            run.reason += &format!(" for case {}", case + 1);
        }
        Ok(())
    }
}
