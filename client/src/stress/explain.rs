//! Runs the program on the boards that a diagnosis asks for.

use super::session::{Explanation, Failing, Session, is_exhausted};
use super::shrink::{Shrunk, Status};
use crate::program::{Judged, Verdict};
use crate::report::Progress;
use crate::wording::counted;
use puzzled_puzzles::{Behaviour, Diagnoser, DiagnosisKind, Instance};
use std::time::Instant;

/// What runtimes print when a program has used up its stack or its heap.
const OUT_OF_MEMORY_MESSAGES: [&str; 8] = [
    "RecursionError",
    "MemoryError",
    "StackOverflowError",
    "Maximum call stack size",
    "heap out of memory",
    "stack overflow",
    "std::bad_alloc",
    "memory allocation of",
];
/// A crash after this much memory is taken for a full stack.
const FULL_STACK: usize = 400 << 20;

pub fn explain(session: &mut Session, original: &Failing, shrunk: &Shrunk) -> Option<Explanation> {
    let Shrunk { failing, status } = shrunk;
    if matches!(status, Status::Flaky | Status::Unfinished)
        || failing.judged.verdict == Verdict::OutputLimit
    {
        return None;
    }
    let mut diagnoser = Diagnoser::new(session.options.judge, session.options.seed);
    for board in session.tally.passes.iter().flat_map(|pass| &pass.boards) {
        diagnoser.record(board, Behaviour::Right);
    }
    let is_changed = original.trial.input != failing.trial.input;
    for run in is_changed.then_some(original).into_iter().chain([failing]) {
        if let [only] = &run.trial.boards[..] {
            diagnoser.record(&only.board, behaviour(session, &run.judged));
        }
    }
    let is_costly = behaviour(session, &failing.judged) == Behaviour::Exhausted;
    let limit = if is_costly { session.short_time_limit() } else { session.time_limit() };
    let deadline = Instant::now() + session.options.diagnose_time;
    let progress = Progress::start(None);
    let mut runs = 0;
    let mut run = |board: &Instance| {
        if Instant::now() >= deadline {
            return None;
        }
        runs += 1;
        progress.show(0, || format!("diagnosing: {}", counted(runs, "board")));
        let trial = session.trial(vec![board.clone()]).ok()?;
        let judged = session.runner.run_warm(&trial, limit).ok()?;
        Some(behaviour(session, &judged))
    };
    if failing.trial.boards.len() > 1 {
        // Narrowing has already tried each of these alone.
        if is_exhausted(failing.judged.verdict) {
            return Some(only_together(failing));
        }
        let mut boards = failing.boards().into_iter();
        let failing_alone = loop {
            let Some(board) = boards.next() else { return Some(only_together(failing)) };
            match run(&board)? {
                Behaviour::Right => {}
                behaviour => break (board, behaviour),
            }
        };
        diagnoser.record(&failing_alone.0, failing_alone.1);
    }
    diagnoser.diagnose(run).map(Into::into)
}

fn only_together(failing: &Failing) -> Explanation {
    let (kind, message) = if is_exhausted(failing.judged.verdict) {
        (DiagnosisKind::Cost, "No case takes too much time or memory alone, but together they do.")
    } else {
        (
            DiagnosisKind::Pattern,
            "The program passes each of these cases alone. It fails only when they share an input, so it keeps something from one case to the next, or does not read each case to its end.",
        )
    };
    Explanation { kind: kind.name(), name: None, message: message.into() }
}

fn behaviour(session: &Session, judged: &Judged) -> Behaviour {
    let is_out_of_memory = || {
        judged.memory >= FULL_STACK && !judged.is_warm
            || OUT_OF_MEMORY_MESSAGES.iter().any(|words| judged.stderr.contains(words))
    };
    match judged.verdict {
        Verdict::Accepted => Behaviour::Right,
        Verdict::WrongAnswer => {
            let output = judged.stdout.trim_start_matches('\u{FEFF}').trim_end();
            let first_line = output.lines().next().unwrap_or("").trim_end();
            Behaviour::Printed(
                if session.options.judge.prints_route() { first_line } else { output }.into(),
            )
        }
        Verdict::TimeLimit | Verdict::MemoryLimit => Behaviour::Exhausted,
        Verdict::RuntimeError if is_out_of_memory() => Behaviour::Exhausted,
        Verdict::RuntimeError | Verdict::OutputLimit | Verdict::CompileError => Behaviour::Crashed,
    }
}
