//! HackerRank's two layouts of input, and which of them a program reads.

use super::trial::Trial;
use super::verdict::Judged;
use crate::exit::Outcome;
use crate::pipeline::Solved;
use puzzled_puzzles::{Judge, snakes};

pub fn is_its_judge(judge: Judge) -> bool {
    judge.name().starts_with("hackerrank")
}

/// A trial's input in the older layout, or in the current one.
pub fn write(judge: Judge, trial: &Trial, is_older: bool) -> Option<String> {
    let boards = trial.instances();
    if is_older { judge.older_input(&boards) } else { judge.input(&boards).ok() }
}

/// If the program does better in the layout that `failed` is not in, whether that is the older.
pub fn better_layout(
    judge: Judge,
    failed: &Trial,
    run: impl Fn(&str, &Trial) -> Outcome<Judged>,
) -> Outcome<Option<bool>> {
    let probe = probe(judge)?;
    let merit = |is_older| -> Outcome<_> {
        let judged = run(&write(judge, &probe, is_older).unwrap_or_default(), &probe)?;
        // A faulty search that has read the ladders still needs far fewer than 17 rolls.
        let words = judged.stdout.split_whitespace();
        let short_routes = words.filter(|word| matches!(word.parse(), Ok(1..=8u32))).count();
        Ok((judged.is_accepted(), short_routes == probe.boards.len()))
    };
    let is_older = write(judge, failed, true).as_ref() == Some(&failed.input);
    let as_given = merit(is_older)?;
    Ok((!as_given.0 && merit(!is_older)? > as_given).then_some(!is_older))
}

/// Boards that most faulty searches get right, but not one that misreads its input. Each has one
/// best route of sixes and one of small rolls.
fn probe(judge: Judge) -> Outcome<Trial> {
    let solved = |jumps: &[(u32, u32)], steps| {
        let board = snakes::Board::new(100, jumps.iter().copied());
        board.map(|board| Solved { board: board.into(), steps: Some(steps), route: None })
    };
    let first = solved(&[(2, 98), (7, 94), (50, 3)], 2)?;
    Trial::new(judge, vec![first, solved(&[(2, 40), (42, 97), (7, 52), (58, 94), (30, 10)], 3)?])
}
