//! Prints the pages of `solve` and `check` in order, and what follows the last.

use super::answer_file::AnswerSaver;
use super::duplicates::Duplicates;
use super::junit::Junit;
use super::page::{Event, Page, Renderer};
use super::progress::Progress;
use super::reporter::Reporter;
use super::summary::Summary;
use crate::exit::{Exit, Fatal, Outcome};
use crate::input::{Input, Inputs};
use crate::message::Message;
use crate::pipeline::{Pipeline, Timing, Writer, WrongPuzzles};
use crate::sys::interrupt;
use crate::wording::counted;
use std::collections::BTreeMap;
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

/// A run that is over sooner than this gets no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(100);

pub struct PageWriter {
    pub summary: Option<Summary>,
    pub answer_saver: Option<AnswerSaver>,
    pub junit: Option<Junit>,
    reporter: Reporter,
    start: Instant,
    printed: usize,
    verdicts: BTreeMap<&'static str, u64>,
    wrong_puzzles: WrongPuzzles,
    duplicates: Duplicates,
    /// Whether standard output is closed, and the run goes on for the sake of its files.
    is_muted: bool,
    /// The bytes read so far, if a progress bar is possible, and their total if that is known.
    bytes_read: Option<Arc<AtomicU64>>,
    total_bytes: Option<u64>,
    progress: Progress,
}

impl PageWriter {
    /// `start` is when the command began.
    pub fn new(reporter: &Reporter, inputs: &Inputs, start: Instant) -> Self {
        let is_typed = |input: &Input| input.path().is_none() && io::stdin().is_terminal();
        let has_progress = Progress::is_possible() && !inputs.list.iter().any(is_typed);
        Self {
            summary: None,
            answer_saver: None,
            junit: None,
            reporter: reporter.clone(),
            start,
            printed: 0,
            verdicts: BTreeMap::new(),
            wrong_puzzles: WrongPuzzles::default(),
            duplicates: Duplicates::default(),
            is_muted: false,
            bytes_read: has_progress.then(Arc::default),
            total_bytes: inputs.list.iter().map(Input::size).sum(),
            progress: Progress::default(),
        }
    }

    /// Runs `inputs` through the pipeline, and prints what `renderer` makes of them.
    pub fn run(
        mut self,
        mut pipeline: Pipeline,
        mut inputs: Inputs,
        renderer: impl Renderer,
    ) -> Outcome {
        for error in inputs.errors.drain(..) {
            self.say_and_record(error);
        }
        pipeline.progress = self.bytes_read.clone();
        pipeline.timing = std::env::var_os("PUZZLE_TIMINGS").map(|_| Arc::new(Timing::default()));
        let (start, setup) = (self.start, self.start.elapsed());
        let is_counted = self.summary.is_some();
        let render = move |chunks| Page::render(&renderer, chunks, is_counted);
        let (writer, outcome) = pipeline.run(inputs, render, self);
        let outcome = writer.finish(outcome);
        if let Some(timing) = &pipeline.timing {
            let seconds = start.elapsed().as_secs_f64();
            let serial = (setup + timing.serial_time()).as_secs_f64();
            super::print_aside(&format!("{{\"seconds\":{seconds},\"serial_seconds\":{serial}}}\n"));
        }
        outcome
    }

    /// Says how far the run got, if it ends because the daemon is gone.
    pub fn with_progress(&self, fatal: Fatal) -> Fatal {
        match fatal {
            Fatal::Error(Exit::Unavailable, cause) => Fatal::Error(
                Exit::Unavailable,
                format!("{cause}; stopped after {}", counted(self.printed, "result")),
            ),
            other => other,
        }
    }

    /// Prints the conclusions of a run that ended with `outcome`, and saves its report.
    pub fn finish(mut self, outcome: Outcome) -> Outcome {
        self.progress = Progress::default();
        let outcome = outcome.map_err(|fatal| self.with_progress(fatal));
        if outcome.is_ok() {
            self.conclude();
        }
        if let Some(mut junit) = self.junit {
            // The report of a run that was cut short must not look like a pass.
            if let Err(fatal) = &outcome {
                let cause = match fatal {
                    Fatal::Error(_, cause) => cause,
                    Fatal::ClosedPipe => "standard output was closed",
                    Fatal::Quiet => "it was interrupted",
                };
                junit.add_message(&Message::error(
                    Exit::Bad,
                    format!("the run ended early: {cause}"),
                ));
            }
            junit.save().unwrap_or_else(|fatal| self.reporter.fail(fatal));
        }
        outcome
    }

    fn conclude(&mut self) {
        for message in
            [self.wrong_puzzles.conclusion(), self.duplicates.conclusion()].into_iter().flatten()
        {
            self.reporter.say(message);
        }
        if !self.verdicts.is_empty() {
            let counts: Vec<_> =
                self.verdicts.iter().map(|(name, count)| format!("{count} {name}")).collect();
            let errors =
                if self.reporter.has_reached(Exit::Bad) { "; see the errors above" } else { "" };
            self.reporter.say(Message::note(counts.join(", ") + errors));
        }
        if let Some(summary) = &self.summary {
            super::print_aside(&summary.text(self.start.elapsed()));
        }
    }

    fn say_and_record(&mut self, message: Message) {
        if let Some(junit) = &mut self.junit {
            junit.add_message(&message);
        }
        self.reporter.say(message);
    }

    fn print(&mut self, bytes: &[u8]) -> Outcome {
        if self.is_muted || bytes.is_empty() {
            return Ok(());
        }
        let outcome = if self.progress.is_shown() && io::stdout().is_terminal() {
            self.progress.aside(|| super::print(bytes))
        } else {
            super::print(bytes)
        };
        self.is_muted = matches!(outcome, Err(Fatal::ClosedPipe)) && self.answer_saver.is_some();
        if self.is_muted { Ok(()) } else { outcome }
    }

    /// Deals with an event, and returns what is to be said about it.
    fn handle(&mut self, event: Event) -> Vec<Message> {
        let message = match (event, &mut self.answer_saver) {
            (Event::Message(message), _) => Some(message),
            (Event::OtherPuzzle(input, found), saver) => {
                saver.iter_mut().for_each(AnswerSaver::leave_out);
                self.wrong_puzzles.add(&input, found)
            }
            (Event::Boards(input, boards), _) => return self.duplicates.add(&input, &boards),
            (Event::Answers(answers), Some(saver)) => {
                saver.add(&answers);
                None
            }
            (Event::Failure, Some(saver)) => {
                saver.fail();
                None
            }
            (Event::End(input), Some(saver)) => saver.save(&input),
            (_, None) => None,
        };
        message.into_iter().collect()
    }

    fn show_progress(&mut self) {
        let Some(bytes_read) = &self.bytes_read else { return };
        if !self.progress.is_shown() && self.start.elapsed() > PROGRESS_DELAY {
            self.progress = Progress::start(self.total_bytes);
        }
        self.progress
            .show(bytes_read.load(Ordering::Relaxed), || counted(self.printed, "instance"));
    }
}

impl Writer for PageWriter {
    type Output = Page;

    fn bytes(page: &Page) -> usize {
        page.out.len() + page.test_cases.bytes() + 256 * page.events.len()
    }

    fn write(&mut self, page: Page) -> Outcome {
        let mut printed = 0;
        for (offset, event) in page.events {
            for message in self.handle(event) {
                self.print(&page.out[printed..offset])?;
                printed = offset;
                self.progress.aside(|| self.reporter.say(message));
            }
            interrupt::check()?;
        }
        if page.has_bad_verdict {
            self.reporter.raise(Exit::Verdict);
        }
        self.print(&page.out[printed..])?;
        self.printed += page.instances;
        for (name, count) in page.verdicts {
            *self.verdicts.entry(name).or_default() += count;
        }
        if let Some(summary) = &mut self.summary {
            summary.add(&page.counts);
        }
        if let Some(junit) = &mut self.junit {
            junit.append(&page.test_cases);
        }
        self.show_progress();
        interrupt::check()
    }
}
