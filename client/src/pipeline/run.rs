//! The pipeline's settings and its threads.

use super::backend::Backend;
use super::chunk::{Boards, Chunk, Origin};
use super::options::{ReadOptions, Stored};
use super::ordered::{OrderedWriter, Writer};
use super::solve::solve;
use super::tasks::{Task, TaskSource};
use super::timing::Timing;
use crate::exit::Outcome;
use crate::input::Inputs;
use puzzled_puzzles::{Detail, Judge, PartBuffer};
use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Mutex, PoisonError};

const BATCH_BYTES: usize = 256 << 10;
/// A call costs more than taking a task, so a daemon is sent more at a time.
const REMOTE_BATCH_BYTES: usize = 1 << 20;

#[derive(Clone)]
pub struct Pipeline {
    pub backend: Arc<Backend>,
    /// `None` finds each input's own.
    pub judge: Option<Judge>,
    /// The least that each result holds.
    pub detail: Detail,
    /// Threads, or calls in flight to a daemon.
    pub threads: usize,
    pub stored: Stored,
    pub is_strict: bool,
    /// Whether the judge's own output is rendered, which for some judges needs a route.
    pub needs_judges_output: bool,
    /// Counts the bytes that have been read.
    pub progress: Option<Arc<AtomicU64>>,
    pub timing: Option<Arc<Timing>>,
}

/// What the threads of one run share.
struct Run<R, W: Writer> {
    pipeline: Pipeline,
    options: ReadOptions,
    /// The tasks, and the number of the next.
    tasks: Mutex<(TaskSource, u64)>,
    render: R,
    writer: OrderedWriter<W>,
}

impl Pipeline {
    /// A pipeline on one thread or, with a daemon, with enough calls in flight to keep it busy.
    pub fn new(backend: Backend, judge: impl Into<Option<Judge>>, detail: Detail) -> Self {
        Self {
            threads: backend.calls_in_flight().unwrap_or(1),
            backend: Arc::new(backend),
            judge: judge.into(),
            detail,
            stored: Stored::None,
            is_strict: false,
            needs_judges_output: false,
            progress: None,
            timing: None,
        }
    }

    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads: threads.max(1), ..self }
    }

    /// Also finds each instance's stored answer.
    pub fn with_stored_answers(self) -> Self {
        Self { stored: Stored::FilesOrNotes, ..self }
    }

    fn detail_for(&self, boards: &Boards) -> Detail {
        if self.needs_judges_output && boards.judge().prints_route() {
            Detail::Route
        } else if self.stored == Stored::FilesOrNotes && matches!(boards.origin, Origin::Records(_))
        {
            // A record's route is compared with the fewest steps.
            self.detail.max(Detail::Steps)
        } else {
            self.detail
        }
    }

    /// Reads and solves `inputs`, calls `render` on each task's chunks on the thread that solved
    /// them, and hands what it returns to `writer` in input order. Gives the writer back, with how
    /// the run ended. The inputs' own `errors` are the caller's to report.
    ///
    /// After an error it returns at once: threads that wait for a pipe are left behind.
    pub fn run<R, W>(&self, inputs: Inputs, render: R, writer: W) -> (W, Outcome)
    where
        R: Fn(Vec<Chunk>) -> Outcome<W::Output> + Send + Sync + 'static,
        W: Writer,
    {
        let is_remote = self.backend.calls_in_flight().is_some();
        let options = ReadOptions {
            judge: self.judge,
            stored: self.stored,
            is_strict: self.is_strict,
            spots_other_puzzles: self.judge.is_some() && inputs.are_several,
            batch_bytes: if is_remote { REMOTE_BATCH_BYTES } else { BATCH_BYTES },
            threads: self.threads,
            progress: self.progress.clone(),
        };
        let run = Arc::new(Run {
            pipeline: self.clone(),
            options,
            tasks: Mutex::new((TaskSource::new(inputs.list), 0)),
            render,
            writer: OrderedWriter::new(writer),
        });
        let first = run.next_task();
        // One small file needs no second thread.
        if self.threads == 1 || run.tasks.lock().is_ok_and(|tasks| tasks.0.is_finished()) {
            run.work(first);
            run.writer.end(Ok(()));
        } else {
            run.start_threads(first);
        }
        run.writer.wait()
    }
}

impl<R, W> Run<R, W>
where
    R: Fn(Vec<Chunk>) -> Outcome<W::Output> + Send + Sync + 'static,
    W: Writer,
{
    fn next_task(&self) -> Option<(u64, Task)> {
        let (source, next_turn) = &mut *self.tasks.lock().unwrap_or_else(PoisonError::into_inner);
        let task = Timing::serial(self.pipeline.timing.as_deref(), || source.next(&self.options))?;
        *next_turn += 1;
        Some((*next_turn - 1, task))
    }

    /// Does `first`, and then takes tasks until none is left or the run has ended.
    fn work(&self, mut first: Option<(u64, Task)>) {
        let pipeline = &self.pipeline;
        let mut solver = pipeline.backend.handle();
        let mut buffer = PartBuffer::default();
        while let Some((turn, task)) = first.take().or_else(|| self.next_task()) {
            let mut chunks = task.read(&self.options, &mut buffer);
            let output = solve(&mut chunks, &mut solver, |boards| pipeline.detail_for(boards))
                .and_then(|()| (self.render)(chunks));
            if !Timing::serial(pipeline.timing.as_deref(), || self.writer.deliver(turn, output)) {
                return;
            }
        }
    }

    /// The calling thread takes no task itself, so that it is free to report an error even while
    /// every other thread waits for a pipe.
    fn start_threads(self: &Arc<Self>, first: Option<(u64, Task)>) {
        let all = Arc::new(Workers { run: self.clone(), first: Mutex::new(first) });
        let mut has_thread = false;
        for _ in 0..self.pipeline.threads {
            let workers = all.clone();
            // If the system refuses a thread, the others do its share.
            has_thread |= std::thread::Builder::new().spawn(move || workers.work()).is_ok();
        }
        if !has_thread {
            all.work();
        }
    }
}

/// Shared by the threads of a run. When the last one lets go, the run has ended.
struct Workers<R, W: Writer> {
    run: Arc<Run<R, W>>,
    first: Mutex<Option<(u64, Task)>>,
}

impl<R, W> Workers<R, W>
where
    R: Fn(Vec<Chunk>) -> Outcome<W::Output> + Send + Sync + 'static,
    W: Writer,
{
    fn work(&self) {
        let first = self.first.lock().unwrap_or_else(PoisonError::into_inner).take();
        let work = std::panic::AssertUnwindSafe(|| self.run.work(first));
        if std::panic::catch_unwind(work).is_err() {
            // The others would wait for this thread's output for ever. This is the exit code of a
            // panic on the main thread.
            std::process::exit(101);
        }
    }
}

impl<R, W: Writer> Drop for Workers<R, W> {
    fn drop(&mut self) {
        self.run.writer.end(Ok(()));
    }
}
