//! Prints what `solve`, `check` and `show` have rendered, with its messages in their places.

use super::progress::Progress;
use super::reporter::Reporter;
use super::spool::Spool;
use super::summary::{self, Summary};
use super::{cannot_print, print};
use crate::exit::{Exit, Fatal, Outcome};
use crate::input::{Input, Inputs};
use crate::message::Message;
use crate::pipeline::{Cases, Entry, Event, Ledger, Part, Pipeline};
use crate::sys::interrupt;
use crate::wording::counted;
use std::io::{self, IsTerminal};
use std::sync::Arc;
use std::time::Instant;
use tempfile::{SpooledData, SpooledTempFile};

/// A search is long from this many millions of positions on.
const LONG_SEARCH: u64 = 10;
/// Output of this size is not worth gathering.
const LARGE_OUTPUT: usize = 16 << 10;

/// A part's rendering. Any thread can make it.
#[derive(Default)]
pub struct Page {
    pub out: Vec<u8>,
    /// Each with the length that `out` had when it came.
    messages: Vec<(usize, Message)>,
    rows: Vec<summary::Row>,
}

impl Page {
    /// The messages of `part`, and what `render` makes of the cases between them.
    pub(super) fn of(part: &Part, mut render: impl FnMut(&mut Self, &Cases)) -> Self {
        let mut page = Self::default();
        for entry in &part.entries {
            match entry {
                Entry::Message(message) => page.say(message.clone()),
                Entry::Cases(cases) => {
                    page.rows.push(summary::row_of(cases));
                    render(&mut page, cases);
                }
            }
        }
        page
    }

    pub(super) fn say(&mut self, message: Message) {
        self.messages.push((self.out.len(), message));
    }

    pub(super) fn say_failures(&mut self, input: &Input, cases: &Cases) {
        let errors = cases.iter().filter_map(|case| Some(case.error(input, case.result.err()?)));
        errors.take(cases.results.failures.len()).for_each(|error| self.say(error));
    }

    pub(super) fn has_error(&self) -> bool {
        self.messages.iter().any(|(_, message)| message.is_error())
    }
}

#[derive(Default)]
pub struct Printer {
    /// Whether the run goes on, for the sake of its files, when standard output is closed.
    pub outlives_its_reader: bool,
    /// When the command began, if it ends with a summary.
    pub summary_start: Option<Instant>,
    pub(super) reporter: Reporter,
    /// Output that is still to be written.
    gathered: Vec<u8>,
    /// Output that may never be.
    held: Option<Spool>,
    summary: Summary,
    progress: Progress,
}

impl Printer {
    pub fn new(reporter: &Reporter) -> Self {
        Self { reporter: reporter.clone(), ..Self::default() }
    }

    /// Prints the pages that `render` makes of `inputs`. `observe` sees each event first, and may
    /// take the rest of a rendering from it.
    pub fn run<T: Send + 'static>(
        &mut self,
        mut pipeline: Pipeline,
        inputs: Inputs,
        render: impl Fn(&Part) -> (Page, T) + Send + Sync + 'static,
        mut observe: impl FnMut(&mut Self, &mut Event<(Page, T)>) -> Outcome,
    ) -> Outcome<Ledger> {
        if !io::stdin().is_terminal() || inputs.list.iter().all(|input| input.path().is_some()) {
            self.progress = Progress::start(Some(inputs.list.len() as u64).filter(|&it| it > 1));
        }
        let progress = self.progress.clone();
        pipeline.backend.watcher = Some(Arc::new(move |positions| {
            if let millions @ LONG_SEARCH.. = positions / 1_000_000 {
                progress.show(None, || format!("a long search: {millions} million positions"));
            }
        }));
        let write =
            |mut event: Event<_>| observe(self, &mut event).and_then(|()| self.write(event));
        let outcome = pipeline.run(inputs, move |part| Ok(render(part)), write);
        self.progress.0.take().inspect(|bar| bar.finish_and_clear());
        let flushed = self.flush();
        match outcome {
            Err(Fatal::Error(Exit::Unavailable, cause)) => {
                let results = counted(self.summary.instances, "result");
                Err(Fatal::Error(Exit::Unavailable, format!("{cause}; stopped after {results}")))
            }
            _ => outcome.and_then(|files| flushed.map(|()| files)),
        }
    }

    fn write<T>(&mut self, event: Event<(Page, T)>) -> Outcome {
        match event {
            Event::Part((page, _)) => {
                let mut printed = 0;
                for (offset, message) in page.messages {
                    self.print(&page.out[printed..offset])?;
                    printed = offset;
                    self.say(message)?;
                }
                page.rows.into_iter().for_each(|row| self.summary.add(row));
                self.print(&page.out[printed..])
            }
            Event::Message(message) => self.say(message),
            Event::End(..) => interrupt::check(),
            Event::Pause(files) => {
                self.progress.show(files, || counted(self.summary.instances, "instance"));
                self.flush().and_then(|()| interrupt::check())
            }
        }
    }

    pub fn say(&mut self, message: Message) -> Outcome {
        let flushed = self.flush();
        self.progress.aside(|| self.reporter.say(message));
        flushed
    }

    /// Keeps all further output back, until it is released.
    pub(super) fn hold(&mut self) {
        self.held.get_or_insert_default();
    }

    /// Prints what was held or, unless it `is_wanted`, drops it.
    pub(super) fn release(&mut self, is_wanted: bool) -> Outcome {
        let Some(held) = self.held.take().filter(|_| is_wanted) else { return Ok(()) };
        match held.rewound().map(SpooledTempFile::into_inner) {
            Ok(SpooledData::InMemory(bytes)) => self.print(bytes.get_ref()),
            Ok(SpooledData::OnDisk(mut file)) => self.flush().and_then(|()| {
                self.emit(|| io::copy(&mut file, &mut io::stdout()).map(drop).map_err(cannot_print))
            }),
            Err(error) => Err(Fatal::bad(format!("cannot write a temporary file: {error}"))),
        }
    }

    pub fn print(&mut self, bytes: &[u8]) -> Outcome {
        match &mut self.held {
            Some(held) => held.push(bytes),
            None if bytes.len() < LARGE_OUTPUT => self.gathered.extend_from_slice(bytes),
            None => self.flush().and_then(|()| self.emit(|| print(bytes)))?,
        }
        Ok(())
    }

    fn flush(&mut self) -> Outcome {
        let gathered = std::mem::take(&mut self.gathered);
        if gathered.is_empty() { Ok(()) } else { self.emit(|| print(gathered)) }
    }

    fn emit(&self, print: impl FnOnce() -> Outcome) -> Outcome {
        let shares_terminal = self.progress.0.is_some() && io::stdout().is_terminal();
        match if shares_terminal { self.progress.aside(print) } else { print() } {
            Err(Fatal::ClosedPipe) if self.outlives_its_reader => Ok(()),
            outcome => outcome,
        }
    }

    /// Prints the summary, if one is wanted.
    pub fn sum_up(&self, files: &Ledger) {
        if let Some(start) = self.summary_start {
            super::print_aside(&self.summary.text(files, start.elapsed()));
        }
    }
}
