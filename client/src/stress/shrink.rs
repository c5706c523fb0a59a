//! Makes a failing input smaller, keeping it legal and keeping the verdict.

use super::session::{Attempt, Session};
use crate::exit::{Fatal, Outcome};
use crate::program::{Runner, Verdict};
use crate::report::Progress;
use itertools::Itertools;
use puzzled_puzzles::{Instance, Judge, Trials};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// A timeout on a board of more cells than this may be mere slowness, which has no smallest case.
const SMALL_CELLS: usize = 100;
/// How many fresh, smaller boards to try when no cut keeps the verdict.
const FRESH_BOARDS: usize = 150;

pub struct Shrunk {
    pub original: Attempt,
    pub failing: Attempt,
    pub status: Status,
    pub is_out_of_time: bool,
}

pub enum Status {
    /// A second run, in a fresh process, gave the same verdict.
    Confirmed,
    /// A second run did not.
    Flaky,
    LargeTimeout,
    /// The fault is one of set-up.
    BoardIsNoCause,
    /// Ctrl-C or an error came before the second run.
    Unfinished(Fatal),
}

impl Shrunk {
    pub fn shrink(&mut self, session: &mut Session) -> Outcome<Status> {
        let (judge, boards) = (session.judge, self.failing.trial.instances());
        if self.failing.judged.is_costly() && boards.len() > 1 {
            // One case may run out of time or memory alone.
            for board in boards.into_iter().unique().sorted_by_key(|it| judge.cell_count(it)) {
                let run = session.run(vec![board], Runner::run_fresh)?;
                if run.judged.is_costly() {
                    self.failing = run;
                    break;
                }
            }
        }
        let uncut = self.failing.clone();
        let is_large =
            uncut.trial.boards.iter().any(|it| judge.cell_count(&it.board) > SMALL_CELLS);
        if uncut.judged.verdict == Verdict::TimeLimit && is_large {
            return Ok(Status::LargeTimeout);
        }
        self.cut(session)?;
        for first in [self.failing.clone(), uncut].iter().unique_by(|run| &run.trial.input) {
            self.failing = first.clone();
            let second = session.run(first.trial.instances(), Runner::run_fresh)?;
            let are_costly = first.judged.is_costly() && second.judged.is_costly();
            if first.judged.verdict == second.judged.verdict || are_costly {
                self.failing = second;
                return Ok(Status::Confirmed);
            }
        }
        Ok(Status::Flaky)
    }

    /// Takes the first simpler input that still fails, again and again.
    fn cut(&mut self, session: &mut Session) -> Outcome {
        let (verdict, time) = (self.failing.judged.verdict, self.failing.judged.time);
        // Long enough for any run that ends at all, and short enough to try many that do not.
        let limit = (10 * session.slowest_time())
            .max(if verdict == Verdict::TimeLimit { Duration::ZERO } else { 3 * time })
            .max(Duration::from_secs(1))
            .min(session.runner.program.time);
        let deadline = Instant::now() + session.effort.shrink_time;
        let (mut tried, progress) = (HashSet::new(), Progress::start(None));
        'smaller: loop {
            let (cases, bytes) = (self.failing.trial.instances(), self.failing.trial.input.len());
            let inputs = simpler_inputs(session.judge, session.effort.seed, &cases);
            for input in inputs.filter(|input| tried.insert(input.clone())) {
                self.is_out_of_time = Instant::now() >= deadline;
                if self.is_out_of_time {
                    break;
                }
                progress.show(0, || format!("{} found; shrinking {bytes} bytes", verdict.name()));
                let run = session.run_warm(input, limit)?;
                if run.judged.verdict == verdict {
                    self.failing = run;
                    continue 'smaller;
                }
            }
            return Ok(());
        }
    }
}

/// Fewer cases, one of them cut down, and last some fresh boards: a smaller one with the same
/// fault often exists where no cut leads to it.
fn simpler_inputs(
    judge: Judge,
    seed: u64,
    cases: &[Instance],
) -> impl Iterator<Item = Vec<Instance>> {
    let with = |at: usize, board: Option<Instance>| {
        [&cases[..at], board.as_slice(), &cases[at + 1..]].concat()
    };
    let alone = cases.iter().map(|board| vec![board.clone()]);
    let fewer =
        alone.chain((0..cases.len()).map(move |at| with(at, None))).filter(|_| cases.len() > 1);
    let simpler = cases.iter().enumerate().flat_map(move |(at, board)| {
        judge.simpler(board).into_iter().map(move |board| with(at, Some(board)))
    });
    let only = cases.iter().filter(|_| cases.len() == 1);
    let fresh =
        only.flat_map(move |board| Trials::smaller_than(judge, seed, board).take(FRESH_BOARDS));
    fewer.chain(simpler).chain(fresh.map(|board| vec![board]))
}
