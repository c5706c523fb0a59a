//! Runs the program until it fails.

use super::climb::climb;
use super::session::{Attempt, Session};
use crate::exit::Outcome;
use crate::message::Message;
use crate::report::{Progress, Reporter};
use crate::wording::counted;
use puzzled_puzzles::{Instance, Item, Judge, Reader, Trials};
use std::fs::{self, File};
use std::path::Path;

/// The first failure, which was seen in a fresh process.
pub fn search(
    session: &mut Session,
    saved: &Path,
    count: usize,
    reporter: &Reporter,
) -> Outcome<Option<Attempt>> {
    let mut found = try_saved(session, saved, reporter)?;
    if found.is_none() {
        found = try_boards(session, count)?;
    }
    if found.is_none() {
        found = try_costliest_afresh(session)?;
    }
    if found.is_none() { climb(session) } else { Ok(found) }
}

/// Tries each `.in` file of the folder that is a legal input for the judge.
fn try_saved(
    session: &mut Session,
    folder: &Path,
    reporter: &Reporter,
) -> Outcome<Option<Attempt>> {
    let paths = fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<_> =
        paths.filter(|path| path.extension() == Some("in".as_ref()) && path.is_file()).collect();
    paths.sort();
    let mut passed = 0;
    for path in &paths {
        let Some(boards) = legal_boards(session.judge, path) else { continue };
        let run = session.run_confirmed(boards)?;
        if run.has_failed() {
            reporter.say(Message::note(format!("the program fails on {}", path.display())));
            return Ok(Some(run));
        }
        passed += 1;
    }
    if !paths.is_empty() {
        let (files, folder, skipped) =
            (counted(passed, "input"), folder.display(), paths.len() - passed);
        let rest = if skipped > 0 {
            format!("; {skipped} more are not legal for this judge")
        } else {
            String::new()
        };
        reporter.say(Message::note(format!("the program passes {files} saved in {folder}{rest}")));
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

fn try_boards(session: &mut Session, count: usize) -> Outcome<Option<Attempt>> {
    let runner = session.runner;
    let mut boards = Trials::new(session.judge, session.effort.seed, count);
    let progress = Progress::start(Some(count as u64));
    // Where the judge has a case count, runs take ever more boards, to show state that leaks. Now and
    // then one takes as many as it may.
    let most = session.judge.most_cases().unwrap_or(1);
    let mut sizes =
        (0..).map(|run: usize| if run % 32 == 15 { most } else { most.min(1 + run / 8) });
    let mut passed = 0;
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
        for (judged, trial) in runner.run_together(&trials).zip(&trials) {
            let run = session.attempt(trial.clone(), judged?)?;
            if run.has_failed() {
                return Ok(Some(run));
            }
            passed += trial.boards.len();
            session.passes.push(run);
        }
        progress.show(passed as u64, || format!("{} passed", counted(passed, "board")));
    }
}

/// Only a fresh process has the time and memory that a judge would see. The worst for time is the
/// judge's most cases, each of the largest size.
fn try_costliest_afresh(session: &mut Session) -> Outcome<Option<Attempt>> {
    let judge = session.judge;
    let warm = || session.passes.iter().filter(|pass| pass.judged.is_warm);
    let costliest = [
        warm().max_by_key(|pass| pass.judged.cpu_time),
        warm().max_by_key(|pass| pass.judged.memory),
    ];
    let mut inputs: Vec<_> = costliest.into_iter().flatten().map(Attempt::boards).collect();
    inputs.dedup();
    let boards = session.boards().map(|solved| &solved.board);
    let largest = boards.filter(|board| judge.size_of(board) == judge.largest_size());
    inputs.push(largest.cycle().take(judge.most_cases().unwrap_or(0)).cloned().collect());
    let inputs = inputs.into_iter().filter(|boards| !boards.is_empty());
    inputs
        .map(|boards| session.run_fresh(boards))
        .find(|run| run.as_ref().map_or(true, Attempt::has_failed))
        .transpose()
}
