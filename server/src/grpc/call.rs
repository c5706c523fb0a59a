//! What one call's handler works with: who calls, until when, and what is held for it.

use crate::engine::quota::Quota;
use crate::engine::run_queue::{Caller, Class};
use crate::engine::state::Engine;
use crate::engine::worker::Worker;
use crate::status::{busy, job_failed, shutting_down, unread};
use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, StreamExt};
use std::panic::AssertUnwindSafe;
use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};
use tokio_stream::wrappers::ReceiverStream;
use tonic::Status;
use tracing::Instrument;

/// Encoded messages. Each counts towards the queue until its last byte is dropped.
pub type Messages = BoxStream<'static, Result<Bytes, Status>>;
pub type Sender = mpsc::Sender<Result<Bytes, Status>>;

pub struct Call {
    pub engine: Arc<Engine>,
    pub caller: Caller,
    pub quota: Arc<Quota>,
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
            () = self.engine.stopped.cancelled() => Err(shutting_down()),
        }
    }

    /// Runs `work` as a job that starts in `class`. Dropping the future cancels it. With no class it
    /// runs on this thread, which suits work that takes less time than a handover would.
    ///
    /// Work that starts as [`Class::Short`] may be stopped and then called a second time.
    pub async fn run<R: Send + 'static>(
        &self,
        class: Option<Class>,
        work: impl Fn(&Worker) -> Result<R, Status> + Send + 'static,
    ) -> Result<R, Status> {
        let Some(class) = class else { return work(&Worker::new(&self.quota, None)) };
        let (quota, scheduler) = (self.quota.clone(), &self.engine.scheduler);
        scheduler.run(self.caller, class, move |job| work(&Worker::new(&quota, Some(job)))).await?
    }

    /// Streams what `produce` sends. It runs as a task of its own, so that the deadline also
    /// holds for a caller that does not read.
    pub fn stream<R, F: Future<Output = Result<(), Status>> + Send + 'static>(
        self: Arc<Self>,
        request: R,
        produce: impl FnOnce(Arc<Self>, R, Sender) -> F,
    ) -> Result<Messages, Status> {
        let most = self.engine.limits.max_streams;
        let full =
            |_| busy(format!("the limit of {most} open streams is reached; try again later"));
        let stream = self.engine.streams.clone().try_acquire_owned().map_err(full)?;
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

    /// Sends one response of a stream, unless the caller leaves the last one unread for too long.
    pub async fn send(&self, sender: &Sender, response: Bytes) -> Result<(), Status> {
        sender.send_timeout(Ok(response), self.engine.limits.stall_time).await.map_err(|_| unread())
    }
}
