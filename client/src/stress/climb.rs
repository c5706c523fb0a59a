//! Hill climbing on the program's own time and memory, for a fault of cost that no board was aimed
//! at.

use super::session::{Attempt, MOST_CELLS, Session};
use crate::exit::Outcome;
use crate::program::{Judged, Runner};
use crate::report::Progress;
use puzzled_puzzles::Instance;
use std::time::Duration;

/// The climb ends after one fruitless change for every so many boards of the test.
const BOARDS_PER_CHANGE: usize = 16;
/// A smaller gain may be noise.
const LEAST_GAIN: f64 = 1.15;

/// Changes the costliest small board again and again, and keeps each change that costs more.
pub fn climb(session: &mut Session) -> Outcome<Option<Attempt>> {
    let (judge, seed) = (session.judge, session.effort.seed);
    // An ordinary run puts time and memory on one scale.
    let usual_time = session.median(|judged| judged.cpu_time).max(Duration::from_millis(1));
    let usual_memory = session.median(|judged| judged.memory).max(1 << 20) as f64;
    let cost_of = |judged: &Judged| {
        judged.cpu_time.div_duration_f64(usual_time).max(judged.memory as f64 / usual_memory)
    };
    let most_fruitless = session.boards().count() / BOARDS_PER_CHANGE;
    let mut passes: Vec<_> = session.passes.iter().collect();
    passes.sort_by(|one, other| cost_of(&other.judged).total_cmp(&cost_of(&one.judged)));
    let is_small =
        |boards: &Vec<_>| boards.iter().all(|board| judge.cell_count(board) <= MOST_CELLS);
    let starts = passes.iter().map(|pass| pass.trial.instances()).filter(is_small).flatten();
    let mut starts = starts.take(most_fruitless / 4).collect::<Vec<_>>().into_iter();
    // The allowance of CPU time starts again whenever the cost has doubled, which the program's
    // limits allow only so often.
    let spent: Duration = passes.iter().map(|pass| pass.judged.cpu_time).sum();
    let allowance = (spent / 8).max(Duration::from_secs(2));
    let (mut time_left, mut cost_to_double, mut fruitless) = (allowance, 1.0, 0);
    let mut best: Option<(Instance, f64)> = None;
    let progress = Progress::start(None);
    'turns: for turn in 0.. {
        if fruitless >= most_fruitless || time_left.is_zero() {
            break;
        }
        fruitless += 1;
        let changed = || judge.mutated(&best.as_ref()?.0, seed.wrapping_add(turn));
        let Some(board) = starts.next().or_else(changed) else { continue };
        // A gain must show in the cheaper of two runs.
        let mut cost = f64::INFINITY;
        for _ in 0..2 {
            let run = session.run(vec![board.clone()], Runner::run)?;
            if !run.judged.is_accepted() {
                return Ok(Some(run));
            }
            time_left = time_left.saturating_sub(run.judged.cpu_time);
            cost = cost.min(cost_of(&run.judged));
            if best.as_ref().is_some_and(|(_, most)| cost <= most * LEAST_GAIN) {
                continue 'turns;
            }
        }
        (best, fruitless) = (Some((board, cost)), 0);
        progress.show(0, || format!("climbing: {cost:.1} times the cost of a usual run"));
        if cost >= 2.0 * cost_to_double {
            (cost_to_double, time_left) = (cost, allowance.max(16 * usual_time.mul_f64(cost)));
        }
    }
    Ok(None)
}
