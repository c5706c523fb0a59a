//! One board and its result.

use puzzled_puzzles::{Answer, Instance, Judge};

/// A board and its result.
#[derive(Clone)]
pub struct Solved {
    pub board: Instance,
    pub steps: Option<u32>,
    pub route: Option<String>,
}

impl Solved {
    pub fn new(board: Instance, answer: Answer) -> Self {
        Self { board, steps: answer.steps, route: answer.route.map(Into::into) }
    }

    /// What the judge expects a program to print.
    pub fn output(&self, judge: Judge) -> String {
        let route = self.route.as_ref().filter(|_| judge.prints_route());
        format!("{}\n", judge.answer(self.steps))
            + &route.map_or(String::new(), |route| format!("{route}\n"))
    }
}
