//! The runs that a program has passed.

use crate::program::{Judged, Trial};
use puzzled_puzzles::{Instance, Judge};
use std::collections::BTreeMap;
use std::time::Duration;

pub struct Pass {
    pub boards: Vec<Instance>,
    pub time: Duration,
    pub cpu_time: Duration,
    pub memory: usize,
    pub is_warm: bool,
}

#[derive(Default)]
pub struct Tally {
    pub passes: Vec<Pass>,
    pub boards: usize,
    pub slowest: Duration,
    pub slowest_size: String,
    /// The boards by their fewest steps, with `None` for unsolvable.
    pub by_steps: BTreeMap<Option<u32>, usize>,
}

impl Tally {
    pub fn add(&mut self, judge: Judge, trial: &Trial, judged: &Judged) {
        let Judged { time, cpu_time, memory, is_warm, .. } = *judged;
        let boards = trial.boards.iter().map(|solved| solved.board.clone()).collect();
        self.passes.push(Pass { boards, time, cpu_time, memory, is_warm });
        self.boards += trial.boards.len();
        trial.boards.iter().for_each(|solved| *self.by_steps.entry(solved.steps).or_default() += 1);
        self.add_time(judge, trial, time);
    }

    /// For a run whose boards do not count as boards of the test.
    pub fn add_time(&mut self, judge: Judge, trial: &Trial, time: Duration) {
        if time > self.slowest {
            self.slowest = time;
            self.slowest_size = describe_size(judge, trial);
        }
    }

    pub fn median_time(&self) -> Duration {
        let mut times: Vec<_> = self.passes.iter().map(|pass| pass.time).collect();
        times.sort_unstable();
        times.get(times.len() / 2).copied().unwrap_or_default()
    }
}

pub fn describe_size(judge: Judge, trial: &Trial) -> String {
    let sizes = trial.boards.iter().map(|solved| judge.size_of(&solved.board));
    let (rows, columns) = sizes.max_by_key(|(rows, columns)| rows * columns).unwrap_or_default();
    match trial.boards.len() {
        1 => format!("size {rows}x{columns}"),
        cases => format!("{cases} cases of size up to {rows}x{columns}"),
    }
}
