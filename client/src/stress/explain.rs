//! Runs the program on the boards that a diagnosis asks for.

use super::session::{Attempt, Explanation, Session};
use super::shrink::{Shrunk, Status};
use crate::program::{Judged, Runner, Verdict};
use crate::report::Progress;
use crate::wording::counted;
use itertools::Itertools;
use puzzled_puzzles::{Behaviour, Diagnoser, Diagnosis, DiagnosisKind, Instance, Judge, Trials};
use std::time::Instant;

const OUT_OF_TIME: &str = "--diagnose-time ran out; with more, `stress` may have more to say.";
const NOTHING_FITS: &str = "No known mistake fits, and the failures are too few or share nothing.";
const INTERRUPTED: &str = "The runs that would test one were interrupted.";

/// The diagnosis, or why there is none.
pub fn explain(session: &mut Session, shrunk: &Shrunk) -> Result<Explanation, &'static str> {
    let Shrunk { original, failing, status, .. } = shrunk;
    match (status, failing.judged.verdict) {
        (Status::Flaky, _) => return Err("The program does not do the same on each run."),
        (Status::Unfinished(_) | Status::BoardIsNoCause, _) => return Err(INTERRUPTED),
        (_, Verdict::OutputLimit) => return Err("The program prints without end."),
        _ => {}
    }
    let judge = session.judge;
    let mut diagnoser = Diagnoser::new(judge, session.effort.seed);
    session.boards().for_each(|solved| diagnoser.record(&solved.board, Behaviour::Right));
    let is_changed = original.trial.input != failing.trial.input;
    for run in is_changed.then_some(original).into_iter().chain([failing]) {
        if let [only] = &run.trial.boards[..] {
            diagnoser.record(&only.board, behaviour(judge, &run.judged));
        }
    }
    let is_costly = behaviour(judge, &failing.judged) == Behaviour::Exhausted;
    let limit = if is_costly { session.short_time_limit() } else { session.runner.program.time };
    let deadline = Instant::now() + session.effort.diagnose_time;
    let progress = Progress::start(None);
    let (mut runs, mut stopped) = (0, None);
    let mut run = |board: &Instance| {
        runs += 1;
        progress.show(0, || format!("diagnosing: {}", counted(runs, "board")));
        let run = match Instant::now() < deadline {
            true => session.run_warm(vec![board.clone()], limit).map_err(|_| INTERRUPTED),
            false => Err(OUT_OF_TIME),
        };
        run.map(|run| behaviour(judge, &run.judged)).inspect_err(|&why| stopped = Some(why))
    };
    if failing.trial.boards.len() > 1 {
        // Narrowing has already tried each of these alone.
        if failing.judged.is_costly() {
            let message = "No case takes too much time or memory alone, but together they do.";
            return Ok(unnamed(DiagnosisKind::Cost, message.into()));
        }
        let boards = failing.trial.instances();
        let mut alone = boards.iter().map(|board| (board, run(board)));
        match alone.find(|(_, behaviour)| *behaviour != Ok(Behaviour::Right)) {
            Some((board, behaviour)) => diagnoser.record(board, behaviour?),
            None => return Ok(unnamed(DiagnosisKind::Pattern, only_together(session))),
        }
    }
    let diagnosis = diagnoser.diagnose(|board| run(board).ok());
    let diagnosis = diagnosis.ok_or(stopped.unwrap_or(NOTHING_FITS))?;
    let mut explanation = in_terms_of(session, failing, diagnosis);
    if let (None, Some(why)) = (explanation.name, stopped) {
        explanation.message += &format!(" {why}");
    }
    Ok(explanation)
}

fn unnamed(kind: DiagnosisKind, message: String) -> Explanation {
    Explanation { kind: kind.name(), name: None, message }
}

/// Adds what the failing run tells of a fault of cost: which resource ran out.
fn in_terms_of(session: &mut Session, failing: &Attempt, diagnosis: Diagnosis) -> Explanation {
    let Diagnosis { kind, mut name, mut message, .. } = diagnosis;
    let judged = &failing.judged;
    if name == Some("marks-on-dequeue") {
        // A recursive search can do the same work, with no queue to fill.
        let small = Trials::new(session.judge, 0, 3).take(1).collect();
        let small = session.run(small, Runner::run_fresh);
        if small.is_ok_and(|small| 4 * judged.memory > 5 * small.judged.memory) {
            message += " Its memory grows too, as when a state is marked on leaving the queue and \
                not on entering it.";
        } else {
            name = None;
        }
    } else if kind == DiagnosisKind::Cost && name.is_none() {
        let lack = match judged.verdict {
            Verdict::TimeLimit => "runs out of time",
            _ if judged.has_filled_stack() => "passes the recursion limit, or fills its stack",
            _ => "runs out of memory",
        };
        message = format!("The program {lack}. {message}");
    }
    Explanation { kind: kind.name(), name, message }
}

/// Describes a program that passes each case alone, from two with different answers in both orders.
fn only_together(session: &mut Session) -> String {
    let (judge, time) = (session.judge, session.runner.program.time);
    let pair = session.boards().unique_by(|it| it.output(judge)).take(2).cloned().collect_vec();
    // For each order of two, the case whose answer alone is printed.
    let printed = pair.iter().permutations(2).map(|cases| {
        let run = session.run_warm(cases.iter().map(|it| it.board.clone()).collect(), time).ok()?;
        cases.iter().position(|case| run.judged.stdout.trim() == case.output(judge).trim())
    });
    let how = match printed.collect_vec()[..] {
        [Some(0), Some(0)] => "It prints one answer, the first case's, for several cases.",
        [Some(1), Some(1)] => "It prints one answer, the last case's, for several cases.",
        _ => "It may keep something from one case to the next, or leave input unread.",
    };
    format!("The program passes each of these cases alone, but not in one input. {how}")
}

fn behaviour(judge: Judge, judged: &Judged) -> Behaviour {
    match judged.verdict {
        Verdict::Accepted => Behaviour::Right,
        Verdict::WrongAnswer => {
            let output = judged.stdout.trim_start_matches('\u{FEFF}').trim_end();
            let first_line = output.lines().next().unwrap_or("").trim_end();
            Behaviour::Printed(if judge.prints_route() { first_line } else { output }.into())
        }
        _ if judged.is_costly() || judged.has_filled_heap() => Behaviour::Exhausted,
        _ if judged.has_filled_stack() => Behaviour::Exhausted,
        _ => Behaviour::Crashed,
    }
}
