//! Prints what `solve`, `check` and `show` have rendered, with its messages in their places.

use super::progress::Progress;
use super::reporter::Reporter;
use super::summary::{self, Summary};
use crate::exit::{Exit, Fatal, Outcome};
use crate::input::{Input, Inputs};
use crate::message::Message;
use crate::pipeline::{Cases, Entry, FileCounts, Part, Watcher};
use crate::sys::interrupt;
use crate::wording::counted;
use parking_lot::Mutex;
use std::io::{self, BufRead, BufReader, IsTerminal, Seek, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};
use tempfile::{SpooledData, SpooledTempFile};

/// A run that is over sooner than this gets no progress bar.
const PROGRESS_DELAY: Duration = Duration::from_millis(100);
/// A search is long from this many positions on.
const LONG_SEARCH: u64 = 10_000_000;
/// Output of this size is not worth gathering.
const LARGE_OUTPUT: usize = 16 << 10;
/// Output that is held beyond this waits in a nameless temporary file.
const HELD_IN_MEMORY: usize = 256 << 10;

/// A part's rendering. Any thread can make it.
#[derive(Default)]
pub struct Page {
    pub(super) out: Vec<u8>,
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

/// A progress bar that appears once a run has lasted. Any thread can move it.
struct LateProgress {
    due: Instant,
    total_bytes: Option<u64>,
    /// The bar, and its position.
    state: Mutex<(Option<Progress>, u64)>,
}

impl LateProgress {
    fn show(&self, position: Option<u64>, message: impl FnOnce() -> String) {
        let (bar, own) = &mut *self.state.lock();
        *own = position.unwrap_or(*own);
        if Instant::now() > self.due {
            bar.get_or_insert_with(|| Progress::start(self.total_bytes)).show(*own, message);
        }
    }
}

pub struct Printer {
    /// Whether the run goes on, for the sake of its files, when standard output is closed.
    pub outlives_its_reader: bool,
    pub(super) reporter: Reporter,
    /// Output that is still to be written.
    gathered: Vec<u8>,
    /// Output that may never be.
    held: Option<SpooledTempFile>,
    is_muted: bool,
    summary: Summary,
    /// When the command began, if it ends with a summary.
    summary_start: Option<Instant>,
    progress: Option<Arc<LateProgress>>,
}

impl Printer {
    pub fn new(reporter: &Reporter, inputs: &Inputs, summary_start: Option<Instant>) -> Self {
        let is_typed = |input: &Input| input.path().is_none() && io::stdin().is_terminal();
        let progress = (Progress::is_possible() && !inputs.list.iter().any(is_typed)).then(|| {
            let total_bytes = inputs.list.iter().map(Input::size).sum();
            LateProgress {
                due: Instant::now() + PROGRESS_DELAY,
                total_bytes,
                state: Mutex::default(),
            }
        });
        Self {
            outlives_its_reader: false,
            reporter: reporter.clone(),
            gathered: Vec::new(),
            held: None,
            is_muted: false,
            summary: Summary::default(),
            summary_start,
            progress: progress.map(Arc::new),
        }
    }

    /// Keeps the progress bar moving during one long search.
    pub fn watcher(&self) -> Option<Watcher> {
        let progress = self.progress.clone()?;
        Some(Arc::new(move |positions| {
            if positions >= LONG_SEARCH {
                progress.show(None, || {
                    format!("a long search: {} million positions", positions / 1_000_000)
                });
            }
        }))
    }

    pub(super) fn page(&mut self, page: Page) -> Outcome {
        let mut printed = 0;
        for (offset, message) in page.messages {
            self.print(&page.out[printed..offset])?;
            printed = offset;
            self.say(message)?;
        }
        page.rows.into_iter().for_each(|row| self.summary.add(row));
        self.print(&page.out[printed..])
    }

    pub(super) fn say(&mut self, message: Message) -> Outcome {
        let flushed = self.flush();
        self.aside(|| self.reporter.say(message));
        flushed
    }

    /// Shows all that has been printed, and how many `bytes` of the inputs are done.
    pub(super) fn pause(&mut self, bytes: u64) -> Outcome {
        self.flush()?;
        if let Some(progress) = &self.progress {
            progress.show(Some(bytes), || counted(self.summary.instances, "instance"));
        }
        interrupt::check()
    }

    /// Keeps all further output back, until it is released.
    pub(super) fn hold(&mut self) {
        self.held.get_or_insert_with(|| SpooledTempFile::new(HELD_IN_MEMORY));
    }

    /// Prints what was held or, unless it `is_wanted`, drops it.
    pub(super) fn release(&mut self, is_wanted: bool) -> Outcome {
        let mut file = match self.held.take().filter(|_| is_wanted).map(SpooledTempFile::into_inner)
        {
            None => return Ok(()),
            Some(SpooledData::InMemory(bytes)) => return self.print(bytes.get_ref()),
            Some(SpooledData::OnDisk(file)) => BufReader::with_capacity(256 << 10, file),
        };
        file.rewind().map_err(cannot_hold)?;
        while let block @ [_, ..] = file.fill_buf().map_err(cannot_hold)? {
            let length = self.print(block).map(|()| block.len())?;
            file.consume(length);
        }
        Ok(())
    }

    pub(super) fn print(&mut self, bytes: &[u8]) -> Outcome {
        match &mut self.held {
            Some(held) => held.write_all(bytes).map_err(cannot_hold),
            None if bytes.len() >= LARGE_OUTPUT => self.flush().and_then(|()| self.write(bytes)),
            None => {
                self.gathered.extend_from_slice(bytes);
                Ok(())
            }
        }
    }

    fn flush(&mut self) -> Outcome {
        let gathered = std::mem::take(&mut self.gathered);
        self.write(&gathered)
    }

    fn write(&mut self, bytes: &[u8]) -> Outcome {
        if self.is_muted || bytes.is_empty() {
            return Ok(());
        }
        let print = || super::print(bytes);
        let shares_terminal = self.progress.is_some() && io::stdout().is_terminal();
        let outcome = if shares_terminal { self.aside(print) } else { print() };
        self.is_muted = self.outlives_its_reader && matches!(outcome, Err(Fatal::ClosedPipe));
        if self.is_muted { Ok(()) } else { outcome }
    }

    /// Runs `print` with the progress bar out of the way.
    fn aside<T>(&self, print: impl FnOnce() -> T) -> T {
        match self.progress.as_ref().map(|progress| progress.state.lock()).as_deref() {
            Some((Some(bar), _)) => bar.aside(print),
            _ => print(),
        }
    }

    /// Ends a run with its summary or, if the daemon is gone, with how far it got.
    pub fn finish(mut self, outcome: Outcome<FileCounts>) -> Outcome {
        if let Some(progress) = self.progress.take() {
            progress.state.lock().0 = Some(Progress::default());
        }
        let flushed = self.flush();
        let files = outcome.map_err(|fatal| match fatal {
            Fatal::Error(Exit::Unavailable, cause) => {
                let results = counted(self.summary.instances, "result");
                Fatal::Error(Exit::Unavailable, format!("{cause}; stopped after {results}"))
            }
            other => other,
        })?;
        if let Some(start) = self.summary_start {
            super::print_aside(&self.summary.text(&files, start.elapsed()));
        }
        flushed
    }
}

fn cannot_hold(error: io::Error) -> Fatal {
    Fatal::bad(format!("cannot keep the verdicts in a temporary file: {error}"))
}
