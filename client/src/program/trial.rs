//! The input for one run, and what is wrong with a program's output for it.

use crate::exit::Outcome;
use crate::input::text::significant_lines;
use crate::pipeline::Solved;
use puzzled_puzzles::{Judge, Verdict};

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

    /// The first case that `output` gets wrong, and how.
    pub(super) fn fault_in(&self, judge: Judge, output: &str) -> Option<(usize, String)> {
        let mut lines = significant_lines(output);
        for (case, solved) in self.boards.iter().enumerate() {
            match fault_in_case(judge, solved, &mut lines) {
                Some(fault) if self.boards.len() == 1 => return Some((case, fault)),
                Some(fault) => return Some((case, format!("{fault} for case {}", case + 1))),
                None => {}
            }
        }
        lines.next().map(|_| (self.boards.len() - 1, "more output after the answer".into()))
    }
}

/// A route is replayed; all else must be exact.
fn fault_in_case<'a>(
    judge: Judge,
    solved: &Solved,
    lines: &mut impl Iterator<Item = &'a str>,
) -> Option<String> {
    match lines.next() {
        None => return Some("no answer".into()),
        Some(line) if line != judge.answer(solved.steps) => {
            return Some("a different answer".into());
        }
        Some(_) => {}
    }
    let right_route = solved.route.as_ref().filter(|_| judge.prints_route())?;
    let Some(route) = lines.next() else { return Some("no route".into()) };
    match judge.grade(&solved.board, solved.steps, None, Some(route)) {
        Ok(grade) if grade.verdict != Verdict::Optimal => {
            Some(format!("a wrong route: {}", grade.reason))
        }
        // Of a shortest route's spellings, only the judge's has no lower case or extra spaces.
        Ok(_) if route.contains(char::is_lowercase) || route.len() != right_route.len() => {
            Some("the route is not written as the judge wants it".into())
        }
        Ok(_) => None,
        Err(failure) => Some(failure.message),
    }
}
