//! Accounts for every file, in order, and says what became of those that gave no cases.

use super::options::Purpose;
use super::part::{Objection, Receipt};
use crate::exit::{Exit, Outcome};
use crate::input::{Input, Inputs, Unread};
use crate::message::Message;
use crate::wording::counted;
use puzzled_puzzles::Judge;
use puzzled_puzzles::internal::suggestion;
use std::sync::Arc;

/// This many inputs of other puzzles get a message of their own, and this many other files.
const MOST_OF_OTHER_PUZZLES: u64 = 3;
const MOST_LEFT_OUT: u64 = 20;

/// What a command is given to write, in input order.
pub enum Event<'a, T> {
    /// Its own rendering of a part.
    Part(T),
    /// An error, a warning or a note about a file as a whole.
    Message(Message),
    /// An input has no more parts.
    End(&'a Input, Option<Objection>),
    /// The next event may take a while. So many bytes of the inputs are done.
    Pause(u64),
}

/// Each file is in one of these.
#[derive(Default)]
pub struct FileCounts {
    pub read: u64,
    pub with_answers: u64,
    pub unreadable: u64,
    pub left_out: u64,
    pub of_other_puzzles: u64,
    pub skipped: u64,
}

pub(super) struct Ledger<'a, T> {
    write: &'a mut dyn FnMut(Event<T>) -> Outcome,
    purpose: Purpose,
    counts: FileCounts,
    /// Each other puzzle's name, and its number of inputs.
    other_puzzles: Vec<(&'static str, u64)>,
    /// Those that have had their note.
    judges_from_paths: Vec<Judge>,
    /// That to the current input.
    objection: Option<Objection>,
    finished_bytes: u64,
}

impl<'a, T> Ledger<'a, T> {
    pub(super) fn open(
        inputs: &mut Inputs,
        purpose: Purpose,
        write: &'a mut dyn FnMut(Event<T>) -> Outcome,
    ) -> Outcome<Self> {
        let counts = FileCounts {
            with_answers: inputs.answer_files,
            unreadable: inputs.errors.len() as u64,
            skipped: inputs.ignored,
            ..FileCounts::default()
        };
        inputs.errors.drain(..).try_for_each(|error| write(Event::Message(error)))?;
        let (other_puzzles, judges_from_paths) = Default::default();
        Ok(Self {
            write,
            purpose,
            counts,
            other_puzzles,
            judges_from_paths,
            objection: None,
            finished_bytes: 0,
        })
    }

    /// Writes the parts of one task.
    pub(super) fn enter(&mut self, parts: Vec<(Arc<Input>, Receipt, T)>) -> Outcome {
        let mut position = 0;
        for (input, receipt, rendering) in parts {
            if let Some(judge) =
                receipt.judge_from_path.filter(|own| !self.judges_from_paths.contains(own))
            {
                self.judges_from_paths.push(judge);
                let note = format!("the path names judge {judge}, which is not the default");
                (self.write)(Event::Message(Message::note(note).at(input.label(), None)))?;
            }
            (self.write)(Event::Part(rendering))?;
            self.objection = self.objection.take().or(receipt.objection);
            position = receipt.position;
            let Some(end) = receipt.end else { continue };
            self.finished_bytes += input.size().unwrap_or(position);
            position = 0;
            self.counts.read += u64::from(end.is_ok());
            match end.map_err(|why| self.account_for(&input, why)) {
                Ok(()) => (self.write)(Event::End(&input, self.objection.take()))?,
                Err(Some(message)) => (self.write)(Event::Message(message))?,
                Err(None) => {}
            }
        }
        (self.write)(Event::Pause(self.finished_bytes + position))
    }

    fn account_for(&mut self, input: &Input, why: Unread) -> Option<Message> {
        let counts = &mut self.counts;
        match why {
            Unread::Skipped => {
                counts.skipped += 1;
                None
            }
            Unread::Error(error) => {
                counts.unreadable += 1;
                Some(error)
            }
            Unread::LeftOut(cause) => {
                counts.left_out += 1;
                let message = self.left_out(format!("left out: {cause}")).at(input.label(), None);
                (self.counts.left_out <= MOST_LEFT_OUT).then_some(message)
            }
            Unread::OtherPuzzle(other) => {
                counts.of_other_puzzles += 1;
                match self.other_puzzles.iter_mut().find(|(name, _)| *name == other.puzzle()) {
                    Some((_, count)) => *count += 1,
                    None => self.other_puzzles.push((other.puzzle(), 1)),
                }
                (counts.of_other_puzzles <= MOST_OF_OTHER_PUZZLES)
                    .then(|| input.error(suggestion(other)))
            }
        }
    }

    /// Verdicts must cover the whole set, but answers need not.
    fn left_out(&self, text: String) -> Message {
        if self.purpose.is_grading() {
            Message::error(Exit::Bad, text)
        } else {
            Message::warning(text)
        }
    }

    pub(super) fn close(self) -> Outcome<FileCounts> {
        let FileCounts { read, unreadable, left_out, of_other_puzzles, skipped, .. } = self.counts;
        let mut messages = Vec::new();
        if left_out > MOST_LEFT_OUT {
            messages.push(
                self.left_out(format!(
                    "left out {}",
                    counted(left_out - MOST_LEFT_OUT, "more file")
                )),
            );
        }
        if of_other_puzzles > 0 {
            let each: Vec<_> =
                self.other_puzzles.iter().map(|(name, count)| format!("{count} {name}")).collect();
            let text = format!(
                "left out {} of another puzzle or layout ({}); give `auto` as the puzzle to find \
                 each file's own",
                counted(of_other_puzzles, "input"),
                each.join(", ")
            );
            messages.push(Message::error(Exit::Bad, text));
        }
        if read + unreadable + of_other_puzzles == 0 && self.purpose != Purpose::Write {
            let text =
                format!("no input was found, only {}", counted(left_out + skipped, "other file"));
            messages.push(Message::error(Exit::Bad, text));
        }
        messages.into_iter().try_for_each(|message| (self.write)(Event::Message(message)))?;
        Ok(self.counts)
    }
}
