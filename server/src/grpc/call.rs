//! What one call's handler works with: who calls, until when, and what is held for it.

use crate::engine::handle::Engine;
use crate::engine::pipeline::{Sender, Task, answer_tasks};
use crate::engine::quota::CallQuota;
use crate::engine::run_queue::{Caller, Class};
use crate::engine::worker::Worker;
use crate::shutdown::Shutdown;
use crate::status::{job_failed, shutting_down};
use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, Stream, StreamExt};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;
use tracing::Instrument;

/// While the daemon drains, a stream with nothing to do is ended after this long.
const IDLE_WHILE_DRAINING: Duration = Duration::from_secs(1);

/// Encoded messages. Each counts towards the queue until its last byte is dropped.
pub type Messages = BoxStream<'static, Result<Bytes, Status>>;

pub struct Call {
    pub engine: Arc<Engine>,
    pub caller: Caller,
    pub quota: Arc<CallQuota>,
    pub shutdown: Shutdown,
    pub deadline: Option<Instant>,
    /// The largest request, before and after decompression.
    pub max_message: usize,
    /// Whether a request has begun to arrive.
    pub is_receiving: AtomicBool,
}

impl Call {
    /// Runs `work` until the deadline or the daemon's end. Dropping it is what stops the workers.
    pub async fn until_deadline<T>(
        &self,
        work: impl Future<Output = Result<T, Status>>,
    ) -> Result<T, Status> {
        tokio::select! {
            biased;
            // A panic must become an error, since a stream's silent end would read as OK.
            outcome = AssertUnwindSafe(work).catch_unwind() => outcome.map_err(|_| job_failed())?,
            Some(()) = async { sleep_until(self.deadline?).await; Some(()) } => {
                Err(Status::deadline_exceeded("the deadline has passed"))
            }
            () = self.shutdown.stopped.cancelled() => Err(shutting_down()),
        }
    }

    /// Runs one job for this call; see [`Engine::run`]. Work that `is_small` takes less time than a
    /// handover would, and runs on this thread.
    pub async fn run<R: Send + 'static>(
        &self,
        is_small: bool,
        mut work: impl FnMut(&Worker) -> Result<R, Status> + Send + 'static,
    ) -> Result<R, Status> {
        if is_small {
            return self.engine.run_here(|worker| work(worker));
        }
        self.engine.run(self.caller, Class::Short, work).await?
    }

    /// Streams what `produce` sends. It runs as a task of its own, so that the deadline also
    /// holds for a caller that does not read.
    pub fn stream<R, F>(
        self: Arc<Self>,
        request: R,
        produce: impl FnOnce(Arc<Self>, R, Sender) -> F,
    ) -> Result<Messages, Status>
    where
        F: Future<Output = Result<(), Status>> + Send + 'static,
    {
        let stream = self.engine.quota.open_stream()?;
        let (sender, receiver) = mpsc::channel(1);
        let work = produce(self.clone(), request, sender.clone());
        let task = async move {
            let outcome = tokio::select! {
                outcome = self.until_deadline(work) => outcome,
                () = sender.closed() => return,
            };
            // A caller that does not read its status must not keep others out.
            drop(stream);
            if let Err(status) = outcome {
                _ = sender.send(Err(status)).await;
            }
        };
        tokio::spawn(task.in_current_span());
        Ok(ReceiverStream::new(receiver).boxed())
    }

    /// Runs every task on the workers, and sends its responses.
    pub async fn run_tasks<T: Task>(
        &self,
        tasks: impl Stream<Item = Result<Vec<T>, Status>>,
        sender: &Sender,
    ) -> Result<(), Status> {
        let call = (&*self.engine, self.caller, &self.quota);
        answer_tasks(call, tasks, sender, || self.while_idle()).await
    }

    /// Completes when a stream that has nothing to do should be ended.
    async fn while_idle(&self) -> Status {
        self.shutdown.draining.cancelled().await;
        loop {
            sleep(IDLE_WHILE_DRAINING).await;
            if !self.is_receiving.load(Ordering::Relaxed) {
                return shutting_down();
            }
        }
    }
}
