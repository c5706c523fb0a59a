//! Finds that a program prints more than its answer, and what else is wrong with it.

use super::answer::Place;
use super::session::{Attempt, MOST_CELLS, Session};
use crate::exit::Outcome;
use crate::program::Verdict;
use puzzled_puzzles::Trials;
use std::time::Instant;

/// The boards on which other text is looked for.
const SAMPLE_BOARDS: usize = 12;
/// The boards on which another fault is looked for behind it.
const FURTHER_BOARDS: usize = 1000;

/// Where the answer is, if the failing run has other text and boards of all kinds tell.
pub fn answer_place(session: &mut Session, failing: &Attempt) -> Outcome<Option<Place>> {
    let judge = session.judge;
    let (_, others) = Place::Last.split(judge, &failing.judged.stdout);
    if others.len() < failing.trial.boards.len() {
        return Ok(None);
    }
    let boards = Trials::new(judge, session.effort.seed, 400).step_by(7).take(SAMPLE_BOARDS);
    let limit = session.short_time_limit();
    let runs =
        boards.map(|board| session.run_warm(vec![board], limit)).collect::<Outcome<Vec<_>>>()?;
    let is_answer = |word: &&str| {
        [None, Some(0), word.parse().ok()].iter().any(|&steps| judge.answer(steps) == *word)
    };
    let right_answers = |place: Place| {
        let split = runs.iter().map(|run| place.split(judge, &run.judged.stdout));
        let (answers, others): (Vec<_>, Vec<_>) = split.unzip();
        // A second answer on some boards comes from a search that goes on when it should stop.
        let is_debugging =
            others.iter().all(|words| !words.is_empty()) || !others.iter().flatten().all(is_answer);
        let is_right = |(run, answer): &(&Attempt, Vec<&str>)| {
            answer.first() == Some(&&*judge.answer(run.trial.boards[0].steps))
        };
        if is_debugging { runs.iter().zip(answers).filter(is_right).count() } else { 0 }
    };
    // The search may have a fault as well, and so not every answer need be right.
    let best = [Place::First, Place::Last].into_iter().max_by_key(|&place| right_answers(place));
    Ok(best.filter(|&place| 3 * right_answers(place) >= runs.len()))
}

/// A board that fails although the other text is ignored. Passing a limit does not count, since
/// the printing may be the cause.
pub fn hidden_failure(session: &mut Session) -> Outcome<Option<Attempt>> {
    let (judge, deadline) = (session.judge, Instant::now() + session.effort.diagnose_time);
    if session.answer_place.is_none() {
        return Ok(None);
    }
    let boards = Trials::new(judge, session.effort.seed, FURTHER_BOARDS);
    let boards = boards.take_while(|_| Instant::now() < deadline);
    for board in boards.filter(|board| judge.cell_count(board) <= MOST_CELLS) {
        let run = session.run_warm(vec![board], session.runner.program.time)?;
        match run.judged.verdict {
            Verdict::Accepted => session.passes.push(run),
            Verdict::WrongAnswer | Verdict::RuntimeError => return Ok(Some(run)),
            _ => break,
        }
    }
    Ok(None)
}
