//! Runs the program until it fails.

use super::climb;
use super::session::{Failing, Session, is_exhausted};
use crate::exit::Outcome;
use crate::message::Message;
use crate::program::{Judged, Trial, Verdict};
use crate::report::Progress;
use crate::wording::counted;
use puzzled_puzzles::Trials;

/// The first failure, which was seen in a fresh process.
pub fn search(session: &mut Session) -> Outcome<Option<Failing>> {
    for stage in [try_boards, try_costliest_afresh, try_fullest_input, climb::climb] {
        if let Some(failing) = stage(session)? {
            return Ok(Some(failing));
        }
    }
    Ok(None)
}

fn try_boards(session: &mut Session) -> Outcome<Option<Failing>> {
    let (options, runner) = (session.options, session.runner);
    let mut boards = Trials::new(options.judge, options.seed, options.count.get());
    let progress = Progress::start(Some(options.count.get() as u64));
    // Where the judge has a case count, runs take ever more boards, to show state that leaks. Now and
    // then one takes as many as it may.
    let most = options.judge.most_cases().unwrap_or(1);
    let mut sizes =
        (0..).map(|run: usize| if run % 32 == 15 { most } else { most.min(1 + run / 8) });
    loop {
        let groups = sizes
            .by_ref()
            .take(runner.jobs)
            .map(|size| boards.by_ref().take(size).collect::<Vec<_>>())
            .filter(|group| !group.is_empty());
        let trials = groups.map(|group| session.trial(group)).collect::<Outcome<Vec<_>>>()?;
        if trials.is_empty() {
            return Ok(None);
        }
        let mut has_switched = false;
        for (judged, trial) in runner.run_together(&trials).zip(&trials) {
            let mut judged = judged?;
            if judged.verdict != Verdict::Accepted {
                has_switched =
                    has_switched || progress.aside(|| switch_layout(session, trial, &judged))?;
                // The whole group ran in the layout that the program cannot read.
                if has_switched {
                    judged = runner.run(trial, session.time_limit())?;
                }
            }
            if judged.verdict != Verdict::Accepted {
                return Ok(Some(Failing { trial: trial.clone(), judged }));
            }
            session.tally.add(options.judge, trial, &judged);
        }
        let passed = session.tally.boards;
        progress.show(passed as u64, || format!("{} passed", counted(passed, "board")));
    }
}

/// Whether the program turns out to read only the other HackerRank layout.
fn switch_layout(session: &mut Session, trial: &Trial, judged: &Judged) -> Outcome<bool> {
    // A probe could hang too, and a late timeout is not from misreading the input.
    let is_plausible = session.tally.passes.is_empty() || !is_exhausted(judged.verdict);
    let note = if is_plausible { session.runner.switch_layout(trial)? } else { None };
    if let Some(note) = note {
        session.reporter.say(Message::note(note));
        session.layout_note = Some(note);
    }
    Ok(note.is_some())
}

/// Only a fresh process has the time and memory that a judge would see.
fn try_costliest_afresh(session: &mut Session) -> Outcome<Option<Failing>> {
    let warm = || session.tally.passes.iter().filter(|pass| pass.is_warm);
    let costliest =
        [warm().max_by_key(|pass| pass.cpu_time), warm().max_by_key(|pass| pass.memory)];
    let mut inputs: Vec<_> =
        costliest.into_iter().flatten().map(|pass| pass.boards.clone()).collect();
    inputs.dedup();
    for boards in inputs {
        let trial = session.trial(boards)?;
        if let Some(failing) = session.fails_afresh(trial)? {
            return Ok(Some(failing));
        }
    }
    Ok(None)
}

/// Runs the judge's most cases, by repeating the largest boards. That is its worst for time.
fn try_fullest_input(session: &mut Session) -> Outcome<Option<Failing>> {
    let judge = session.options.judge;
    let Some(most) = judge.most_cases() else { return Ok(None) };
    let passed = session.tally.passes.iter().flat_map(|pass| &pass.boards);
    let largest = passed.filter(|board| judge.size_of(board) == judge.largest_size());
    let boards: Vec<_> = largest.cycle().take(most).cloned().collect();
    if boards.is_empty() {
        return Ok(None);
    }
    let trial = session.trial(boards)?;
    session.fails_afresh(trial)
}
