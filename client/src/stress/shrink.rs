//! Makes a failing input smaller, keeping it legal and keeping the verdict.

use super::Failing;
use crate::exit::Outcome;
use crate::message::Message;
use crate::pipeline::SolverHandle;
use crate::program::{Runner, Trial, Verdict};
use crate::report::{Progress, Reporter};
use puzzled_puzzles::{Instance, Trials};
use std::collections::HashSet;
use std::time::{Duration, Instant};

/// A timeout on a board of more cells than this may be mere slowness, which has no smallest case.
const SMALL_CELLS: usize = 100;
/// How many fresh, smaller boards to try when no cut keeps the verdict.
const FRESH_BOARDS: usize = 150;

pub struct Shrunk {
    pub failing: Failing,
    pub status: Status,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Status {
    /// A second run gave the same verdict.
    Confirmed,
    /// A second run did not.
    Flaky,
    LargeTimeout,
    /// Ctrl-C or an error came before the second run.
    Unfinished,
}

pub struct Shrinker<'a, 'b> {
    runner: &'a Runner<'a>,
    solver: &'a mut SolverHandle<'b>,
    seed: u64,
    deadline: Instant,
    is_cut_short: bool,
    /// Long enough for any run that ends at all, and short enough to try many that do not.
    patience: Duration,
    tried: HashSet<Vec<Instance>>,
    progress: Progress,
}

fn boards(trial: &Trial) -> Vec<Instance> {
    trial.boards.iter().map(|solved| solved.board.clone()).collect()
}

impl<'a, 'b> Shrinker<'a, 'b> {
    pub fn new(
        runner: &'a Runner<'a>,
        solver: &'a mut SolverHandle<'b>,
        seed: u64,
        budget: Duration,
        slowest_pass: Duration,
    ) -> Self {
        let patience = (10 * slowest_pass).max(Duration::from_secs(1));
        Self {
            runner,
            solver,
            seed,
            deadline: Instant::now() + budget,
            is_cut_short: false,
            patience,
            tried: HashSet::new(),
            progress: Progress::start(None),
        }
    }

    pub fn shrink(mut self, original: Failing, reporter: &Reporter) -> Shrunk {
        let is_timeout = original.judged.verdict == Verdict::TimeLimit;
        // A board's size may count its pieces, so its weight must agree.
        let is_large = |board: &Instance| {
            let (rows, columns) = self.runner.judge.size_of(board);
            board.weight().min(rows * columns) > SMALL_CELLS
        };
        if is_timeout && boards(&original.trial).iter().any(is_large) {
            return Shrunk { failing: original, status: Status::LargeTimeout };
        } else if !is_timeout {
            self.patience = self.patience.max(3 * original.judged.time);
        }
        let mut best = original.clone();
        if let Err(fatal) = self.descend(&mut best) {
            reporter.fail(fatal);
            return Shrunk { failing: best, status: Status::Unfinished };
        }
        if self.is_cut_short {
            self.progress = Progress::default();
            reporter.say(Message::note(
                "shrinking ran out of time; more --shrink-time may give a smaller board",
            ));
        }
        let is_changed = best.trial.input != original.trial.input;
        for candidate in [Some(best), is_changed.then(|| original.clone())].into_iter().flatten() {
            match self.runner.run(&candidate.trial, self.runner.program.time) {
                Ok(judged) if judged.verdict == candidate.judged.verdict => {
                    return Shrunk {
                        failing: Failing { judged, ..candidate },
                        status: Status::Confirmed,
                    };
                }
                Ok(_) => {}
                Err(_) => return Shrunk { failing: candidate, status: Status::Unfinished },
            }
        }
        Shrunk { failing: original, status: Status::Flaky }
    }

    fn descend(&mut self, best: &mut Failing) -> Outcome {
        while self.cut(best)? || self.start_afresh(best)? {}
        Ok(())
    }

    /// Takes the first simpler input that still fails: fewer cases, or one of them cut down.
    fn cut(&mut self, best: &mut Failing) -> Outcome<bool> {
        let (cases, judge) = (boards(&best.trial), self.runner.judge);
        let with = |at: usize, board: Option<Instance>| {
            cases[..at]
                .iter()
                .cloned()
                .chain(board)
                .chain(cases[at + 1..].iter().cloned())
                .collect::<Vec<_>>()
        };
        let alone = cases.iter().map(|board| vec![board.clone()]);
        let fewer =
            alone.chain((0..cases.len()).map(|at| with(at, None))).filter(|_| cases.len() > 1);
        let simpler = cases.iter().enumerate().flat_map(|(at, board)| {
            judge.simpler(board).into_iter().map(move |board| with(at, Some(board)))
        });
        self.take_first_failing(best, fewer.chain(simpler))
    }

    /// A smaller board with the same fault often exists where no cut leads to it.
    fn start_afresh(&mut self, best: &mut Failing) -> Outcome<bool> {
        let [only] = &boards(&best.trial)[..] else { return Ok(false) };
        let fresh = Trials::smaller_than(self.runner.judge, self.seed, only).take(FRESH_BOARDS);
        self.take_first_failing(best, fresh.map(|board| vec![board]))
    }

    fn take_first_failing(
        &mut self,
        best: &mut Failing,
        inputs: impl Iterator<Item = Vec<Instance>>,
    ) -> Outcome<bool> {
        let judge = self.runner.judge;
        for input in inputs {
            if Instant::now() >= self.deadline {
                self.is_cut_short = true;
                break;
            } else if !self.tried.insert(input.clone()) {
                continue;
            }
            self.progress
                .show(0, || format!("shrinking: {} bytes of input", best.trial.input.len()));
            let trial = Trial::new(judge, self.solver.solve_all(judge, input)?)?;
            let judged = self.runner.run(&trial, self.patience.min(self.runner.program.time))?;
            if judged.verdict == best.judged.verdict {
                *best = Failing { trial, judged };
                return Ok(true);
            }
        }
        Ok(false)
    }
}
