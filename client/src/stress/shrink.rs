//! Makes a failing input smaller, keeping it legal and keeping the verdict.

use super::session::{Failing, Session, is_exhausted};
use crate::exit::Outcome;
use crate::message::Message;
use crate::program::Verdict;
use crate::report::Progress;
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
    /// A second run, in a fresh process, gave the same verdict.
    Confirmed,
    /// A second run did not.
    Flaky,
    LargeTimeout,
    /// Ctrl-C or an error came before the second run.
    Unfinished,
}

pub fn shrink(session: &mut Session, original: &Failing) -> Shrunk {
    let mut best = original.clone();
    let status = shrink_and_confirm(session, &mut best).unwrap_or_else(|fatal| {
        session.reporter.fail(fatal);
        Status::Unfinished
    });
    Shrunk { failing: best, status }
}

fn shrink_and_confirm(session: &mut Session, best: &mut Failing) -> Outcome<Status> {
    if is_exhausted(best.judged.verdict) && best.trial.boards.len() > 1 {
        narrow_to_one_case(session, best)?;
    }
    let judge = session.options.judge;
    let is_timeout = best.judged.verdict == Verdict::TimeLimit;
    if is_timeout
        && best.trial.boards.iter().any(|solved| judge.cell_count(&solved.board) > SMALL_CELLS)
    {
        return Ok(Status::LargeTimeout);
    }
    let original = best.clone();
    let least_limit = if is_timeout { Duration::ZERO } else { 3 * original.judged.time };
    let mut shrinker = Shrinker {
        time_limit: (10 * session.tally.slowest)
            .max(Duration::from_secs(1))
            .max(least_limit)
            .min(session.time_limit()),
        deadline: Instant::now() + session.options.shrink_time,
        session,
        is_cut_short: false,
        tried: HashSet::new(),
        progress: Progress::start(None),
    };
    while shrinker.cut(best)? || shrinker.try_smaller_boards(best)? {}
    let is_cut_short = shrinker.is_cut_short;
    drop(shrinker);
    if is_cut_short {
        session.reporter.say(Message::note(
            "shrinking ran out of time; more --shrink-time may give a smaller board",
        ));
    }
    if confirm(session, best)? {
        return Ok(Status::Confirmed);
    }
    let is_changed = best.trial.input != original.trial.input;
    *best = original;
    Ok(if is_changed && confirm(session, best)? { Status::Confirmed } else { Status::Flaky })
}

/// Whether a fresh process fails in the same way. If so, that run is the one to report.
fn confirm(session: &Session, failing: &mut Failing) -> Outcome<bool> {
    let judged = session.runner.run(&failing.trial, session.time_limit())?;
    let verdicts = [judged.verdict, failing.judged.verdict];
    let is_same = verdicts[0] == verdicts[1] || verdicts.into_iter().all(is_exhausted);
    if is_same {
        failing.judged = judged;
    }
    Ok(is_same)
}

/// Looks for a case that runs out of time or memory alone, trying the smallest first.
fn narrow_to_one_case(session: &mut Session, failing: &mut Failing) -> Outcome {
    let mut seen = HashSet::new();
    let mut boards = failing.boards();
    boards.retain(|board| seen.insert(board.clone()));
    boards.sort_by_key(|board| session.options.judge.cell_count(board));
    for board in boards {
        let trial = session.trial(vec![board])?;
        let judged = session.runner.run(&trial, session.time_limit())?;
        if is_exhausted(judged.verdict) {
            *failing = Failing { trial, judged };
            break;
        }
    }
    Ok(())
}

struct Shrinker<'a, 'b> {
    session: &'a mut Session<'b>,
    deadline: Instant,
    is_cut_short: bool,
    /// Long enough for any run that ends at all, and short enough to try many that do not.
    time_limit: Duration,
    tried: HashSet<Vec<Instance>>,
    progress: Progress,
}

impl Shrinker<'_, '_> {
    /// Takes the first simpler input that still fails: fewer cases, or one of them cut down.
    fn cut(&mut self, best: &mut Failing) -> Outcome<bool> {
        let cases = best.boards();
        let judge = self.session.options.judge;
        let with = |at: usize, board: Option<Instance>| -> Vec<Instance> {
            [&cases[..at], board.as_slice(), &cases[at + 1..]].concat()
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
    fn try_smaller_boards(&mut self, best: &mut Failing) -> Outcome<bool> {
        let [only] = &best.boards()[..] else { return Ok(false) };
        let options = self.session.options;
        let fresh = Trials::smaller_than(options.judge, options.seed, only).take(FRESH_BOARDS);
        self.take_first_failing(best, fresh.map(|board| vec![board]))
    }

    fn take_first_failing(
        &mut self,
        best: &mut Failing,
        inputs: impl Iterator<Item = Vec<Instance>>,
    ) -> Outcome<bool> {
        for input in inputs {
            if Instant::now() >= self.deadline {
                self.is_cut_short = true;
                break;
            } else if !self.tried.insert(input.clone()) {
                continue;
            }
            self.progress
                .show(0, || format!("shrinking: {} bytes of input", best.trial.input.len()));
            let trial = self.session.trial(input)?;
            let judged = self.session.runner.run_warm(&trial, self.time_limit)?;
            if judged.verdict == best.judged.verdict {
                *best = Failing { trial, judged };
                return Ok(true);
            }
        }
        Ok(false)
    }
}
