//! Adds up the verdicts of `check`. Those of an input stand only once it is known that its answers
//! are its own, so until then they are held back.

use super::check::{GOOD, NO_ANSWER, Tally, UNGRADED};
use super::duplicates::Duplicates;
use super::junit::Junit;
use super::printer::{Page, Printer};
use crate::exit::{Exit, Fatal, Outcome};
use crate::input::Input;
use crate::message::Message;
use crate::pipeline::{Event, Ledger};
use crate::wording::counted;
use std::collections::BTreeMap;

#[derive(Default)]
pub struct Verdicts {
    junit: Option<Junit>,
    is_json: bool,
    duplicates: Duplicates,
    totals: BTreeMap<&'static str, u64>,
    /// That of the current input.
    tally: Tally,
}

impl Verdicts {
    pub fn new(junit: Option<Junit>, is_json: bool) -> Self {
        Self { junit, is_json, ..Self::default() }
    }

    pub fn observe(&mut self, printer: &mut Printer, event: &mut Event<(Page, Tally)>) -> Outcome {
        match event {
            Event::Part((_, tally)) => return self.add(printer, std::mem::take(tally)),
            Event::End(input, objection) => return self.end(printer, input, objection.take()),
            Event::Message(message) => self.report(message),
            Event::Pause(_) => {}
        }
        Ok(())
    }

    /// Whether the input has no answers so far, which is one error and not one for each board.
    fn has_no_answers(&self) -> bool {
        let Tally { counts, unanswered, .. } = &self.tally;
        !self.is_json && unanswered.is_some() && counts.keys().all(|&name| name == UNGRADED)
    }

    fn add(&mut self, printer: &mut Printer, part: Tally) -> Outcome {
        for (name, count) in part.counts {
            *self.tally.counts.entry(name).or_default() += count;
        }
        if let Some((line, count)) = part.unanswered {
            self.tally.unanswered.get_or_insert((line, 0)).1 += count;
        }
        self.tally.has_fault |= part.has_fault;
        self.tally.test_cases.append(part.test_cases);
        if part.is_provisional || self.has_no_answers() {
            printer.hold();
        } else {
            printer.release(true)?;
        }
        self.duplicates.add(part.boards).into_iter().try_for_each(|warning| printer.say(warning))
    }

    fn end(&mut self, printer: &mut Printer, input: &Input, objection: Option<Message>) -> Outcome {
        printer.release(objection.is_none() && !self.has_no_answers())?;
        let tally = std::mem::take(&mut self.tally);
        for (name, count) in tally.counts {
            let name = if objection.is_some() { UNGRADED } else { name };
            *self.totals.entry(name).or_default() += count;
            if !GOOD.contains(&name) {
                printer.reporter.raise(Exit::Verdict);
            }
        }
        if let Some(objection) = objection {
            self.report(&objection);
            return printer.say(objection);
        } else if let Some(junit) = &mut self.junit {
            junit.cases.append(tally.test_cases);
        }
        let Some((line, count)) = tally.unanswered.filter(|_| !tally.has_fault) else {
            return Ok(());
        };
        let others = format!(" (nor for {})", counted(count - 1, "later board"));
        let error = input.error([NO_ANSWER, if count > 1 { &others } else { "" }].concat());
        printer.say(error.at(input.label(), Some(line)))
    }

    fn report(&mut self, message: &Message) {
        self.junit.iter_mut().for_each(|junit| junit.cases.add_message(message));
    }

    /// Prints the conclusions of a run that ended with `outcome`, and saves its report.
    pub fn finish(mut self, printer: &Printer, outcome: Outcome<Ledger>) -> Outcome {
        let reporter = &printer.reporter;
        let cause = match &outcome {
            Ok(_) => None,
            Err(Fatal::Error(_, cause)) => Some(&**cause),
            Err(Fatal::ClosedPipe) => Some("standard output was closed"),
            Err(Fatal::Quiet) => Some("it was interrupted"),
        };
        // The report of a run that was cut short must not look like a pass.
        if let Some(cause) = cause {
            self.report(&Message::error(Exit::Bad, format!("the run ended early: {cause}")));
        }
        self.junit.map_or(Ok(()), Junit::save).unwrap_or_else(|fatal| reporter.fail(fatal));
        let files = outcome?;
        self.duplicates.conclusion().into_iter().for_each(|warning| reporter.say(warning));
        let counts = self.totals.iter().map(|(name, count)| format!("{count} {name}"));
        let errors = if reporter.has_reached(Exit::Bad) { "; see the errors above" } else { "" };
        if !self.is_json && !self.totals.is_empty() {
            reporter.say(Message::note(counts.collect::<Vec<_>>().join(", ") + errors));
        }
        printer.sum_up(&files);
        Ok(())
    }
}
