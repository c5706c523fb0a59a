//! Prints the verdicts of `check` in order, and adds them up. Those of an input stand only once it
//! is known that its answers are its own, so until then they are held back.

use super::check::{Checked, NO_ANSWER, UNGRADED};
use super::duplicates::Duplicates;
use super::junit::Junit;
use super::printer::Printer;
use crate::exit::{Exit, Fatal, Outcome};
use crate::input::Input;
use crate::message::Message;
use crate::pipeline::{Event, FileCounts, Objection};
use crate::wording::counted;
use puzzled_puzzles::Verdict;
use std::collections::BTreeMap;

pub struct Verdicts {
    printer: Printer,
    junit: Option<Junit>,
    is_json: bool,
    duplicates: Duplicates,
    totals: BTreeMap<&'static str, u64>,
    /// Of the current input: each verdict's count, and the cases with no stored answer.
    counts: BTreeMap<&'static str, u64>,
    unanswered: Option<(u64, u64)>,
    has_fault: bool,
}

impl Verdicts {
    pub fn new(printer: Printer, junit: Option<Junit>, is_json: bool) -> Self {
        let (duplicates, totals, counts) = Default::default();
        Self {
            printer,
            junit,
            is_json,
            duplicates,
            totals,
            counts,
            unanswered: None,
            has_fault: false,
        }
    }

    pub fn write(&mut self, event: Event<Checked>) -> Outcome {
        match event {
            Event::Part(checked) => self.add(checked),
            Event::Message(message) => self.say(message),
            Event::End(input, objection) => self.end(input, objection),
            Event::Pause(bytes) => self.printer.pause(bytes),
        }
    }

    /// Whether the input has no answers so far, which is one error and not one for each board.
    fn has_no_answers(&self) -> bool {
        !self.is_json
            && self.unanswered.is_some()
            && self.counts.keys().all(|&name| name == UNGRADED)
    }

    fn add(&mut self, checked: Checked) -> Outcome {
        for (name, count) in checked.counts {
            *self.counts.entry(name).or_default() += count;
        }
        if let Some((line, count)) = checked.unanswered {
            self.unanswered.get_or_insert((line, 0)).1 += count;
        }
        self.has_fault |= checked.has_fault;
        if checked.is_provisional || self.has_no_answers() {
            self.printer.hold();
        } else {
            self.printer.release(true)?;
        }
        self.printer.page(checked.page)?;
        self.junit.iter_mut().for_each(|junit| junit.append(&checked.test_cases));
        let (label, boards) = checked.boards;
        self.duplicates
            .add(&label, &boards)
            .into_iter()
            .try_for_each(|warning| self.printer.say(warning))
    }

    fn end(&mut self, input: &Input, objection: Option<Objection>) -> Outcome {
        self.printer.release(objection.is_none() && !self.has_no_answers())?;
        for (name, count) in std::mem::take(&mut self.counts) {
            let name = if objection.is_some() { UNGRADED } else { name };
            *self.totals.entry(name).or_default() += count;
            if name != Verdict::Optimal.name() && name != "valid" {
                self.printer.reporter.raise(Exit::Verdict);
            }
        }
        let has_fault = std::mem::take(&mut self.has_fault);
        let unanswered = self.unanswered.take().filter(|_| !has_fault);
        if let Some(objection) = objection {
            self.junit.iter_mut().for_each(Junit::roll_back);
            return self.say(objection.into_message());
        }
        self.junit.iter_mut().for_each(Junit::commit);
        let Some((line, count)) = unanswered else { return Ok(()) };
        let others = format!(" (nor for {})", counted(count - 1, "later board"));
        let error = input.error([NO_ANSWER, if count > 1 { &others } else { "" }].concat());
        self.printer.say(error.at(input.label(), Some(line)))
    }

    fn say(&mut self, message: Message) -> Outcome {
        if let Some(junit) = &mut self.junit {
            junit.add_message(&message);
            junit.commit();
        }
        self.printer.say(message)
    }

    /// Prints the conclusions of a run that ended with `outcome`, and saves its report.
    pub fn finish(mut self, outcome: Outcome<FileCounts>) -> Outcome {
        let reporter = self.printer.reporter.clone();
        let outcome = outcome.and_then(|files| self.conclude().map(|()| files));
        let outcome = self.printer.finish(outcome);
        if let Some(mut junit) = self.junit {
            // The report of a run that was cut short must not look like a pass.
            if let Err(fatal) = &outcome {
                let cause = match fatal {
                    Fatal::Error(_, cause) => cause,
                    Fatal::ClosedPipe => "standard output was closed",
                    Fatal::Quiet => "it was interrupted",
                };
                junit.roll_back();
                junit.add_message(&Message::error(
                    Exit::Bad,
                    format!("the run ended early: {cause}"),
                ));
            }
            junit.save().unwrap_or_else(|fatal| reporter.fail(fatal));
        }
        outcome
    }

    fn conclude(&mut self) -> Outcome {
        self.duplicates.conclusion().map_or(Ok(()), |warning| self.printer.say(warning))?;
        if self.is_json || self.totals.is_empty() {
            return Ok(());
        }
        let counts: Vec<_> =
            self.totals.iter().map(|(name, count)| format!("{count} {name}")).collect();
        let errors = if self.printer.reporter.has_reached(Exit::Bad) {
            "; see the errors above"
        } else {
            ""
        };
        self.printer.say(Message::note(counts.join(", ") + errors))
    }
}
