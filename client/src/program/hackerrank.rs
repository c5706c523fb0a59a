//! HackerRank's two layouts of input, and which of them a program reads.

use super::trial::Trial;
use super::verdict::{Judged, Verdict};
use crate::exit::Outcome;
use crate::pipeline::Solved;
use puzzled_puzzles::{Instance, Judge, snakes};

pub fn is_its_judge(judge: Judge) -> bool {
    judge.name().starts_with("hackerrank")
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    Current,
    Older,
}

impl Layout {
    pub fn write(self, judge: Judge, trial: &Trial) -> Option<String> {
        let boards: Vec<_> = trial.boards.iter().map(|solved| solved.board.clone()).collect();
        match self {
            Self::Current => judge.input(&boards).ok(),
            Self::Older => judge.older_input(&boards),
        }
    }

    pub fn note(self) -> &'static str {
        match self {
            Self::Current => "the program reads only HackerRank's current layout, so it gets that",
            Self::Older => "the program reads only HackerRank's older layout, so it gets that",
        }
    }

    /// The layout that `failed` is not in, if the program does better in it.
    pub fn better_than_that_of(
        judge: Judge,
        failed: &Trial,
        run: impl Fn(&str, &Trial) -> Outcome<Judged>,
    ) -> Outcome<Option<Self>> {
        let probe = probe(judge)?;
        let merit = |layout: Self| -> Outcome<_> {
            let judged = run(&layout.write(judge, &probe).unwrap_or_default(), &probe)?;
            // A faulty search that has read the ladders still needs far fewer than 17 rolls.
            let words = judged.stdout.split_whitespace();
            let short_routes = words.filter(|word| matches!(word.parse(), Ok(1..=8u32))).count();
            Ok((judged.verdict == Verdict::Accepted, short_routes == probe.boards.len()))
        };
        let is_older = Self::Older.write(judge, failed).as_ref() == Some(&failed.input);
        let (given, other) =
            if is_older { (Self::Older, Self::Current) } else { (Self::Current, Self::Older) };
        let as_given = merit(given)?;
        Ok((!as_given.0 && merit(other)? > as_given).then_some(other))
    }
}

/// Boards that most faulty searches get right, but not one that misreads its input. Each has one
/// best route of sixes and one of small rolls.
fn probe(judge: Judge) -> Outcome<Trial> {
    let cases: [(&[(u32, u32)], u32); 2] =
        [(&[(2, 98), (7, 94), (50, 3)], 2), (&[(2, 40), (42, 97), (7, 52), (58, 94), (30, 10)], 3)];
    let solved = cases.map(|(jumps, steps)| -> Outcome<_> {
        let board = Instance::from(snakes::Board::new(100, jumps.iter().copied())?);
        Ok(Solved { board, steps: Some(steps), route: None })
    });
    Trial::new(judge, solved.into_iter().collect::<Outcome<_>>()?)
}
