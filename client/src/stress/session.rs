//! What every stage of a stress test works with.

use super::tally::Tally;
use crate::exit::Outcome;
use crate::pipeline::SolverHandle;
use crate::program::{Judged, Program, Runner, Trial, Verdict};
use crate::report::Reporter;
use puzzled_puzzles::{Diagnosis, Instance, Judge};
use serde::Serialize;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

pub struct Options {
    pub judge: Judge,
    pub count: NonZeroUsize,
    pub seed: u64,
    pub dir: PathBuf,
    pub shrink_time: Duration,
    pub diagnose_time: Duration,
    pub program: Program,
    pub jobs: Option<usize>,
    pub is_json: bool,
}

/// A run that was not accepted.
#[derive(Clone)]
pub struct Failing {
    pub trial: Trial,
    pub judged: Judged,
}

impl Failing {
    pub fn boards(&self) -> Vec<Instance> {
        self.trial.boards.iter().map(|solved| solved.board.clone()).collect()
    }
}

/// Whether a run was out of time or memory. Which of the two a costly search passes first is chance.
pub fn is_exhausted(verdict: Verdict) -> bool {
    matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
}

/// Why a program fails: the `diagnosis` of the report.
#[derive(Serialize)]
pub struct Explanation {
    pub kind: &'static str,
    pub name: Option<&'static str>,
    pub message: String,
}

impl From<Diagnosis> for Explanation {
    fn from(diagnosis: Diagnosis) -> Self {
        Self { kind: diagnosis.kind.name(), name: diagnosis.name, message: diagnosis.message }
    }
}

pub struct Session<'a> {
    pub options: &'a Options,
    pub runner: &'a Runner<'a>,
    pub reporter: &'a Reporter,
    pub tally: Tally,
    /// Set if the program reads only the other HackerRank layout, which it then gets.
    pub layout_note: Option<&'static str>,
    solver: SolverHandle<'a>,
}

impl<'a> Session<'a> {
    pub fn new(
        options: &'a Options,
        runner: &'a Runner<'a>,
        solver: SolverHandle<'a>,
        reporter: &'a Reporter,
    ) -> Self {
        Self { options, runner, reporter, tally: Tally::default(), layout_note: None, solver }
    }

    pub fn trial(&mut self, boards: Vec<Instance>) -> Outcome<Trial> {
        let judge = self.options.judge;
        Trial::new(judge, self.solver.solve_all(judge, boards)?)
    }

    pub fn time_limit(&self) -> Duration {
        self.options.program.time
    }

    /// Long enough for an ordinary run, and short enough to try several that never end.
    pub fn short_time_limit(&self) -> Duration {
        (20 * self.tally.median_time()).max(Duration::from_secs(1)).min(self.time_limit())
    }

    /// Runs the trial in a fresh process, and returns the run if it fails.
    pub fn fails_afresh(&mut self, trial: Trial) -> Outcome<Option<Failing>> {
        let judged = self.runner.run(&trial, self.time_limit())?;
        if judged.verdict != Verdict::Accepted {
            return Ok(Some(Failing { trial, judged }));
        }
        self.tally.add_time(self.options.judge, &trial, judged.time);
        Ok(None)
    }
}
