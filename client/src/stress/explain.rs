//! Runs the program on the boards that a diagnosis asks for.

use super::session::{Attempt, Explanation, Session};
use super::shrink::{Shrunk, Status};
use crate::program::{Exhausted, Judged, Verdict};
use crate::report::Progress;
use crate::wording::counted;
use puzzled_puzzles::{Behaviour, Diagnoser, Diagnosis, DiagnosisKind, Instance, Judge, Trials};
use std::time::Instant;

const OUT_OF_TIME: &str = "--diagnose-time ran out; with more, there may be more to say.";
const INTERRUPTED: &str = "The runs that would test one were interrupted.";

/// The diagnosis, or why there is none.
pub fn explain(session: &mut Session, shrunk: &Shrunk) -> Result<Explanation, &'static str> {
    let Shrunk { original, failing, status, .. } = shrunk;
    match status {
        Status::Flaky => return Err("The program does not do the same on each run."),
        Status::Unfinished(_) | Status::BoardIsNoCause => return Err(INTERRUPTED),
        _ if failing.judged.verdict == Verdict::OutputLimit => {
            return Err("The program prints without end.");
        }
        Status::Confirmed | Status::LargeTimeout => {}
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
        if failing.is_exhausted() {
            let message = "No case takes too much time or memory alone, but together they do.";
            return Ok(unnamed(DiagnosisKind::Cost, message.into()));
        }
        let boards = failing.boards();
        let mut alone = boards.iter().map(|board| (board, run(board)));
        match alone.find(|(_, behaviour)| *behaviour != Ok(Behaviour::Right)) {
            Some((board, behaviour)) => diagnoser.record(board, behaviour?),
            None => return Ok(unnamed(DiagnosisKind::Pattern, only_together(session))),
        }
    }
    let diagnosis = diagnoser.diagnose(|board| run(board).ok());
    let nothing =
        "No known mistake fits, and the failures are too few or share nothing that we test for.";
    let mut explanation =
        in_terms_of(session, failing, diagnosis.ok_or(stopped.unwrap_or(nothing))?);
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
        match session
            .run_fresh(small)
            .is_ok_and(|small| 4 * judged.memory > 5 * small.judged.memory)
        {
            true => {
                message += " Its memory grows too, as when a state is marked on leaving the queue and not on entering it."
            }
            false => name = None,
        }
    } else if kind == DiagnosisKind::Cost && name.is_none() {
        let lack = match judged.verdict {
            Verdict::TimeLimit => "runs out of time",
            _ if judged.exhausted() == Some(Exhausted::Stack) => {
                "recurses too deeply: it passes the recursion limit, or fills its stack"
            }
            _ => "runs out of memory",
        };
        message = format!("The program {lack}. {message}");
    }
    Explanation { kind: kind.name(), name, message }
}

/// Describes a program that passes each case alone, from two with different answers in both orders.
fn only_together(session: &mut Session) -> String {
    let mut boards = session.boards();
    let pair = boards.next().and_then(|one| {
        let answer = one.output(session.judge);
        Some([one.clone(), boards.find(|other| other.output(session.judge) != answer)?.clone()])
    });
    drop(boards);
    let mut prints_only = |at: usize| {
        pair.iter()
            .flat_map(|[one, other]| [[one, other], [other, one]])
            .filter(|cases| {
                let boards = cases.map(|solved| solved.board.clone()).into();
                let run = session.run_warm(boards, session.runner.program.time);
                run.is_ok_and(|run| {
                    run.judged.stdout.trim() == cases[at].output(session.judge).trim()
                })
            })
            .count()
            == 2
    };
    let how = match [(0, "first"), (1, "last")].into_iter().find(|&(at, _)| prints_only(at)) {
        Some((_, which)) => format!("It prints one answer, the {which} case's, for several cases."),
        None => "Look for something that it keeps from one case to the next, or for input that it leaves unread.".into(),
    };
    format!(
        "The program passes each of these cases alone, and fails when they share an input. {how}"
    )
}

fn behaviour(judge: Judge, judged: &Judged) -> Behaviour {
    match judged.verdict {
        Verdict::Accepted => Behaviour::Right,
        Verdict::WrongAnswer => {
            let output = judged.stdout.trim_start_matches('\u{FEFF}').trim_end();
            let first_line = output.lines().next().unwrap_or("").trim_end();
            Behaviour::Printed(if judge.prints_route() { first_line } else { output }.into())
        }
        Verdict::TimeLimit | Verdict::MemoryLimit => Behaviour::Exhausted,
        _ if judged.exhausted().is_some() => Behaviour::Exhausted,
        Verdict::RuntimeError | Verdict::OutputLimit | Verdict::CompileError => Behaviour::Crashed,
    }
}
