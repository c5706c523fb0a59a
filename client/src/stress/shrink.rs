//! Makes a failing input smaller, keeping it legal and keeping the verdict.

use super::session::{Attempt, Session};
use crate::exit::{Fatal, Outcome};
use crate::program::Verdict;
use crate::report::Progress;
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

#[derive(Clone)]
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

pub fn shrink(session: &mut Session, original: Attempt) -> Shrunk {
    let mut shrunk = Shrunk::unchanged(original, Status::Flaky);
    shrunk.status = shrunk.shrink_and_confirm(session).unwrap_or_else(Status::Unfinished);
    shrunk
}

impl Shrunk {
    pub fn unchanged(original: Attempt, status: Status) -> Self {
        Self { failing: original.clone(), original, status, is_out_of_time: false }
    }

    fn shrink_and_confirm(&mut self, session: &mut Session) -> Outcome<Status> {
        if self.failing.is_exhausted() && self.failing.trial.boards.len() > 1 {
            self.narrow_to_one_case(session)?;
        }
        let is_large = |board: &Instance| session.judge.cell_count(board) > SMALL_CELLS;
        if self.failing.judged.verdict == Verdict::TimeLimit
            && self.failing.boards().iter().any(is_large)
        {
            return Ok(Status::LargeTimeout);
        }
        let uncut = self.failing.clone();
        self.cut(session)?;
        let mut candidates = vec![self.failing.clone(), uncut];
        candidates.dedup_by(|one, other| one.trial.input == other.trial.input);
        for candidate in candidates {
            self.failing = candidate;
            let second = session.run_fresh(self.failing.boards())?;
            if second.judged.verdict == self.failing.judged.verdict
                || second.is_exhausted() && self.failing.is_exhausted()
            {
                self.failing = second;
                return Ok(Status::Confirmed);
            }
        }
        Ok(Status::Flaky)
    }

    /// Looks for a case that runs out of time or memory alone, trying the smallest first.
    fn narrow_to_one_case(&mut self, session: &mut Session) -> Outcome {
        let mut seen = HashSet::new();
        let mut boards = self.failing.boards();
        boards.retain(|board| seen.insert(board.clone()));
        boards.sort_by_key(|board| session.judge.cell_count(board));
        for board in boards {
            let run = session.run_fresh(vec![board])?;
            if run.is_exhausted() {
                self.failing = run;
                break;
            }
        }
        Ok(())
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
            let (cases, bytes) = (self.failing.boards(), self.failing.trial.input.len());
            for input in simpler_inputs(session.judge, session.effort.seed, &cases) {
                self.is_out_of_time = Instant::now() >= deadline;
                if self.is_out_of_time {
                    break;
                } else if tried.insert(input.clone()) {
                    progress.show(0, || {
                        format!("{} found; shrinking its {bytes} bytes", verdict.name())
                    });
                    let run = session.run_warm(input, limit)?;
                    if run.judged.verdict == verdict {
                        self.failing = run;
                        continue 'smaller;
                    }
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
