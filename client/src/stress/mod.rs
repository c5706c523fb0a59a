//! The search for a small board on which a program fails.

mod report;
mod shrink;

use crate::exit::{Exit, Fatal, Outcome};
use crate::message::Message;
use crate::pipeline::Solved;
use crate::pipeline::{Backend, SolverHandle};
use crate::program::{Judged, Program, Runner, Trial, Verdict};
use crate::report::{Progress, Reporter};
use crate::sys::interrupt;
use crate::wording::counted;
use puzzled_puzzles::{Judge, Trials};
use report::{Report, Tally};
use shrink::Shrinker;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::time::Duration;

pub struct Options {
    pub judge: Judge,
    pub count: NonZeroUsize,
    pub seed: u64,
    pub dir: PathBuf,
    pub shrink_time: Duration,
    pub program: Program,
    pub jobs: Option<usize>,
    pub is_json: bool,
}

/// A run that was not accepted.
#[derive(Clone)]
struct Failing {
    trial: Trial,
    judged: Judged,
}

pub fn run(args: &Options, backend: &Backend, reporter: &Reporter) -> Outcome {
    let Options { judge, seed, .. } = *args;
    let runner = Runner::new(judge, &args.program, args.jobs)?;
    runner.notes().iter().for_each(|note| reporter.say(Message::note(note)));
    if let Some(error) = runner.compile_error() {
        reporter.raise(Exit::Verdict);
        return if args.is_json {
            crate::report::print_json(&error.record())
        } else {
            crate::report::print(format!("{}\n{}", error.headline(), error.compiler_message()))
        };
    }
    let (mut solver, mut tally) = (backend.handle(), Tally::default());
    let failing = search(
        &runner,
        &mut solver,
        Trials::new(judge, seed, args.count.get()),
        args.count.get(),
        &mut tally,
    )
    .inspect_err(|_| {
        if interrupt::is_pending() {
            reporter.say(Message::note(format!(
                "interrupted after {} with seed {seed}",
                counted(tally.boards, "board")
            )));
        }
    })?;
    let report = Report { args, seed, reporter, is_json: args.is_json, tally };
    let Some(failing) = failing else {
        report.pass()?;
        let is_short = report.tally.boards < args.count.get();
        return if is_short {
            Err(Fatal::bad(format!("fell short of the {} distinct boards asked for", args.count)))
        } else {
            Ok(())
        };
    };
    reporter.raise(Exit::Verdict);
    // From here on Ctrl-C only ends the shrinking, and the best board so far is still saved.
    let _deferral = interrupt::defer();
    let shrunk = Shrinker::new(&runner, &mut solver, seed, args.shrink_time, report.tally.slowest)
        .shrink(failing.clone(), reporter);
    report.failure(&failing, &shrunk)
}

fn search(
    runner: &Runner,
    solver: &mut SolverHandle,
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
            .map(|group| Trial::new(judge, solver.solve_all(judge, group)?))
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
