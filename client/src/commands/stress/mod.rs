//! `puzzle stress`.

mod report;
mod shrink;

use crate::backend::{Backend, Lane};
use crate::cli::{Common, Stress};
use crate::exit::{Exit, Fatal, Outcome};
use crate::input::cases::Solved;
use crate::interrupt;
use crate::output::{Message, Progress, counted};
use crate::program::{Judged, Runner, Trial, Verdict};
use puzzled_puzzles::Trials;
use report::{Report, Tally};
use shrink::Shrinker;

/// A run that was not accepted.
#[derive(Clone)]
struct Failing {
    trial: Trial,
    judged: Judged,
}

pub fn run(args: &Stress, common: &Common) -> Outcome {
    let (judge, seed) = (args.puzzle.judge, args.seed.unwrap_or_else(super::new_seed));
    let (runner, backend) =
        (Runner::new(judge, &args.program, common.jobs)?, Backend::new(common)?);
    let (mut lane, mut tally) = (backend.lane(), Tally::default());
    let failing = search(
        &runner,
        &mut lane,
        Trials::new(judge, seed, args.count.get()),
        args.count.get(),
        &mut tally,
    )
    .inspect_err(|_| {
        if interrupt::is_pending() {
            Message::note(format!(
                "interrupted after {} with seed {seed}",
                counted(tally.boards, "board")
            ))
            .print();
        }
    })?;
    let report = Report { args, seed, is_json: common.json, tally };
    let Some(failing) = failing else {
        report.pass()?;
        let is_short = report.tally.boards < args.count.get();
        return if is_short {
            Err(Fatal::bad(format!("fell short of the {} distinct boards asked for", args.count)))
        } else {
            Ok(())
        };
    };
    Exit::Verdict.raise();
    // From here on Ctrl-C only ends the shrinking, and the best board so far is still saved.
    let _deferral = interrupt::defer();
    let shrunk = Shrinker::new(&runner, &mut lane, seed, args.shrink_time, report.tally.slowest)
        .shrink(failing.clone());
    report.failure(&failing, &shrunk)
}

fn search(
    runner: &Runner,
    lane: &mut Lane,
    mut boards: Trials,
    count: usize,
    tally: &mut Tally,
) -> Outcome<Option<Failing>> {
    let (judge, progress) = (runner.judge, Progress::start(Some(count as u64)));
    // Where the judge has a case count, runs take ever more boards, to show state that leaks. Now and
    // then one takes as many as it may.
    let most = judge.most_cases().unwrap_or(1);
    let mut sizes =
        (0..).map(|run: usize| if run % 32 == 15 { most } else { most.min(1 + run / 8) });
    let mut largest = Vec::new();
    loop {
        let groups = sizes
            .by_ref()
            .take(runner.jobs)
            .map(|size| boards.by_ref().take(size).collect::<Vec<_>>())
            .filter(|group| !group.is_empty());
        let trials = groups
            .map(|group| Trial::new(judge, lane.solve_all(judge, group)?))
            .collect::<Outcome<Vec<_>>>()?;
        if trials.is_empty() {
            return try_fullest_input(runner, &largest, tally);
        }
        for (judged, trial) in runner.run_together(&trials).zip(&trials) {
            let judged = judged?;
            if judged.verdict != Verdict::Accepted {
                return Ok(Some(Failing { trial: trial.clone(), judged }));
            }
            tally.add(judge, trial, judged.time);
            let is_largest =
                |solved: &&Solved| judge.size_of(&solved.board) == judge.largest_size();
            largest
                .extend(trial.boards.iter().filter(is_largest).take(most - largest.len()).cloned());
        }
        progress.show(tally.boards as u64, || format!("{} passed", counted(tally.boards, "board")));
    }
}

/// Runs the judge's most cases, by repeating the `largest` boards. That is its worst for time.
fn try_fullest_input(
    runner: &Runner,
    largest: &[Solved],
    tally: &mut Tally,
) -> Outcome<Option<Failing>> {
    let Some(most) = runner.judge.most_cases().filter(|_| !largest.is_empty()) else {
        return Ok(None);
    };
    let trial = Trial::new(runner.judge, largest.iter().cycle().take(most).cloned().collect())?;
    let judged = runner.run(&trial, runner.program.time)?;
    if judged.verdict != Verdict::Accepted {
        return Ok(Some(Failing { trial, judged }));
    }
    tally.add_time(runner.judge, &trial, judged.time);
    Ok(None)
}
