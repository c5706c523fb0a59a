//! Keeps it short when the puzzle was named wrongly for many inputs.

use crate::exit::Exit;
use crate::input::Input;
use crate::message::Message;
use crate::wording::counted;
use puzzled_puzzles::Judge;

/// This many inputs get a message of their own.
const MOST_NAMED: u64 = 3;

/// Counts the inputs of other puzzles than the one named.
#[derive(Default)]
pub struct WrongPuzzles {
    /// Each puzzle's name, and its number of inputs.
    counts: Vec<(&'static str, u64)>,
}

/// The name that a user would type for this judge.
fn short_name(judge: Judge) -> &'static str {
    if judge.puzzle().parse() == Ok(judge) { judge.puzzle() } else { judge.name() }
}

impl WrongPuzzles {
    /// The error of one such input.
    pub fn error(input: &Input, found: Judge) -> Message {
        input.error(format!(
            "the input reads as `{}`: is that the puzzle you meant?",
            short_name(found)
        ))
    }

    fn total(&self) -> u64 {
        self.counts.iter().map(|(_, count)| count).sum()
    }

    /// Counts an input, and returns its error if it is one of the first few.
    pub fn add(&mut self, input: &Input, found: Judge) -> Option<Message> {
        match self.counts.iter_mut().find(|(name, _)| *name == found.puzzle()) {
            Some((_, count)) => *count += 1,
            None => self.counts.push((found.puzzle(), 1)),
        }
        (self.total() <= MOST_NAMED).then(|| Self::error(input, found))
    }

    /// The error for all of them, if there were any.
    pub fn conclusion(&self) -> Option<Message> {
        let counts: Vec<_> =
            self.counts.iter().map(|(name, count)| format!("{count} {name}")).collect();
        let text = format!(
            "left out {} of another puzzle or layout ({}); give `auto` as the puzzle to find each file's own",
            counted(self.total(), "input"),
            counts.join(", ")
        );
        (!counts.is_empty()).then(|| Message::error(Exit::Bad, text))
    }
}
