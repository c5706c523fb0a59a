//! What every stage of a stress test works with.

use super::answer::Place;
use crate::exit::Outcome;
use crate::pipeline::{Solved, SolverHandle};
use crate::program::{Judged, Runner, Trial};
use puzzled_puzzles::{Instance, Judge};
use serde::Serialize;
use std::time::Duration;

/// A board with more cells than this is slow because of its size, which shows no fault.
pub const MOST_CELLS: usize = 2500;

#[derive(Clone, Copy)]
pub struct Effort {
    pub seed: u64,
    pub shrink_time: Duration,
    pub diagnose_time: Duration,
}

/// An input, and the program's run on it.
#[derive(Clone)]
pub struct Attempt {
    pub trial: Trial,
    pub judged: Judged,
}

/// Why a program fails: the `diagnosis` of the report.
#[derive(Serialize)]
pub struct Explanation {
    pub kind: &'static str,
    pub name: Option<&'static str>,
    pub message: String,
}

pub struct Session<'a> {
    pub judge: Judge,
    pub runner: &'a Runner<'a>,
    pub effort: Effort,
    /// The passes that count as boards of the test.
    pub passes: Vec<Attempt>,
    /// Of all passes.
    pub slowest: Option<Attempt>,
    /// Set once the program is known to print other text too, which is then ignored.
    pub answer_place: Option<Place>,
    solver: SolverHandle,
}

impl<'a> Session<'a> {
    pub fn new(runner: &'a Runner<'a>, solver: SolverHandle, effort: Effort) -> Self {
        let (judge, passes) = (runner.judge, Vec::new());
        Self { judge, runner, effort, passes, slowest: None, answer_place: None, solver }
    }

    pub fn trial(&mut self, boards: Vec<Instance>) -> Outcome<Trial> {
        Trial::new(self.judge, self.solver.solve_all(self.judge, boards)?)
    }

    /// Runs the boards as one input, by one of the runner's methods.
    pub fn run(
        &mut self,
        boards: Vec<Instance>,
        method: impl Fn(&Runner<'a>, &Trial) -> Outcome<Judged>,
    ) -> Outcome<Attempt> {
        let trial = self.trial(boards)?;
        let judged = method(self.runner, &trial)?;
        self.attempt(trial, judged)
    }

    pub fn run_warm(&mut self, boards: Vec<Instance>, limit: Duration) -> Outcome<Attempt> {
        self.run(boards, |runner, trial| runner.run_warm(trial, limit, 0))
    }

    pub fn attempt(&mut self, mut trial: Trial, mut judged: Judged) -> Outcome<Attempt> {
        trial.input = self.runner.input_for(&trial).into();
        if let Some(place) = self.answer_place {
            place.judge_answer(self.judge, &trial, &mut judged)?;
        }
        let attempt = Attempt { trial, judged };
        if attempt.judged.is_accepted() && attempt.judged.time > self.slowest_time() {
            self.slowest = Some(attempt.clone());
        }
        Ok(attempt)
    }

    /// The boards of the test that have passed.
    pub fn boards(&self) -> impl Iterator<Item = &Solved> + Clone {
        self.passes.iter().flat_map(|pass| &pass.trial.boards)
    }

    pub fn slowest_time(&self) -> Duration {
        self.slowest.as_ref().map_or(Duration::ZERO, |pass| pass.judged.time)
    }

    pub fn median<T: Ord + Copy + Default>(&self, measure: impl Fn(&Judged) -> T) -> T {
        let mut values: Vec<T> = self.passes.iter().map(|pass| measure(&pass.judged)).collect();
        values.sort_unstable();
        values.get(values.len() / 2).copied().unwrap_or_default()
    }

    /// Long enough for an ordinary run, and short enough to try several that never end.
    pub fn short_time_limit(&self) -> Duration {
        let usual = self.median(|judged| judged.time);
        (20 * usual).max(Duration::from_secs(1)).min(self.runner.program.time)
    }
}
