//! Hill climbing on the program's own time and memory, for a fault of cost that no board was aimed at.

use super::session::{Failing, Session};
use super::tally::Pass;
use crate::exit::Outcome;
use crate::program::Verdict;
use crate::report::Progress;
use puzzled_puzzles::Instance;
use std::ops::ControlFlow::{self, Break, Continue};
use std::time::Duration;

/// A board with more cells than this is slow because of its size, which shows no fault.
const MOST_CELLS: usize = 2500;
/// The climb ends after one fruitless change for every so many boards of the test.
const BOARDS_PER_CHANGE: usize = 16;
/// A smaller gain may be noise.
const LEAST_GAIN: f64 = 1.15;

/// What an ordinary run takes, so that time and memory can be put on one scale.
struct Usual {
    cpu_time: Duration,
    memory: usize,
}

impl Usual {
    fn of(passes: &[Pass]) -> Self {
        fn median<T: Ord + Copy + Default>(values: impl Iterator<Item = T>) -> T {
            let mut values: Vec<T> = values.collect();
            values.sort_unstable();
            values.get(values.len() / 2).copied().unwrap_or_default()
        }
        Self {
            cpu_time: median(passes.iter().map(|pass| pass.cpu_time)).max(Duration::from_millis(1)),
            memory: median(passes.iter().map(|pass| pass.memory)).max(1 << 20),
        }
    }

    fn cost(&self, cpu_time: Duration, memory: usize) -> f64 {
        cpu_time.div_duration_f64(self.cpu_time).max(memory as f64 / self.memory as f64)
    }
}

/// Changes the costliest small board again and again, and keeps each change that costs more.
pub fn climb(session: &mut Session) -> Outcome<Option<Failing>> {
    let judge = session.options.judge;
    let most_fruitless = session.options.count.get() / BOARDS_PER_CHANGE;
    let usual = Usual::of(&session.tally.passes);
    let mut starts = costliest_boards(session, &usual, most_fruitless / 4).into_iter();
    // The allowance of CPU time starts again whenever the cost has doubled, which the program's
    // limits allow only so often.
    let spent: Duration = session.tally.passes.iter().map(|pass| pass.cpu_time).sum();
    let allowance = (spent / 8).max(Duration::from_secs(2));
    let mut time_left = allowance;
    let mut cost_to_double = 1.0;
    let mut best: Option<(Instance, f64)> = None;
    let mut fruitless = 0;
    let progress = Progress::start(None);
    for turn in 0.. {
        if fruitless >= most_fruitless || time_left.is_zero() {
            break;
        }
        fruitless += 1;
        let changed = || judge.mutated(&best.as_ref()?.0, session.options.seed.wrapping_add(turn));
        let Some(board) = starts.next().or_else(changed) else { continue };
        let to_beat = best.as_ref().map_or(0.0, |(_, cost)| cost * LEAST_GAIN);
        let cost = match measure(session, &usual, &board, to_beat, &mut time_left)? {
            Break(failing) => return Ok(Some(failing)),
            Continue(cost) => cost,
        };
        if cost > to_beat {
            best = Some((board, cost));
            fruitless = 0;
            progress.show(0, || format!("climbing: {cost:.1} times the cost of a usual run"));
            if cost >= 2.0 * cost_to_double {
                cost_to_double = cost;
                time_left = allowance.max(16 * usual.cpu_time.mul_f64(cost));
            }
        }
    }
    Ok(None)
}

fn costliest_boards(session: &Session, usual: &Usual, count: usize) -> Vec<Instance> {
    let is_small = |board: &Instance| session.options.judge.cell_count(board) <= MOST_CELLS;
    let mut passes: Vec<_> =
        session.tally.passes.iter().filter(|pass| pass.boards.iter().all(is_small)).collect();
    let cost = |pass: &Pass| usual.cost(pass.cpu_time, pass.memory);
    passes.sort_by(|one, other| cost(other).total_cmp(&cost(one)));
    passes.into_iter().flat_map(|pass| &pass.boards).take(count).cloned().collect()
}

/// The cost of a board, or its failure. A cost above `to_beat` is the lower of two runs.
fn measure(
    session: &mut Session,
    usual: &Usual,
    board: &Instance,
    to_beat: f64,
    time_left: &mut Duration,
) -> Outcome<ControlFlow<Failing, f64>> {
    let trial = session.trial(vec![board.clone()])?;
    let mut cost = f64::INFINITY;
    for _ in 0..2 {
        let judged = session.runner.run_warm(&trial, session.time_limit())?;
        if judged.verdict != Verdict::Accepted && !judged.is_warm {
            return Ok(Break(Failing { trial, judged }));
        } else if judged.verdict != Verdict::Accepted {
            return Ok(session.fails_afresh(trial)?.map_or(Continue(0.0), Break));
        }
        session.tally.add_time(session.options.judge, &trial, judged.time);
        *time_left = time_left.saturating_sub(judged.cpu_time);
        cost = cost.min(usual.cost(judged.cpu_time, judged.memory));
        if cost <= to_beat {
            break;
        }
    }
    Ok(Continue(cost))
}
