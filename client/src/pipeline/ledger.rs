//! Accounts for every file, and says what became of those that gave no cases.

use super::options::Purpose;
use crate::exit::Exit;
use crate::input::{Input, Unread};
use crate::message::Message;
use crate::wording::counted;
use puzzled_puzzles::internal::suggestion;
use std::collections::BTreeMap;

/// This many inputs of other puzzles get a message of their own.
const MOST_OF_OTHER_PUZZLES: usize = 3;

/// Each file is counted in one of these.
#[derive(Default)]
pub struct Ledger {
    pub read: usize,
    pub with_answers: usize,
    pub unreadable: usize,
    pub left_out: usize,
    pub skipped: usize,
    /// By the puzzle's name.
    other_puzzles: BTreeMap<&'static str, usize>,
}

impl Ledger {
    /// Unless all files were read or skipped, a line that says what the others are.
    pub fn line(&self) -> Option<String> {
        let kinds = ["with answers", "unreadable", "left out", "of another puzzle"];
        let counts = [self.with_answers, self.unreadable, self.left_out, self.of_other_puzzles()];
        let others = counts.into_iter().zip(kinds).filter(|&(count, _)| count > 0);
        let others: String = others.map(|(count, kind)| format!(", {count} {kind}")).collect();
        (!others.is_empty()).then(|| format!("{} read{others}\n", counted(self.read, "file")))
    }

    fn of_other_puzzles(&self) -> usize {
        self.other_puzzles.values().sum()
    }

    pub(super) fn enter(
        &mut self,
        input: &Input,
        why: Unread,
        purpose: Purpose,
    ) -> Option<Message> {
        let (count, message) = match why {
            Unread::Skipped => (&mut self.skipped, None),
            Unread::Error(error) => (&mut self.unreadable, Some(error)),
            // Verdicts must cover the whole set, but answers need not.
            Unread::LeftOut(cause) => {
                let error = input.error(format!("left out: {cause}"));
                let warning = Message::warning(&error.text).at(input.label(), None);
                (&mut self.left_out, Some(if purpose.is_grading() { error } else { warning }))
            }
            Unread::OtherPuzzle(other) => {
                let is_named = self.of_other_puzzles() < MOST_OF_OTHER_PUZZLES;
                let count = self.other_puzzles.entry(other.puzzle()).or_default();
                (count, is_named.then(|| input.error(suggestion(other))))
            }
        };
        *count += 1;
        message
    }

    /// The error that all the files add up to, if any.
    pub(super) fn conclusion(&self, purpose: Purpose) -> Option<Message> {
        let others = self.other_puzzles.iter().map(|(name, count)| format!("{count} {name}"));
        let text = match self.of_other_puzzles() {
            0 if self.read + self.unreadable > 0 || purpose == Purpose::Write => return None,
            0 => "no input was found".into(),
            count => format!(
                "left out {} of another puzzle or layout ({}); give `auto` as the puzzle to find \
                 each file's own",
                counted(count, "input"),
                others.collect::<Vec<_>>().join(", ")
            ),
        };
        Some(Message::error(Exit::Bad, text))
    }
}
