//! Which boards of a suite expose which known mistake.

use crate::exit::Outcome;
use puzzled_puzzles::{Instance, Judge};

/// The most boards that are listed for one mistake.
const MOST_LISTED: usize = 8;

pub struct Coverage {
    judge: Judge,
    /// Each known mistake, and the indices of the boards that expose it.
    mistakes: Vec<(String, Vec<u64>)>,
}

impl Coverage {
    pub fn new(judge: Judge) -> Self {
        let mistakes = judge.known_mistakes().into_iter().map(|name| (name, Vec::new())).collect();
        Self { judge, mistakes }
    }

    pub fn add(&mut self, index: u64, board: &Instance) -> Outcome {
        let exposed = self.judge.mistakes_exposed_by(board)?;
        for (_, boards) in self.mistakes.iter_mut().filter(|(name, _)| exposed.contains(name)) {
            boards.push(index);
        }
        Ok(())
    }

    /// A line for each mistake, with those that no board exposes last.
    pub fn lines(&self) -> Vec<String> {
        let mut mistakes: Vec<_> = self.mistakes.iter().collect();
        mistakes.sort_by_key(|(_, boards)| boards.is_empty());
        let line = |(name, boards): &(String, Vec<u64>)| {
            let listed: Vec<_> = boards.iter().take(MOST_LISTED).map(u64::to_string).collect();
            let (listed, more) = (listed.join(", "), boards.len() - listed.len());
            match boards.len() {
                0 => format!("{name}: exposed by no board"),
                1 => format!("{name}: exposed by board {listed}"),
                2..=MOST_LISTED => format!("{name}: exposed by boards {listed}"),
                _ => format!("{name}: exposed by boards {listed} and {more} more"),
            }
        };
        mistakes.into_iter().map(line).collect()
    }
}
