//! The pipeline's threads.

use super::backend::SolverHandle;
use super::grade::grade;
use super::ledger::{Event, FileCounts, Ledger};
use super::options::Pipeline;
use super::ordered::Ordered;
use super::part::{Part, Receipt};
use super::solve::solve;
use super::tasks::{Task, Tasks};
use crate::exit::Outcome;
use crate::input::{Input, Inputs};
use parking_lot::Mutex;
use puzzled_puzzles::PartBuffer;
use std::sync::Arc;

/// How many finished tasks may wait for an earlier one, beyond one for each thread.
const SPARE_OUTPUTS: usize = 16;

/// For each part of a task: its input, what it tells of that, and its rendering.
type Output<T> = Outcome<Vec<(Arc<Input>, Receipt, T)>>;

/// What the threads share.
struct Work<R, T> {
    pipeline: Pipeline,
    are_several: bool,
    tasks: Mutex<Tasks>,
    render: R,
    outputs: Ordered<Output<T>>,
}

impl Pipeline {
    /// Reads, solves and grades `inputs`, and calls `render` on each part, on any thread. `write`
    /// gets the renderings and all else that there is to say, in input order on this thread.
    ///
    /// After an error it returns at once: threads that wait for a pipe are left behind.
    pub fn run<T: Send + 'static>(
        &self,
        mut inputs: Inputs,
        render: impl Fn(&mut Part) -> Outcome<T> + Send + Sync + 'static,
        mut write: impl FnMut(Event<T>) -> Outcome,
    ) -> Outcome<FileCounts> {
        let mut ledger = Ledger::open(&mut inputs, self.purpose, &mut write)?;
        let may_wait =
            self.backend.is_remote() || inputs.list.iter().any(|input| input.size().is_none());
        let work = Arc::new(Work {
            pipeline: self.clone(),
            are_several: inputs.are_several,
            tasks: Mutex::new(Tasks::new(inputs.list)),
            render,
            outputs: Ordered::new(self.threads + SPARE_OUTPUTS),
        });
        let mut task = work.next_task();
        // A thread that only wrote would have to be woken for each output, so this one takes tasks
        // too. But it must not wait for a pipe or a daemon while others have results for it.
        let others = match self.threads {
            _ if work.tasks.lock().are_all_taken() => 0,
            threads if may_wait && threads > 1 => threads,
            threads => threads - 1,
        };
        // If the system refuses a thread, the others do its share.
        let started = (0..others).filter(|_| work.clone().start_thread()).count();
        let mut takes_tasks = !may_wait || started == 0;
        let mut tools = (self.solver(), PartBuffer::default());
        let outcome = loop {
            if let Some(task) = task.take() {
                work.perform(task, &mut tools);
            } else if takes_tasks && work.outputs.is_starved() {
                task = work.next_task();
                takes_tasks = task.is_some();
            } else {
                let Some(output) = work.outputs.take() else { break Ok(()) };
                if let Err(fatal) = output.and_then(|parts| ledger.enter(parts)) {
                    break Err(fatal);
                }
            }
        };
        work.outputs.end_at(0);
        outcome.and_then(|()| ledger.close())
    }

    fn solver(&self) -> SolverHandle<'_> {
        self.backend.handle().watched_by(self.watcher.clone())
    }
}

impl<R, T> Work<R, T>
where
    R: Fn(&mut Part) -> Outcome<T> + Send + Sync + 'static,
    T: Send + 'static,
{
    fn next_task(&self) -> Option<(u64, Task)> {
        let mut tasks = self.tasks.lock();
        let Some(task) = tasks.next(&self.pipeline, self.are_several) else {
            self.outputs.end_at(tasks.count);
            return None;
        };
        tasks.count += 1;
        Some((tasks.count - 1, task))
    }

    fn perform(
        &self,
        (number, task): (u64, Task),
        (solver, buffer): &mut (SolverHandle, PartBuffer),
    ) {
        let mut parts = task.read(&self.pipeline, self.are_several, buffer);
        let output = solve(&mut parts, &self.pipeline, solver).and_then(|()| {
            let finish = |mut part: Part| {
                grade(&mut part, self.pipeline.purpose, solver)?;
                let rendering = (self.render)(&mut part)?;
                Ok((part.input, part.receipt, rendering))
            };
            parts.into_iter().map(finish).collect()
        });
        self.outputs.put(number, output);
    }

    fn start_thread(self: Arc<Self>) -> bool {
        let work = std::panic::AssertUnwindSafe(move || {
            let mut tools = (self.pipeline.solver(), PartBuffer::default());
            while self.outputs.wait_for_room()
                && let Some(task) = self.next_task()
            {
                self.perform(task, &mut tools);
            }
        });
        // After a panic the others would wait for this thread's output for ever. The exit code is
        // that of a panic on the main thread.
        let guarded = || std::panic::catch_unwind(work).unwrap_or_else(|_| std::process::exit(101));
        std::thread::Builder::new().spawn(guarded).is_ok()
    }
}
