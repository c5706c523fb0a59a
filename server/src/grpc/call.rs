//! What one call's handler needs to know: who calls, until when, and at what cost in bytes.

use super::queue::{Share, Ticket};
use crate::engine::{Caller, Crashed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};
use tokio_stream::wrappers::ReceiverStream;
use tokio_util::sync::CancellationToken;
use tonic::{Code, Request, Response, Status};
use tracing::Instrument;

/// How far the daemon is in shutting down.
#[derive(Clone, Default)]
pub struct Phase {
    draining: CancellationToken,
    stopped: CancellationToken,
}

impl Phase {
    pub fn drain(&self) {
        self.draining.cancel();
    }

    pub fn stop(&self) {
        self.stopped.cancel();
    }

    pub fn is_draining(&self) -> bool {
        self.draining.is_cancelled()
    }

    pub async fn draining(&self) {
        self.draining.cancelled().await;
    }

    pub async fn stopped(&self) {
        self.stopped.cancelled().await;
    }
}

pub fn shutting_down() -> Status {
    Status::unavailable("the daemon is shutting down")
}

impl From<Crashed> for Status {
    fn from(_: Crashed) -> Self {
        Self::internal("a worker failed")
    }
}

/// tonic calls an oversized message OUT_OF_RANGE, where gRPC prescribes RESOURCE_EXHAUSTED.
pub fn standard_code(code: Code) -> Code {
    if code == Code::OutOfRange { Code::ResourceExhausted } else { code }
}

pub type Sender<T> = mpsc::Sender<Result<T, Status>>;
pub type Responses<T> = ReceiverStream<Result<T, Status>>;

/// Waits until a response can be sent. A caller that stops reading must not hold its share of the
/// queue for ever.
pub async fn room_in<T>(
    sender: &mpsc::Sender<T>,
    patience: Duration,
) -> Result<mpsc::Permit<'_, T>, Status> {
    let permit = tokio::time::timeout(patience, sender.reserve()).await;
    let permit =
        permit.map_err(|_| Status::resource_exhausted("the results were not read in time"))?;
    permit.map_err(|_| Status::cancelled("the caller has gone"))
}

pub struct Call {
    pub caller: Caller,
    pub phase: Phase,
    pub share: Arc<Share>,
    deadline: Option<Instant>,
    /// The bytes of the message that is still arriving.
    arriving: Mutex<Ticket>,
}

impl Call {
    /// `timeout` is the call's `grpc-timeout` header.
    pub fn new(
        caller: Caller,
        share: Arc<Share>,
        phase: Phase,
        timeout: Option<&str>,
    ) -> Arc<Self> {
        let deadline =
            timeout.and_then(parse_timeout).and_then(|timeout| Instant::now().checked_add(timeout));
        Arc::new(Self { caller, phase, arriving: share.ticket().into(), share, deadline })
    }

    pub fn of<T>(request: &Request<T>) -> Result<Arc<Self>, Status> {
        request
            .extensions()
            .get()
            .cloned()
            .ok_or_else(|| Status::internal("the call did not pass the gate"))
    }

    pub fn arriving(&self) -> MutexGuard<'_, Ticket> {
        self.arriving.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Counts a message that has arrived, now at its real size.
    pub fn admit(&self, bytes: usize) -> Result<Ticket, Status> {
        self.arriving().clear();
        let mut ticket = self.share.ticket();
        ticket.grow(bytes)?;
        Ok(ticket)
    }

    /// Runs `work` until the deadline or the daemon's end. Dropping it is what stops the workers.
    pub async fn in_time<T>(&self, work: impl Future<Output = T>) -> Result<T, Status> {
        tokio::select! {
            biased;
            outcome = work => Ok(outcome),
            Some(()) = async { sleep_until(self.deadline?).await; Some(()) } => {
                Err(Status::deadline_exceeded("the deadline has passed"))
            }
            () = self.phase.stopped() => Err(shutting_down()),
        }
    }

    /// Streams what `produce` sends. It runs as a task of its own, so that the deadline also
    /// holds for a caller that does not read.
    pub fn respond<T, F>(
        self: Arc<Self>,
        produce: impl FnOnce(Sender<T>) -> F,
    ) -> Result<Response<Responses<T>>, Status>
    where
        T: Send + 'static,
        F: Future<Output = Result<(), Status>> + Send + 'static,
    {
        let (stream, (sender, receiver)) = (self.share.open_stream()?, mpsc::channel(1));
        let work = produce(sender.clone());
        let task = async move {
            // A task of its own turns a panic into an error, where a silent end would read as OK.
            let work =
                tokio_util::task::AbortOnDropHandle::new(tokio::spawn(work.in_current_span()));
            let outcome = tokio::select! {
                outcome = self.in_time(work) => outcome.and_then(|joined| joined.map_err(|_| Crashed)?),
                () = sender.closed() => return,
            };
            // A caller that does not read its status must not keep another from opening a stream.
            drop(stream);
            if let Err(status) = outcome {
                _ = sender
                    .send(Err(Status::new(standard_code(status.code()), status.message())))
                    .await;
            }
        };
        tokio::spawn(task.in_current_span());
        Ok(Response::new(ReceiverStream::new(receiver)))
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
