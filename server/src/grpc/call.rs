//! What one call's handler works with: who calls, until when, and what is held for it.

use super::status::{busy, shutting_down};
use crate::engine::handle::Engine;
use crate::engine::pipeline::{Pipeline, Sender, Task};
use crate::engine::quota::{BytePermit, CallQuota, Output};
use crate::engine::refusal::Refusal;
use crate::engine::run_queue::{Caller, Class};
use crate::engine::worker::Worker;
use crate::shutdown::Shutdown;
use bytes::Bytes;
use futures_util::stream::BoxStream;
use futures_util::{FutureExt, Stream, StreamExt, TryStreamExt};
use std::panic::AssertUnwindSafe;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep, sleep_until};
use tokio_stream::wrappers::ReceiverStream;
use tonic::{Request, Response, Status};
use tracing::Instrument;

/// tonic keeps the buffer of a stream's largest request, and that of its largest response. Above
/// this size, such a buffer stays counted until the stream ends.
pub const UNCOUNTED_BUFFER: usize = 512 << 10;
/// While the daemon drains, a stream with nothing to do is ended after this long.
const IDLE_WHILE_DRAINING: Duration = Duration::from_secs(1);

pub type Responses = BoxStream<'static, Result<Bytes, Status>>;

pub struct Call {
    pub engine: Arc<Engine>,
    pub caller: Caller,
    pub quota: Arc<CallQuota>,
    shutdown: Shutdown,
    deadline: Option<Instant>,
    permits: Mutex<Permits>,
}

#[derive(Default)]
struct Permits {
    /// For the request that is arriving, or that the handler has yet to take.
    arriving: Option<BytePermit>,
    /// For the largest request that the handler has taken, if it is above [`UNCOUNTED_BUFFER`].
    largest: Option<Arc<BytePermit>>,
}

impl Call {
    /// `timeout` is the call's `grpc-timeout` header.
    pub fn new(
        engine: Arc<Engine>,
        caller: Caller,
        quota: Arc<CallQuota>,
        shutdown: Shutdown,
        timeout: Option<&str>,
    ) -> Arc<Self> {
        let deadline =
            timeout.and_then(parse_timeout).and_then(|timeout| Instant::now().checked_add(timeout));
        Arc::new(Self { engine, caller, quota, shutdown, deadline, permits: Mutex::default() })
    }

    /// The call that a request belongs to, and the request's contents.
    pub fn of<T>(request: Request<T>) -> Result<(Arc<Self>, T), Status> {
        let call = request.extensions().get().cloned();
        let call = call.ok_or_else(|| Status::internal("the call bypassed the middleware"))?;
        Ok((call, request.into_inner()))
    }

    fn permits(&self) -> MutexGuard<'_, Permits> {
        self.permits.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts a request that goes straight into tonic's buffer. If no job still uses the buffer of
    /// the stream's largest request, this one reuses it, and takes over its permit.
    pub fn admit_request(&self, bytes: usize) -> Result<BytePermit, Refusal> {
        let unused = self.permits().largest.take_if(|largest| Arc::strong_count(largest) == 1);
        let mut permit = unused.and_then(Arc::into_inner).unwrap_or_else(|| self.quota.count(0));
        permit.admit_more(bytes.saturating_sub(permit.bytes()))?;
        Ok(permit)
    }

    /// Keeps a request counted until the handler takes it. Where the handler takes none, or only
    /// the first, the largest stays counted.
    pub fn set_request_permit(&self, permit: BytePermit) {
        let arriving = &mut self.permits().arriving;
        if arriving.as_ref().is_none_or(|earlier| earlier.bytes() < permit.bytes()) {
            *arriving = Some(permit);
        }
    }

    /// The permit of the request that the handler has just received.
    pub fn take_request_permit(&self) -> Arc<BytePermit> {
        let permit = self.permits().arriving.take();
        Arc::new(permit.unwrap_or_else(|| self.quota.count(0)))
    }

    /// The same for one of a stream of requests.
    pub fn take_stream_permit(&self) -> Arc<BytePermit> {
        let permit = self.take_request_permit();
        let largest = &mut self.permits().largest;
        if permit.bytes() > largest.as_ref().map_or(UNCOUNTED_BUFFER, |largest| largest.bytes()) {
            *largest = Some(permit.clone());
        }
        permit
    }

    /// Runs `work` until the deadline or the daemon's end. Dropping it is what stops the workers.
    pub async fn until_deadline<T>(&self, work: impl Future<Output = T>) -> Result<T, Status> {
        tokio::select! {
            biased;
            outcome = work => Ok(outcome),
            Some(()) = async { sleep_until(self.deadline?).await; Some(()) } => {
                Err(Status::deadline_exceeded("the deadline has passed"))
            }
            () = self.shutdown.stopped() => Err(shutting_down()),
        }
    }

    /// Runs one job for this call. See [`Engine::run`].
    pub async fn run<R: Send + 'static>(
        &self,
        class: Class,
        work: impl FnMut(&Worker) -> Result<R, Status> + Send + 'static,
    ) -> Result<R, Status> {
        self.engine.run(self.caller, class, work).await?
    }

    /// The response of a call that has only one.
    pub fn reply(&self, message: Vec<u8>) -> Result<Response<Bytes>, Status> {
        let is_large = message.len() > 4 << 20;
        let mut response = Response::new(Bytes::from_owner(Output::new(message, &self.quota)?));
        // tonic would compress it on a thread that serves connections.
        if is_large {
            response.disable_compression();
        }
        Ok(response)
    }

    /// Streams what `produce` sends. It runs as a task of its own, so that the deadline also
    /// holds for a caller that does not read.
    pub fn reply_with_stream<F>(
        self: Arc<Self>,
        produce: impl FnOnce(Arc<Self>, Sender<Status>) -> F,
    ) -> Result<Response<Responses>, Status>
    where
        F: Future<Output = Result<(), Status>> + Send + 'static,
    {
        let stream = self.engine.quota().open_stream()?;
        let (sender, receiver) = mpsc::channel(1);
        // A panic must become an error, since a silent end would read as OK.
        let work = AssertUnwindSafe(produce(self.clone(), sender.clone())).catch_unwind();
        let task = async move {
            let outcome = tokio::select! {
                outcome = self.until_deadline(work) => outcome,
                () = sender.closed() => return,
            };
            // A caller that does not read its status must not keep others out.
            *self.permits() = Permits::default();
            drop(stream);
            if let Err(status) = outcome.and_then(|caught| caught.or(Err(Refusal::JobFailed))?) {
                _ = sender.send(Err(status)).await;
            }
        };
        tokio::spawn(task.in_current_span());
        Ok(Response::new(ReceiverStream::new(receiver).map_ok(Bytes::from_owner).boxed()))
    }

    /// Runs every task on the workers, and sends its responses.
    pub async fn run_tasks<T: Task<Error = Status>>(
        &self,
        tasks: impl Stream<Item = Result<Vec<T>, Status>>,
        sender: &Sender<Status>,
    ) -> Result<(), Status> {
        let Self { engine, caller, quota, .. } = self;
        Pipeline { engine, caller: *caller, quota, sender }.run(tasks, || self.while_idle()).await
    }

    /// Completes when a stream that has nothing to do should be ended.
    async fn while_idle(&self) -> Status {
        let is_receiving = || self.permits().arriving.is_some();
        let drain = async {
            self.shutdown.draining().await;
            sleep(IDLE_WHILE_DRAINING).await;
            (!is_receiving()).then(shutting_down)
        };
        let reclaim_buffer = async {
            self.permits().largest.as_ref()?;
            loop {
                sleep(self.engine.limits().stall_time).await;
                if !is_receiving() && !self.quota.may_read_ahead() {
                    return Some(busy("this idle stream's buffer is needed; try again"));
                }
            }
        };
        tokio::select! {
            Some(status) = drain => status,
            Some(status) = reclaim_buffer => status,
            else => std::future::pending().await,
        }
    }
}

fn parse_timeout(text: &str) -> Option<Duration> {
    let (amount, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_secs(3600),
        "M" => Duration::from_secs(60),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(amount.parse().ok()?)
}
