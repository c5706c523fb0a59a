//! Runs the program until it fails.

use super::climb::climb;
use super::session::{Attempt, Session};
use crate::exit::Outcome;
use crate::message::Message;
use crate::program::{Judged, Runner, Trial, in_parallel};
use crate::report::{Progress, Reporter};
use crate::wording::counted;
use itertools::Itertools;
use puzzled_puzzles::{Instance, Item, Judge, Reader, Trials};
use std::fs::{self, File};
use std::path::Path;

/// Tries each `.in` file of the folder that is a legal input for the judge.
pub fn try_saved(
    session: &mut Session,
    folder: &Path,
    reporter: &Reporter,
) -> Outcome<Option<Attempt>> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let paths = paths.filter(|path| path.extension() == Some("in".as_ref()) && path.is_file());
    let (judge, paths) = (session.judge, paths.sorted().collect_vec());
    let mut passed = 0;
    for (path, boards) in paths.iter().filter_map(|path| Some((path, legal_boards(judge, path)?))) {
        let run = session.run(boards, Runner::run)?;
        if !run.judged.is_accepted() {
            reporter.say(Message::note(format!("the program fails on {}", path.display())));
            return Ok(Some(run));
        }
        passed += 1;
    }
    let mut note =
        format!("the program passes {} saved in {}", counted(passed, "input"), folder.display());
    if passed < paths.len() {
        note += &format!("; {} more are not legal for this judge", paths.len() - passed);
    }
    if !paths.is_empty() {
        reporter.say(Message::note(note));
    }
    Ok(None)
}

fn legal_boards(judge: Judge, path: &Path) -> Option<Vec<Instance>> {
    let mut boards = Vec::new();
    for item in Reader::from_read(judge, File::open(path).ok()?) {
        match item {
            Item::Boards(batch) => boards.extend(batch.instances()),
            Item::Notice(_) => {}
            _ => return None,
        }
    }
    let is_legal = (1..=judge.most_cases().unwrap_or(1)).contains(&boards.len())
        && boards.iter().all(|board| judge.allows(board));
    is_legal.then_some(boards)
}

/// The first failure on boards of our own, which was seen in a fresh process.
pub fn try_boards(session: &mut Session, count: usize, jobs: usize) -> Outcome<Option<Attempt>> {
    let runner = session.runner;
    let mut boards = Trials::new(session.judge, session.effort.seed, count);
    let progress = Progress::start(Some(count as u64));
    // Where the judge has a case count, runs take ever more boards, to show state that leaks. Now
    // and then one takes as many as it may.
    let most = session.judge.most_cases().unwrap_or(1);
    let mut sizes =
        (0..).map(|run: usize| if run % 32 == 15 { most } else { most.min(1 + run / 8) });
    let mut passed = 0;
    loop {
        let groups = sizes.by_ref().take(jobs).map(|size| boards.by_ref().take(size).collect_vec());
        let groups = groups.filter(|group| !group.is_empty());
        let trials: Vec<_> = groups.map(|group| session.trial(group)).try_collect()?;
        if trials.is_empty() {
            break;
        }
        let mut runs = Vec::new();
        let keep = |_: &Trial, run: Outcome<Judged>| run.map(|run| runs.push(run));
        in_parallel(&trials, jobs, |trial| runner.run(trial), keep)?;
        for (judged, trial) in runs.into_iter().zip(trials) {
            let run = session.attempt(trial, judged)?;
            if !run.judged.is_accepted() {
                return Ok(Some(run));
            }
            passed += run.trial.boards.len();
            session.passes.push(run);
        }
        progress.show(passed as u64, || format!("{} passed", counted(passed, "board")));
    }
    drop(progress);
    try_costliest_afresh(session)?.map_or_else(|| climb(session), |failure| Ok(Some(failure)))
}

/// Only a fresh process has the time and memory that a judge would see. The worst for time is the
/// judge's most cases, each of the largest size.
fn try_costliest_afresh(session: &mut Session) -> Outcome<Option<Attempt>> {
    let judge = session.judge;
    let warm = || session.passes.iter().filter(|pass| pass.judged.is_warm);
    let slowest = warm().max_by_key(|pass| pass.judged.cpu_time);
    let costliest = slowest.into_iter().chain(warm().max_by_key(|pass| pass.judged.memory));
    let mut inputs = costliest.map(|pass| pass.trial.instances()).dedup().collect_vec();
    let boards = session.boards().map(|solved| &solved.board);
    let largest = boards.filter(|board| judge.size_of(board) == judge.largest_size());
    inputs.push(largest.cycle().take(judge.most_cases().unwrap_or(0)).cloned().collect());
    let inputs = inputs.into_iter().filter(|boards| !boards.is_empty());
    let mut runs = inputs.map(|boards| session.run(boards, Runner::run_fresh));
    runs.find(|run| !run.as_ref().is_ok_and(|run| run.judged.is_accepted())).transpose()
}
